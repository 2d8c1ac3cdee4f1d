internal import CXCB
import Glibc
import Support

/// The link to the X server, and the requests that need more than one line. Owned by the UI thread.
final class Connection {
  let handle: OpaquePointer
  let screen: UnsafeMutablePointer<xcb_screen_t>
  let screenNumber: Int32
  private var atoms: [String: xcb_atom_t] = [:]

  /// `atomNames` are looked up together, which saves a round trip for each.
  init(atomNames: [String]) throws {
    guard let name = getenv("DISPLAY").map({ String(cString: $0) }), !name.isEmpty else {
      throw Failure("no display: DISPLAY is not set. `trimline cut`, `frame` and `info` work without one")
    }
    var number: Int32 = 0
    let opened = xcb_connect(name, &number)
    let failure = Failure("cannot connect to the display \(name.printable)")
    guard let opened, xcb_connection_has_error(opened) == 0 else {
      xcb_disconnect(opened)
      throw failure
    }
    var screens = xcb_setup_roots_iterator(xcb_get_setup(opened))
    for _ in 0..<number { xcb_screen_next(&screens) }
    guard let found = screens.data else { throw failure }
    handle = opened
    screen = found
    screenNumber = number
    let cookies = atomNames.map { xcb_intern_atom(opened, 0, UInt16($0.utf8.count), $0) }
    for (name, cookie) in zip(atomNames, cookies) {
      atoms[name] = take(xcb_intern_atom_reply(opened, cookie, nil))?.atom
    }
  }

  deinit { xcb_disconnect(handle) }

  var root: xcb_window_t { screen.pointee.root }

  /// Whether the server is on this machine, as opposed to the far end of `ssh -X`.
  var isLocal: Bool {
    var address = sockaddr()
    var length = socklen_t(MemoryLayout<sockaddr>.size)
    return getsockname(xcb_get_file_descriptor(handle), &address, &length) == 0
      && address.sa_family == sa_family_t(AF_UNIX)
  }

  func atom(_ name: String) -> xcb_atom_t {
    if let atom = atoms[name] { return atom }
    atoms[name] =
      take(xcb_intern_atom_reply(handle, xcb_intern_atom(handle, 0, UInt16(name.utf8.count), name), nil))?.atom
    return atoms[name] ?? 0
  }

  func name(of atom: xcb_atom_t) -> String {
    guard let reply = xcb_get_atom_name_reply(handle, xcb_get_atom_name(handle, atom), nil) else { return "" }
    defer { free(reply) }
    let bytes = UnsafeRawBufferPointer(start: xcb_get_atom_name_name(reply), count: Int(reply.pointee.name_len))
    return String(decoding: bytes, as: UTF8.self)
  }

  func hasExtension(_ name: String) -> Bool {
    take(xcb_query_extension_reply(handle, xcb_query_extension(handle, UInt16(name.utf8.count), name), nil))?.present
      == 1
  }

  /// Zero for none.
  func owner(ofSelection name: String) -> xcb_window_t {
    take(xcb_get_selection_owner_reply(handle, xcb_get_selection_owner(handle, atom(name)), nil))?.owner ?? 0
  }

  /// For another client's window. It replaces what was watched there before.
  func watch(_ window: xcb_window_t, for events: xcb_event_mask_t) {
    xcb_change_window_attributes(handle, window, XCB_CW_EVENT_MASK.rawValue, [events.rawValue])
  }

  /// Copies a reply and frees it.
  func take<Reply>(_ reply: UnsafeMutablePointer<Reply>?) -> Reply? {
    defer { free(reply) }
    return reply?.pointee
  }

  /// Up to 4 MiB of a property.
  func property<Item>(_ name: xcb_atom_t, of window: xcb_window_t, as: Item.Type) -> [Item] {
    let reply = xcb_get_property_reply(handle, xcb_get_property(handle, 0, window, name, 0, 0, 1 << 20), nil)
    defer { free(reply) }
    guard let reply else { return [] }
    let count = Int(xcb_get_property_value_length(reply)) / MemoryLayout<Item>.size
    return Array(
      UnsafeBufferPointer(start: xcb_get_property_value(reply)?.assumingMemoryBound(to: Item.self), count: count))
  }

  /// Zero if the window has no such property.
  func type(ofProperty name: xcb_atom_t, of window: xcb_window_t) -> xcb_atom_t {
    take(xcb_get_property_reply(handle, xcb_get_property(handle, 0, window, name, 0, 0, 0), nil))?.type ?? 0
  }

  func setProperty<Item: FixedWidthInteger>(_ name: String, of window: xcb_window_t, type: String, to items: [Item]) {
    setProperty(atom(name), of: window, type: atom(type), to: items)
  }

  func setProperty<Item: FixedWidthInteger>(
    _ name: xcb_atom_t, of window: xcb_window_t, type: xcb_atom_t, to items: [Item]
  ) {
    items.withUnsafeBytes {
      _ = xcb_change_property(handle, 0, window, name, type, UInt8(Item.bitWidth), UInt32(items.count), $0.baseAddress)
    }
  }

  /// Sends a client message about `window` to `destination`.
  func send(_ type: String, about window: xcb_window_t, to destination: xcb_window_t, data: [UInt32]) {
    var message = xcb_client_message_event_t()
    message.response_type = UInt8(XCB_CLIENT_MESSAGE)
    message.format = 32
    message.window = window
    message.type = atom(type)
    let words = data + repeatElement(0, count: 5)
    message.data.data32 = (words[0], words[1], words[2], words[3], words[4])
    let mask =
      destination == root
      ? XCB_EVENT_MASK_SUBSTRUCTURE_REDIRECT.rawValue | XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY.rawValue : 0
    withUnsafeBytes(of: message) {
      _ = xcb_send_event(handle, 0, destination, mask, $0.bindMemory(to: CChar.self).baseAddress)
    }
  }
}

/// An event as the server sent it. It is valid only while it is being handled.
struct RawEvent {
  let pointer: UnsafeMutablePointer<xcb_generic_event_t>

  var type: Int32 { Int32(pointer.pointee.response_type & 0x7F) }

  func read<Event>(as: Event.Type) -> Event { UnsafeRawPointer(pointer).load(as: Event.self) }

  /// Whether it tells of the structure or the properties of another window than this one.
  func concernsOther(than window: xcb_window_t) -> Bool {
    let kinds = [XCB_CONFIGURE_NOTIFY, XCB_UNMAP_NOTIFY, XCB_DESTROY_NOTIFY, XCB_PROPERTY_NOTIFY]
    // They all name their window in the same bytes.
    return kinds.contains(type) && read(as: xcb_destroy_notify_event_t.self).event != window
  }
}
