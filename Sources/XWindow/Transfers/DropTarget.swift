internal import CXCB
import GestureModel
import Shell

/// The receiving side of the XDND protocol, for lists of files.
struct DropTarget {
  private static let version: UInt32 = 5

  private let connection: Connection
  private let window: xcb_window_t
  private var source: xcb_window_t = 0
  private var offersFiles: Bool = false
  private var delivery: Delivery?
  /// Where the drag last was, on the root window.
  private var position: (x: Int16, y: Int16) = (0, 0)

  init(connection: Connection, window: xcb_window_t) {
    self.connection = connection
    self.window = window
    connection.setProperty("XdndAware", of: window, type: "ATOM", to: [Self.version])
  }

  mutating func handle(_ message: xcb_client_message_event_t) {
    let data = message.data.data32
    let fileList = connection.atom("text/uri-list")
    switch message.type {
    case connection.atom("XdndEnter"):
      source = data.0
      delivery = nil
      let hasLongList = data.1 & 1 != 0
      let types =
        hasLongList
        ? connection.property(connection.atom("XdndTypeList"), of: source, as: xcb_atom_t.self)
        : [data.2, data.3, data.4]
      offersFiles = types.contains(fileList)
    case connection.atom("XdndPosition"):
      position = (Int16(truncatingIfNeeded: data.2 >> 16), Int16(truncatingIfNeeded: data.2))
      connection.send(
        "XdndStatus", about: data.0, to: data.0, data: [window, offersFiles ? 1 : 0, 0, 0, action(offersFiles)])
    case connection.atom("XdndDrop"):
      guard offersFiles else { return sendFinished(accepted: false) }
      let selection = connection.atom("XdndSelection")
      xcb_convert_selection(connection.handle, window, selection, fileList, selection, data.2)
    default:
      break
    }
  }

  /// Collects the list that the source hands over. Returns the drop once that is whole.
  mutating func collect(_ event: RawEvent) -> WindowEvent? {
    if event.type == XCB_SELECTION_NOTIFY, case let notice = event.read(as: xcb_selection_notify_event_t.self),
      notice.selection == connection.atom("XdndSelection")
    {
      delivery = Delivery(notice, connection: connection)
    }
    delivery?.handle(event)
    guard let bytes = delivery?.content else { return nil }
    delivery = nil
    let lines = bytes.split { $0 == 10 || $0 == 13 || $0 == 0 }.filter { $0.first != UInt8(ascii: "#") }.map(Array.init)
    sendFinished(accepted: !lines.isEmpty)
    guard !lines.isEmpty else { return nil }
    let request = xcb_translate_coordinates(connection.handle, connection.root, window, position.x, position.y)
    let inside = connection.take(xcb_translate_coordinates_reply(connection.handle, request, nil))
    return .dropped(lines, at: Point(inside?.dst_x ?? -1, inside?.dst_y ?? -1))
  }

  private func action(_ accepted: Bool) -> xcb_atom_t { accepted ? connection.atom("XdndActionCopy") : 0 }

  private func sendFinished(accepted: Bool) {
    connection.send("XdndFinished", about: source, to: source, data: [window, accepted ? 1 : 0, action(accepted)])
  }
}
