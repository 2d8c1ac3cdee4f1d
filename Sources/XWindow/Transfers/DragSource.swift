internal import CXCB
import GestureModel
import Shell

/// The giving side of the XDND protocol, for one drag. `SelectionOwner` hands the content over after the drop.
struct DragSource {
  private struct Target {
    let window: xcb_window_t
    /// Where its messages go: to itself, or to a proxy.
    let mailbox: xcb_window_t
    let version: UInt32
  }

  private static let version: UInt32 = 5

  private(set) var isOver: Bool = false
  private let connection: Connection
  private let window: xcb_window_t
  private let types: [xcb_atom_t]
  private var target: Target?
  private var isAccepted: Bool = false
  /// A target gets the next position, or the drop, only after it has answered the last position.
  private var isAwaitingStatus: Bool = false
  private var unsentPosition: UInt32?
  private var isReleased: Bool = false

  init(connection: Connection, window: xcb_window_t, types: [xcb_atom_t]) {
    self.connection = connection
    self.window = window
    self.types = types
    connection.setProperty("XdndTypeList", of: window, type: "ATOM", to: types)
  }

  /// The held button's own grab brings the pointer's events here from all over the screen.
  mutating func follow(_ event: WindowEvent, at time: xcb_timestamp_t) {
    switch event {
    case .pointer(.moved(let point), _) where !isReleased:
      move(toX: Int16(clamping: Int(point.x)), y: Int16(clamping: Int(point.y)))
    case .pointer(.released(.left, _), _): isReleased = true
    // A new press after the release means that the target has never answered.
    case .key(.escape, _, _, _), .pointer(.cancelled, _), .pointer(.pressed(.left, _), _):
      leave()
      isOver = true
    default: break
    }
    proceed(at: time)
  }

  mutating func handle(_ message: xcb_client_message_event_t, at time: xcb_timestamp_t) {
    guard message.type == connection.atom("XdndStatus"), message.data.data32.0 == target?.window else { return }
    isAccepted = message.data.data32.1 & 1 != 0
    isAwaitingStatus = false
    proceed(at: time)
  }

  private mutating func move(toX x: Int16, y: Int16) {
    guard let onRoot = translate(x: x, y: y, to: connection.root) else { return }
    var found: Target?
    var child = onRoot.child
    // A drop on this window would open the export in place of its source.
    while found == nil, child != 0, child != window {
      found = child == target?.window ? target : target(for: child)
      if found == nil { child = translate(x: x, y: y, to: child)?.child ?? 0 }
    }
    if found?.window != target?.window {
      leave()
      target = found
      if let found { send("XdndEnter", [found.version << 24 | (types.count > 3 ? 1 : 0)] + types.prefix(3)) }
    }
    unsentPosition = UInt32(UInt16(bitPattern: onRoot.dst_x)) << 16 | UInt32(UInt16(bitPattern: onRoot.dst_y))
  }

  private mutating func proceed(at time: xcb_timestamp_t) {
    guard !isOver, !isAwaitingStatus else { return }
    if target != nil, let position = unsentPosition.take() {
      send("XdndPosition", [0, position, time, connection.atom("XdndActionCopy")])
      isAwaitingStatus = true
    } else if isReleased {
      if isAccepted { send("XdndDrop", [0, time]) } else { leave() }
      isOver = true
    }
  }

  private mutating func leave() {
    send("XdndLeave", [])
    target = nil
    isAccepted = false
    isAwaitingStatus = false
  }

  /// Nil for a window that takes no drops.
  private func target(for candidate: xcb_window_t) -> Target? {
    let mailbox = connection.property(connection.atom("XdndProxy"), of: candidate, as: xcb_window_t.self).first
    let aware = connection.property(connection.atom("XdndAware"), of: mailbox ?? candidate, as: UInt32.self).first
    return aware.map { Target(window: candidate, mailbox: mailbox ?? candidate, version: min($0, Self.version)) }
  }

  private func translate(x: Int16, y: Int16, to other: xcb_window_t) -> xcb_translate_coordinates_reply_t? {
    let question = xcb_translate_coordinates(connection.handle, window, other, x, y)
    return connection.take(xcb_translate_coordinates_reply(connection.handle, question, nil))
  }

  private func send(_ type: String, _ data: [UInt32]) {
    if let target { connection.send(type, about: target.window, to: target.mailbox, data: [window] + data) }
  }
}
