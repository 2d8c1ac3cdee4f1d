internal import CXCB
import GestureModel
import Glibc
import Shell
import Support

/// The shell of an X display: one top-level window. Owned by the UI thread.
final class Window: Shell {
  private var size: PixelSize
  private let surface: Surface
  let connection: Connection
  let id: xcb_window_t
  private let keyboard: Keyboard
  private let smoothInput: SmoothInput
  private let transfers: Transfers
  private let protocols: ManagerProtocols
  private let desktopSettings: DesktopSettings
  private var drawnSize: PixelSize?
  private var cursorContext: OpaquePointer?
  private var cursors: [Cursor: xcb_cursor_t] = [:]
  private var cursor: Cursor = .arrow
  private var title: String = ""
  /// As bits of an event's `state`.
  private var heldButtons: UInt16 = 0

  init(on display: Display, request: WindowRequest) throws {
    connection = display.connection
    let handle = connection.handle
    let visual = try display.chooseVisual()
    id = xcb_generate_id(handle)
    size = request.size
    let colours = xcb_generate_id(handle)
    xcb_create_colormap(handle, 0, colours, connection.root, visual.id)
    let events = [
      XCB_EVENT_MASK_KEY_PRESS, XCB_EVENT_MASK_BUTTON_PRESS, XCB_EVENT_MASK_BUTTON_RELEASE, XCB_EVENT_MASK_LEAVE_WINDOW,
      XCB_EVENT_MASK_POINTER_MOTION, XCB_EVENT_MASK_EXPOSURE, XCB_EVENT_MASK_STRUCTURE_NOTIFY,
      XCB_EVENT_MASK_FOCUS_CHANGE, XCB_EVENT_MASK_PROPERTY_CHANGE, XCB_EVENT_MASK_KEY_RELEASE,
      XCB_EVENT_MASK_KEYMAP_STATE,
    ].reduce(0) { $0 | $1.rawValue }
    // With this gravity a resize keeps the old picture instead of flashing the background.
    let settings: [(field: xcb_cw_t, value: UInt32)] = [
      (XCB_CW_BACK_PIXEL, request.background.hex | 0xFF00_0000), (XCB_CW_BORDER_PIXEL, 0),
      (XCB_CW_BIT_GRAVITY, XCB_GRAVITY_NORTH_WEST.rawValue), (XCB_CW_EVENT_MASK, events), (XCB_CW_COLORMAP, colours),
    ]
    let x = Int16(clamping: request.corner?.x ?? 0)
    let y = Int16(clamping: request.corner?.y ?? 0)
    xcb_create_window(
      handle, visual.depth, id, connection.root, x, y, UInt16(clamping: size.width), UInt16(clamping: size.height), 0,
      UInt16(XCB_WINDOW_CLASS_INPUT_OUTPUT.rawValue), visual.id, settings.reduce(0) { $0 | $1.field.rawValue },
      settings.map(\.value))
    surface = Surface(connection: connection, window: id, depth: visual.depth)
    keyboard = Keyboard(connection: connection)
    smoothInput = SmoothInput(connection: connection, window: id)
    transfers = Transfers(connection: connection, window: id)
    protocols = ManagerProtocols(connection: connection, window: id, icons: request.icons)
    desktopSettings = display.settings

    let name = request.name
    setSizeHints(size: size, minimum: request.minimumSize, corner: request.corner)
    connection.setProperty("WM_HINTS", of: id, type: "WM_HINTS", to: [UInt32(1), 1, 0, 0, 0, 0, 0, 0, 0])
    connection.setProperty("WM_CLASS", of: id, type: "STRING", to: Array("\(name)\0\(name)\0".utf8))
    if request.isFullscreen {
      connection.setProperty("_NET_WM_STATE", of: id, type: "ATOM", to: [connection.atom("_NET_WM_STATE_FULLSCREEN")])
    }
    setTitle(name)
    xcb_map_window(handle, id)
    flush()
  }

  deinit { if cursorContext != nil { xcb_cursor_context_free(cursorContext) } }

  var descriptor: Int32 { xcb_get_file_descriptor(connection.handle) }

  func flush() {
    if drawnSize == size { protocols.noteDrawn() }
    xcb_flush(connection.handle)
  }

  func acquireBuffer(size: PixelSize) -> BackBuffer? { surface.acquire(size: size) }

  func present(_ buffer: BackBuffer, rows: Range<Int>, timing: PresentTiming) {
    surface.present(buffer, rows: rows, timing: timing)
    drawnSize = buffer.pixels.size
  }

  func setClipboard(_ transfer: Transfer) { transfers.setClipboard(transfer) }
  func requestClipboard() { transfers.requestClipboard() }
  func leaveClipboard() { transfers.leaveClipboard() }
  func keepAwake() { xcb_force_screen_saver(connection.handle, UInt8(XCB_SCREEN_SAVER_RESET.rawValue)) }

