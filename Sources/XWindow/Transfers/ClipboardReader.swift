internal import CXCB
import Shell

/// Fetches the clipboard's files or text from their owner, without ever waiting for it.
struct ClipboardReader {
  private enum Step {
    case idle
    case askingForTypes
    case askingForContent
    case collecting
  }

  /// Best first. The last is Latin-1.
  private static let types: [String] = [
    "text/uri-list", "UTF8_STRING", "text/plain;charset=utf-8", "text/plain", "STRING",
  ]

  private let connection: Connection
  private let window: xcb_window_t
  private var step: Step = .idle
  private var delivery: Delivery?
  /// An answer of another type belongs to an earlier request.
  private var askedType: xcb_atom_t = 0
  private var time: xcb_timestamp_t = 0

  init(connection: Connection, window: xcb_window_t) {
    self.connection = connection
    self.window = window
  }

  private var clipboard: xcb_atom_t { connection.atom("CLIPBOARD") }

  /// It takes the place of a request that was never answered.
  mutating func request(at time: xcb_timestamp_t) {
    self.time = time
    ask(for: "TARGETS", as: .askingForTypes)
  }

  mutating func handle(_ event: RawEvent) -> WindowEvent? {
    switch (step, event.type) {
    case (.askingForTypes, XCB_SELECTION_NOTIFY), (.askingForContent, XCB_SELECTION_NOTIFY):
      let notice = event.read(as: xcb_selection_notify_event_t.self)
      return notice.selection == clipboard && notice.target == askedType ? receive(notice) : nil
    case (.collecting, _):
      delivery?.handle(event)
      return delivery?.content.map { finish(with: $0) }
    default: return nil
    }
  }

  private mutating func receive(_ notice: xcb_selection_notify_event_t) -> WindowEvent? {
    if case .askingForTypes = step {
      let offered = notice.property == 0 ? [] : connection.property(clipboard, of: window, as: xcb_atom_t.self)
      // An owner that lists nothing may still have text.
      let best = offered.isEmpty ? "UTF8_STRING" : Self.types.first { offered.contains(connection.atom($0)) }
      guard let best else { return finish(with: []) }
      ask(for: best, as: .askingForContent)
      return nil
    }
    step = .collecting
    delivery = Delivery(notice, connection: connection)
    return delivery?.content.map { finish(with: $0) }
  }

  private mutating func ask(for type: String, as next: Step) {
    step = next
    askedType = connection.atom(type)
    xcb_convert_selection(connection.handle, window, clipboard, askedType, clipboard, time)
  }

  private mutating func finish(with bytes: [UInt8]) -> WindowEvent {
    step = .idle
    delivery = nil
    return .pasted(bytes)
  }
}
