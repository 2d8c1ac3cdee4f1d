import CXCB
import Glibc
import TestSupport

/// Another program on the same display: a drag source, a pager or a compositor.
final class OtherClient {
  private let connection: OpaquePointer
  private let root: xcb_window_t
  private let window: xcb_window_t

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

  /// A pixel of the window's own, with its alpha.
  func pixel(of target: UInt32, x: Int16, y: Int16) -> UInt32? {
    let reply = xcb_get_image_reply(connection, xcb_get_image(connection, 2, target, x, y, 1, 1, .max), nil)
    defer { free(reply) }
    return reply.map { UnsafeRawPointer(xcb_get_image_data($0)).load(as: UInt32.self) }
  }

  /// Drops a list of URIs by the XDND protocol, and returns whether the target took it.
  func drop(_ list: String, on target: UInt32, at point: (x: Int, y: Int) = (100, 100)) throws -> Bool {
    own(selection: "XdndSelection")
    send("XdndEnter", to: target, (window, 5 << 24, atom("text/plain"), atom("text/uri-list"), 0))
    send("XdndPosition", to: target, (window, 0, UInt32(point.x << 16 | point.y), 0, atom("XdndActionCopy")))
    guard try next(XCB_CLIENT_MESSAGE, as: xcb_client_message_event_t.self).data.data32.1 & 1 == 1 else { return false }
    send("XdndDrop", to: target, (window, 0, 0, 0, 0))
    let request = try next(XCB_SELECTION_REQUEST, as: xcb_selection_request_event_t.self)
    xcb_change_property(
      connection, 0, request.requestor, request.property, request.target, 8, UInt32(list.utf8.count), list)
    post(
      xcb_selection_notify_event_t(
        response_type: UInt8(XCB_SELECTION_NOTIFY), pad0: 0, sequence: 0, time: 0, requestor: request.requestor,
        selection: request.selection, target: request.target, property: request.property), to: target)
    let finished = try next(XCB_CLIENT_MESSAGE, as: xcb_client_message_event_t.self)
    return finished.type == atom("XdndFinished") && finished.data.data32.1 & 1 == 1
  }

  private func atom(_ name: String) -> xcb_atom_t {
    let reply = xcb_intern_atom_reply(connection, xcb_intern_atom(connection, 0, UInt16(name.utf8.count), name), nil)!
    defer { free(reply) }
    return reply.pointee.atom
  }

  private func send(_ type: String, to target: UInt32, _ data: (UInt32, UInt32, UInt32, UInt32, UInt32)) {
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

  private func next<Event>(_ type: Int32, as: Event.Type) throws -> Event {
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
