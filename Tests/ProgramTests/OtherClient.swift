import CXCB
import Glibc
import TestSupport

/// Another program on the same display: an end of a drag, a settings daemon or a compositor.
final class OtherClient {
  private let connection: OpaquePointer
  private let root: xcb_window_t
  let window: xcb_window_t

  init(_ desktop: Desktop) {
    connection = xcb_connect(desktop.environment["DISPLAY"], nil)
    (root, window) = (
      xcb_setup_roots_iterator(xcb_get_setup(connection)).data.pointee.root, xcb_generate_id(connection)
    )
    xcb_create_window(connection, 0, window, root, 0, 0, 1, 1, 0, 0, 0, 0, nil)
  }

  deinit { xcb_disconnect(connection) }

  func own(selection: String) {
    xcb_set_selection_owner(connection, window, atom(selection), 0)
    _ = atom("a round trip")
  }

  func setResources(_ text: String) {
    xcb_change_property(connection, 0, root, atom("RESOURCE_MANAGER"), atom("STRING"), 8, UInt32(text.utf8.count), text)
    _ = atom("a round trip")
  }

  /// As the owner of XSETTINGS, with a text before the numbers.
  func setSettings(_ numbers: KeyValuePairs<String, UInt32>) {
    func bytes(_ number: UInt32) -> [UInt8] { withUnsafeBytes(of: number.littleEndian, Array.init) }
    func setting(_ name: String, kind: UInt8) -> [UInt8] {
      [kind, 0, UInt8(name.count), 0] + name.utf8 + repeatElement(0, count: -name.count & 3) + bytes(0)
    }
    var all = bytes(0) + bytes(1) + bytes(UInt32(numbers.count + 1))
    all += setting("Net/ThemeName", kind: 1) + bytes(5) + Array("Plain\0\0\0".utf8)
    for (name, number) in numbers { all += setting(name, kind: 0) + bytes(number) }
    let property = atom("_XSETTINGS_SETTINGS")
    xcb_change_property(connection, 0, window, property, property, 8, UInt32(all.count), all)
    own(selection: "_XSETTINGS_S0")
  }

  func property<Item>(_ name: String, of target: UInt32, as: Item.Type) -> [Item] {
    let reply = xcb_get_property_reply(
      connection, xcb_get_property(connection, 0, target, atom(name), 0, 0, 1 << 20), nil)!
    defer { free(reply) }
    let count = Int(xcb_get_property_value_length(reply)) / MemoryLayout<Item>.size
    return Array(
      UnsafeBufferPointer(start: xcb_get_property_value(reply).assumingMemoryBound(to: Item.self), count: count))
  }

  /// From now on it gets what is sent to the window manager.
  func watchRoot() {
    xcb_change_window_attributes(
      connection, root, XCB_CW_EVENT_MASK.rawValue, [XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY.rawValue])
    _ = atom("a round trip")
  }

  /// From now on it hears the keys that this window does.
  func watchKeys(of target: UInt32) {
    xcb_change_window_attributes(connection, target, XCB_CW_EVENT_MASK.rawValue, [XCB_EVENT_MASK_KEY_PRESS.rawValue])
    _ = atom("a round trip")
  }

  func value(ofCounter counter: UInt32) -> UInt32? {
    free(xcb_sync_initialize_reply(connection, xcb_sync_initialize(connection, 3, 1), nil))
    let reply = xcb_sync_query_counter_reply(connection, xcb_sync_query_counter(connection, counter), nil)
    defer { free(reply) }
    return reply?.pointee.counter_value.lo
  }

  /// Shows its window there, as one that takes drops.
  func awaitDrops(in area: Area) {
    xcb_configure_window(connection, window, 15, [area.x, area.y, area.width, area.height].map(UInt32.init))
    xcb_change_property(connection, 0, window, atom("XdndAware"), atom("ATOM"), 32, 1, [UInt32(5)])
    xcb_map_window(connection, window)
    _ = atom("a round trip")
  }