  func beginDrag(_ transfer: Transfer) {
    // After a flick the button may be up already.
    if heldButtons != 0 { transfers.beginDrag(transfer) }
  }

  func resize(to new: PixelSize, minimum: PixelSize) {
    setSizeHints(size: new, minimum: minimum, corner: nil)
    let fields = UInt16(XCB_CONFIG_WINDOW_WIDTH.rawValue | XCB_CONFIG_WINDOW_HEIGHT.rawValue)
    xcb_configure_window(connection.handle, id, fields, [new.width, new.height].map(UInt32.init(clamping:)))
  }

  func setTitle(_ new: String) {
    guard new != title else { return }
    title = new
    connection.setProperty("_NET_WM_NAME", of: id, type: "UTF8_STRING", to: Array(new.utf8))
    let latin1 = new.unicodeScalars.map { UInt8(exactly: $0.value) ?? UInt8(ascii: $0 == "—" ? "-" : "?") }
    connection.setProperty("WM_NAME", of: id, type: "STRING", to: latin1)
  }

  func setFullscreen(_ isOn: Bool) {
    connection.send(
      "_NET_WM_STATE", about: id, to: connection.root,
      data: [isOn ? 1 : 0, connection.atom("_NET_WM_STATE_FULLSCREEN"), 0, 1])
  }

  func setCursor(_ new: Cursor) {
    guard new != cursor else { return }
    cursor = new
    let loaded = cursors[new] ?? new.themeName.map(loadCursor) ?? blankCursor()
    cursors[new] = loaded
    xcb_change_window_attributes(connection.handle, id, XCB_CW_CURSOR.rawValue, [loaded])
  }

  func takeEvents() -> [WindowEvent] {
    var events: [WindowEvent] = []
    while let raw = xcb_poll_for_event(connection.handle) {
      let event = RawEvent(pointer: raw)
      let own = event.concernsOther(than: id) ? nil : translate(event)
      events += [transfers.handle(event), desktopSettings.handle(event), own].compactMap(\.self)
      own.map(transfers.follow)
      free(raw)
      // Some events are answered here and now, and their sender waits for that.
      flush()
    }
    return xcb_connection_has_error(connection.handle) == 0 ? events : [.disconnected]
  }

  private func translate(_ event: RawEvent) -> WindowEvent? {
    switch event.type {
    case XCB_BUTTON_PRESS, XCB_BUTTON_RELEASE:
      return translate(event.read(as: xcb_button_press_event_t.self), isPress: event.type == XCB_BUTTON_PRESS)
    case XCB_MOTION_NOTIFY:
      let motion = event.read(as: xcb_motion_notify_event_t.self)
      smoothInput.startIfNeeded()
      return translateMotion(x: Int(motion.event_x), y: Int(motion.event_y), state: motion.state)
    case XCB_GE_GENERIC where smoothInput.owns(event.pointer):
      return smoothInput.decode(event.pointer).flatMap(translate)
    case XCB_LEAVE_NOTIFY:
      smoothInput.decoder.forgetCounters()
      let isGrab = event.read(as: xcb_leave_notify_event_t.self).mode == XCB_NOTIFY_MODE_GRAB.rawValue
      return heldButtons == 0 ? .pointerLeft : isGrab ? losePointer() : nil
    case XCB_FOCUS_OUT:
      // Without a window manager the focus follows the pointer, which may leave the window in a drag.
      return event.read(as: xcb_focus_out_event_t.self).detail == XCB_NOTIFY_DETAIL_POINTER.rawValue
        ? nil : losePointer()
    case XCB_UNMAP_NOTIFY:
      return losePointer()
    case XCB_KEY_PRESS:
      let press = event.read(as: xcb_key_press_event_t.self)
      return keyboard.press(code: press.detail, state: press.state)
    case XCB_KEY_RELEASE:
      keyboard.release(code: event.read(as: xcb_key_release_event_t.self).detail)
      return nil
    case XCB_KEYMAP_NOTIFY:
      keyboard.catchUp(with: event.read(as: xcb_keymap_notify_event_t.self))
      return nil
    case XCB_EXPOSE:
      return .exposed
    case XCB_CONFIGURE_NOTIFY:
      let change = event.read(as: xcb_configure_notify_event_t.self)
      let new = PixelSize(
        width: min(WindowRequest.largestSide, Int(change.width)),
        height: min(WindowRequest.largestSide, Int(change.height)))
      protocols.noteConfigured()
      defer { size = new }
      return new == size ? nil : .resized(new)
    case XCB_PROPERTY_NOTIFY:
      guard event.read(as: xcb_property_notify_event_t.self).atom == connection.atom("_NET_WM_STATE") else {
        return nil
      }
      let states = connection.property(connection.atom("_NET_WM_STATE"), of: id, as: xcb_atom_t.self)
      return .fullscreenChanged(states.contains(connection.atom("_NET_WM_STATE_FULLSCREEN")))
    case XCB_CLIENT_MESSAGE:
      return protocols.handle(event.read(as: xcb_client_message_event_t.self))
    case XCB_DESTROY_NOTIFY:
      return .disconnected
    default:
      if event.type == keyboard.eventType.map(Int32.init) || event.type == XCB_MAPPING_NOTIFY {
        keyboard.forgetLayout()
      }
      return surface.freesBuffer(event) ? .bufferFreed : nil
    }
  }

