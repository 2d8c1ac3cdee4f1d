internal import CXCB
import Shell

/// Fetches the clipboard's files or text from their owner, without ever waiting for it.
struct ClipboardReader {
  private enum Step {
    case idle
    case askingForTypes
    case askingForContent
    /// A long text comes in pieces.
    case collecting([UInt8])
  }

  /// Best first. The last is Latin-1.
  private static let types: [String] = [
    "text/uri-list", "UTF8_STRING", "text/plain;charset=utf-8", "text/plain", "STRING",
  ]
  /// Longer content counts as none. This much names a full queue of files.
  private static let mostBytes: Int = 3 << 20

  private let connection: Connection
  private let window: xcb_window_t
  private var step: Step = .idle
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
    case (.collecting(let bytes), XCB_PROPERTY_NOTIFY):
      let change = event.read(as: xcb_property_notify_event_t.self)
      guard change.window == window, change.atom == clipboard, change.state == XCB_PROPERTY_NEW_VALUE.rawValue else {
        return nil
      }
      let piece = takeProperty()
      if piece.isEmpty || bytes.count > Self.mostBytes { return finish(with: bytes) }
      step = .collecting(bytes + piece)
      return nil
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
    guard notice.property != 0 else { return finish(with: []) }
    let question = xcb_get_property(connection.handle, 0, window, clipboard, 0, 0, 0)
    let type = connection.take(xcb_get_property_reply(connection.handle, question, nil))?.type
    let bytes = takeProperty()
    if type == connection.atom("INCR") {
      step = .collecting([])
      return nil
    }
    return finish(with: type == connection.atom("STRING") ? bytes.flatMap { Unicode.Scalar($0).utf8 } : bytes)
  }

  private mutating func ask(for type: String, as next: Step) {
    step = next
    askedType = connection.atom(type)
    xcb_convert_selection(connection.handle, window, clipboard, askedType, clipboard, time)
  }

  /// Deleting it is what asks for the next piece.
  private func takeProperty() -> [UInt8] {
    defer { xcb_delete_property(connection.handle, window, clipboard) }
    return connection.property(clipboard, of: window, as: UInt8.self)
  }

  private mutating func finish(with bytes: [UInt8]) -> WindowEvent {
    step = .idle
    return .pasted(bytes.count > Self.mostBytes ? [] : bytes)
  }
}
