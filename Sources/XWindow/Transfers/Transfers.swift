internal import CXCB
import Glibc
import Shell
import Support

/// All that passes between the window and other programs: the clipboard, drags and drops.
final class Transfers {
  /// How long a quit waits for the desktop to take the clipboard over.
  private static let handoverPatience: Duration = .seconds(1)

  private let connection: Connection
  private let window: xcb_window_t
  private let owner: SelectionOwner
  private var reader: ClipboardReader
  private var dropTarget: DropTarget
  private var drag: DragSource?
  /// The server's time of the user's last key or click. It orders the claims of different programs.
  private var time: xcb_timestamp_t = 0
  private var hasCopied: Bool = false

  init(connection: Connection, window: xcb_window_t) {
    self.connection = connection
    self.window = window
    owner = SelectionOwner(connection: connection, window: window)
    reader = ClipboardReader(connection: connection, window: window)
    dropTarget = DropTarget(connection: connection, window: window)
  }

  func setClipboard(_ transfer: Transfer) {
    hasCopied = true
    owner.offer(transfer, as: "CLIPBOARD", at: time)
  }

  func requestClipboard() { reader.request(at: time) }

  func beginDrag(_ transfer: Transfer) {
    owner.offer(transfer, as: "XdndSelection", at: time)
    drag = DragSource(connection: connection, window: window, types: owner.types(of: "XdndSelection"))
  }

  /// Sees every event.
  func handle(_ event: RawEvent) -> WindowEvent? {
    owner.handle(event)
    switch event.type {
    case XCB_KEY_PRESS, XCB_BUTTON_PRESS, XCB_BUTTON_RELEASE, XCB_MOTION_NOTIFY:
      time = event.read(as: xcb_key_press_event_t.self).time
    case XCB_CLIENT_MESSAGE:
      let message = event.read(as: xcb_client_message_event_t.self)
      guard message.type != connection.atom("WM_PROTOCOLS") else { break }
      dropTarget.handle(message)
      drag?.handle(message, at: time)
    default: break
    }
    return dropTarget.collect(event) ?? reader.handle(event)
  }

  /// Sees what the window has made of an event.
  func follow(_ event: WindowEvent) {
    if drag?.isOver == true { drag = nil }
    drag?.follow(event, at: time)
  }

  /// A clipboard's content dies with its owner, unless a clipboard manager has fetched it.
  func leaveClipboard() {
    guard hasCopied, !owner.types(of: "CLIPBOARD").isEmpty, connection.owner(ofSelection: "CLIPBOARD_MANAGER") != 0
    else { return }
    let handle = connection.handle
    xcb_convert_selection(
      handle, window, connection.atom("CLIPBOARD_MANAGER"), connection.atom("SAVE_TARGETS"), 0, time)
    let limit = Duration.now + Self.handoverPatience
    while .now < limit, xcb_flush(handle) > 0 {
      guard let raw = xcb_poll_for_event(handle) else {
        var socket = pollfd(fd: xcb_get_file_descriptor(handle), events: Int16(POLLIN), revents: 0)
        poll(&socket, 1, 50)
        continue
      }
      defer { free(raw) }
      let event = RawEvent(pointer: raw)
      if event.type == XCB_SELECTION_NOTIFY { return }
      owner.handle(event)
    }
  }
}