  private func translateMotion(x: Int, y: Int, state: UInt16) -> WindowEvent? {
    // A button that is up without our having heard of it was released during someone else's grab.
    heldButtons & ~state != 0 ? losePointer() : .pointer(.moved(to: Point(x, y)), Modifiers(state: state))
  }

  private func translate(_ input: SmoothDecoder.Input) -> WindowEvent? {
    switch input {
    case .motion(let x, let y, let state, 0, 0): translateMotion(x: x, y: y, state: state)
    case .motion(let x, let y, let state, let dx, let dy):
      .scrolled(dx: dx, dy: dy, at: Point(x, y), Modifiers(state: state))
    case .pinch(let factor, let x, let y): .pinched(factor, at: Point(x, y))
    }
  }

  private func translate(_ event: xcb_button_press_event_t, isPress: Bool) -> WindowEvent? {
    let button = Int(event.detail)
    let point = Point(event.event_x, event.event_y)
    let held = Modifiers(state: event.state)
    // X counts the wheel as buttons: up, down, left and right.
    if (4...7).contains(button), isPress {
      if smoothInput.decoder.hasCounted(wheelButtonAt: event.time) { return nil }
      let step = button % 2 == 0 ? -1.0 : 1
      return .scrolled(dx: button > 5 ? step : 0, dy: button > 5 ? 0 : step, at: point, held)
    }
    guard (1...3).contains(button) else { return nil }
    smoothInput.decoder.forgetCounters()
    let bit = UInt16(1) << (7 + button)
    heldButtons = isPress ? heldButtons | bit : heldButtons & ~bit
    let named: PointerButton = [.left, .middle, .right][button - 1]
    return .pointer(isPress ? .pressed(named, at: point) : .released(named, at: point), held)
  }

  /// ICCCM size hints: flags for a position that the user chose, the size and the minimum size, then their values.
  private func setSizeHints(size: PixelSize, minimum: PixelSize, corner: (x: Int, y: Int)?) {
    let flags = (corner == nil ? 0 : 1) | 2 | 16
    let values = [flags, corner?.x ?? 0, corner?.y ?? 0, size.width, size.height, minimum.width, minimum.height]
    let hints = values.map(Int32.init(clamping:)) + repeatElement(0, count: 18 - values.count)
    connection.setProperty("WM_NORMAL_HINTS", of: id, type: "WM_SIZE_HINTS", to: hints)
  }

  private func losePointer() -> WindowEvent? {
    defer { heldButtons = 0 }
    return heldButtons == 0 ? nil : .pointer(.cancelled)
  }

  private func loadCursor(_ name: String) -> xcb_cursor_t {
    if cursorContext == nil { xcb_cursor_context_new(connection.handle, connection.screen, &cursorContext) }
    return cursorContext == nil ? 0 : xcb_cursor_load_cursor(cursorContext, name)
  }

  private func blankCursor() -> xcb_cursor_t {
    let handle = connection.handle
    let pixmap = xcb_generate_id(handle)
    let pen = xcb_generate_id(handle)
    let cursor = xcb_generate_id(handle)
    xcb_create_pixmap(handle, 1, pixmap, id, 1, 1)
    xcb_create_gc(handle, pen, pixmap, 0, nil)
    xcb_poly_point(handle, 0, pixmap, pen, 1, [xcb_point_t()])
    xcb_create_cursor(handle, cursor, pixmap, pixmap, 0, 0, 0, 0, 0, 0, 0, 0)
    xcb_free_gc(handle, pen)
    xcb_free_pixmap(handle, pixmap)
    return cursor
  }
}

extension Cursor {
  /// Names that both the cursor themes and the X cursor font know.
  fileprivate var themeName: String? {
    switch self {
    case .arrow: "left_ptr"
    case .hand: "hand2"
    case .sideways: "sb_h_double_arrow"
    case .upDown: "sb_v_double_arrow"
    case .grab: "hand1"
    case .grabbing: "fleur"
    case .text: "xterm"
    case .cross: "crosshair"
    case .hidden: nil
    }
  }
}

extension Point {
  init(_ x: some BinaryInteger, _ y: some BinaryInteger) { self.init(x: Double(x), y: Double(y)) }
}
