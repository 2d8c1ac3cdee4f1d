internal import CXCB

/// The content that a selection's owner puts into a property of the window: at once or, if it is long, in pieces (INCR).
struct Delivery {
  /// Longer content counts as none. This much names a full queue of files.
  private static let mostBytes: Int = 3 << 20

  /// Nil until all of it has come.
  private(set) var content: [UInt8]?
  private let connection: Connection
  private let window: xcb_window_t
  private let property: xcb_atom_t
  private var bytes: [UInt8] = []

  /// `notice` is the owner's answer to a request of the window.
  init(_ notice: xcb_selection_notify_event_t, connection: Connection) {
    self.connection = connection
    window = notice.requestor
    property = notice.property
    guard property != 0 else {
      content = []
      return
    }
    let type = connection.type(ofProperty: property, of: window)
    let first = takeProperty()
    guard type != connection.atom("INCR") else { return }
    bytes = type == connection.atom("STRING") ? first.flatMap { Unicode.Scalar($0).utf8 } : first
    finish()
  }

  /// Takes the next piece, if the event brings one.
  mutating func handle(_ event: RawEvent) {
    guard content == nil, event.type == XCB_PROPERTY_NOTIFY else { return }
    let change = event.read(as: xcb_property_notify_event_t.self)
    guard change.window == window, change.atom == property, change.state == XCB_PROPERTY_NEW_VALUE.rawValue else {
      return
    }
    let piece = takeProperty()
    bytes += piece
    if piece.isEmpty || bytes.count > Self.mostBytes { finish() }
  }

  private mutating func finish() { content = bytes.count > Self.mostBytes ? [] : bytes }

  /// Deleting it is what asks for the next piece.
  private func takeProperty() -> [UInt8] {
    defer { xcb_delete_property(connection.handle, window, property) }
    return connection.property(property, of: window, as: UInt8.self)
  }
}