  /// Accepts a drag until it ends. Returns the list of URIs that was dropped, or nil if the drag has left.
  func receiveDrop() throws -> String? {
    while true {
      let message = try next(XCB_CLIENT_MESSAGE, as: xcb_client_message_event_t.self)
      let data = message.data.data32
      switch message.type {
      case atom("XdndPosition"): send("XdndStatus", to: data.0, (window, 1, 0, 0, atom("XdndActionCopy")))
      case atom("XdndLeave"): return nil
      case atom("XdndDrop"):
        xcb_convert_selection(connection, window, atom("XdndSelection"), atom("text/uri-list"), atom("dropped"), data.2)
        xcb_flush(connection)
        _ = try next(XCB_SELECTION_NOTIFY, as: xcb_selection_notify_event_t.self)
        return String(decoding: property("dropped", of: window, as: UInt8.self), as: UTF8.self)
      default: break
      }
    }
  }

  /// A pixel of the window's own, with its alpha.
  func pixel(of target: UInt32, x: Int16, y: Int16) -> UInt32? {
    let reply = xcb_get_image_reply(connection, xcb_get_image(connection, 2, target, x, y, 1, 1, .max), nil)
    defer { free(reply) }
    return reply.map { UnsafeRawPointer(xcb_get_image_data($0)).load(as: UInt32.self) }
  }

  /// Drops a list of URIs by the XDND protocol, and returns whether the target took it.
  func drop(_ list: String, on target: UInt32, at point: (x: Int, y: Int) = (100, 100), inPieces: Bool = false) throws
    -> Bool
  {
    own(selection: "XdndSelection")
    send("XdndEnter", to: target, (window, 5 << 24, atom("text/plain"), atom("text/uri-list"), 0))
    send("XdndPosition", to: target, (window, 0, UInt32(point.x << 16 | point.y), 0, atom("XdndActionCopy")))
    guard try next(XCB_CLIENT_MESSAGE, as: xcb_client_message_event_t.self).data.data32.1 & 1 == 1 else { return false }
    send("XdndDrop", to: target, (window, 0, 0, 0, 0))
    let request = try next(XCB_SELECTION_REQUEST, as: xcb_selection_request_event_t.self)
    func hand(_ bytes: [UInt8]) {
      xcb_change_property(connection, 0, target, request.property, request.target, 8, UInt32(bytes.count), bytes)
    }
    let bytes = Array(list.utf8)
    if inPieces {
      xcb_change_property(connection, 0, target, request.property, atom("INCR"), 32, 1, [UInt32(bytes.count)])
    } else {
      hand(bytes)
    }
    post(
      xcb_selection_notify_event_t(
        response_type: UInt8(XCB_SELECTION_NOTIFY), pad0: 0, sequence: 0, time: 0, requestor: request.requestor,
        selection: request.selection, target: request.target, property: request.property), to: target)
    let pieces: [ArraySlice<UInt8>] = [bytes[..<min(20, bytes.count)], bytes.dropFirst(20), []]
    for piece in pieces where inPieces {
      try waitUntil("the last piece is taken") { property("XdndSelection", of: target, as: UInt8.self).isEmpty }
      hand(Array(piece))
      xcb_flush(connection)
    }
    let finished = try next(XCB_CLIENT_MESSAGE, as: xcb_client_message_event_t.self)
    return finished.type == atom("XdndFinished") && finished.data.data32.1 & 1 == 1
  }

  func atom(_ name: String) -> xcb_atom_t {
    let reply = xcb_intern_atom_reply(connection, xcb_intern_atom(connection, 0, UInt16(name.utf8.count), name), nil)!
    defer { free(reply) }
    return reply.pointee.atom
  }

  func send(_ type: String, to target: UInt32, _ data: (UInt32, UInt32, UInt32, UInt32, UInt32)) {
    let message = xcb_client_message_event_t(
      response_type: UInt8(XCB_CLIENT_MESSAGE), format: 32, sequence: 0, window: target, type: atom(type),
      data: .init(data32: data))
    post(message, to: target)
  }

  private func post(_ event: some Any, to target: UInt32) {
    xcb_send_event(
      connection, 0, target, 0,
      withUnsafeBytes(of: event) { $0.map { CChar(bitPattern: $0) } } + repeatElement(0, count: 32))
    xcb_flush(connection)
  }

  func next<Event>(_ type: Int32, as: Event.Type) throws -> Event {
    var found: Event?
    try waitUntil("an X event of type \(type) comes") {
      guard let raw = xcb_poll_for_event(connection) else { return false }
      defer { free(raw) }
      if raw.pointee.response_type & 127 == type { found = UnsafeRawPointer(raw).load(as: Event.self) }
      return found != nil
    }
    return found!
  }
}
