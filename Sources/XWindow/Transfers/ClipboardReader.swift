internal import CXCB
import Shell

/// Fetches the clipboard's files or text from their owner, without ever waiting for it.
struct ClipboardReader {
  /// Best first. The last is Latin-1.
  private static let types: [String] = [
    "text/uri-list", "UTF8_STRING", "text/plain;charset=utf-8", "text/plain", "STRING",
  ]

  private let connection: Connection
  private let window: xcb_window_t
  private var delivery: Delivery?
  /// Nil while no answer is awaited. An answer of another type belongs to an earlier request.
  private var askedType: xcb_atom_t?
  private var time: xcb_timestamp_t = 0

  init(connection: Connection, window: xcb_window_t) {
    self.connection = connection
    self.window = window
  }

  private var clipboard: xcb_atom_t { connection.atom("CLIPBOARD") }

  /// It takes the place of a request that was never answered.
  mutating func request(at time: xcb_timestamp_t) {
    self.time = time
    delivery = nil
    ask(for: "TARGETS")
  }

  mutating func handle(_ event: RawEvent) -> WindowEvent? {
    if event.type == XCB_SELECTION_NOTIFY, case let notice = event.read(as: xcb_selection_notify_event_t.self),
      notice.selection == clipboard, notice.target == askedType
    {
      askedType = nil
      if notice.target == connection.atom("TARGETS") { return askForContent(listedIn: notice) }
      delivery = Delivery(notice, connection: connection)
    }
    delivery?.handle(event)
    guard let bytes = delivery?.content else { return nil }
    delivery = nil
    return .pasted(bytes)
  }

  /// Returns an empty paste if the owner has nothing of use.
  private mutating func askForContent(listedIn notice: xcb_selection_notify_event_t) -> WindowEvent? {
    let offered = notice.property == 0 ? [] : connection.property(clipboard, of: window, as: xcb_atom_t.self)
    // An owner that lists nothing may still have text.
    let best = offered.isEmpty ? "UTF8_STRING" : Self.types.first { offered.contains(connection.atom($0)) }
    guard let best else { return .pasted([]) }
    ask(for: best)
    return nil
  }

  private mutating func ask(for type: String) {
    askedType = connection.atom(type)
    xcb_convert_selection(connection.handle, window, clipboard, connection.atom(type), clipboard, time)
  }
}
