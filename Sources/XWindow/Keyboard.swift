internal import CXCB

/// Turns key codes into names through the user's layout, which is fetched at the first key and after each change.
final class Keyboard {
  /// The main block of a US keyboard by key code, unshifted and shifted: the meaning of keys that type other scripts.
  private static let latinRows: [(firstCode: Int, plain: String, shifted: String)] = [
    (10, "1234567890-=", "!@#$%^&*()_+"), (24, "qwertyuiop[]", "QWERTYUIOP{}"), (38, "asdfghjkl;'", "ASDFGHJKL:\""),
    (52, "zxcvbnm,./", "ZXCVBNM<>?"),
  ]

  /// The type of the events that announce a new layout.
  private(set) var eventType: UInt8?
  private let connection: Connection
  private var state: OpaquePointer?

  init(connection: Connection) {
    self.connection = connection
    var type: UInt8 = 0
    guard
      xkb_x11_setup_xkb_extension(connection.handle, 1, 0, XKB_X11_SETUP_XKB_EXTENSION_NO_FLAGS, nil, nil, &type, nil)
        != 0
    else { return }
    eventType = type
    let events = UInt16(XCB_XKB_EVENT_TYPE_NEW_KEYBOARD_NOTIFY.rawValue | XCB_XKB_EVENT_TYPE_MAP_NOTIFY.rawValue)
    xcb_xkb_select_events(
      connection.handle, UInt16(XCB_XKB_ID_USE_CORE_KBD.rawValue), events, 0, events, 0xFF, 0xFF, nil)
  }

  deinit { xkb_state_unref(state) }

  func forgetLayout() {
    xkb_state_unref(state)
    state = nil
  }

  func translate(code: UInt8, state modifiers: UInt16) -> WindowEvent? {
    let held = HeldKeys(state: modifiers)
    var symbol: xkb_keysym_t = 0
    if let state = state ?? loadLayout() {
      // Control and Alt are left out, as they select no characters; the top bits hold the layout in use.
      xkb_state_update_mask(state, UInt32(modifiers & 0xF3), 0, 0, 0, 0, UInt32(modifiers >> 13 & 3))
      symbol = xkb_state_key_get_one_sym(state, UInt32(code))
    }
    let typed = Unicode.Scalar(xkb_keysym_to_utf32(symbol)).flatMap { $0.value >= 32 && $0.value != 127 ? $0 : nil }
    if let typed, typed.isASCII { return .key(name: String(typed), text: String(typed), held) }
    if typed != nil || symbol == 0, let latin = Self.latinCharacter(code: Int(code), isShifted: held.shift) {
      return .key(name: latin, text: typed.map(String.init) ?? latin, held)
    }
    var buffer = [CChar](repeating: 0, count: 64)
    let length = Int(xkb_keysym_get_name(symbol, &buffer, buffer.count))
    guard symbol != 0, length > 0 else { return nil }
    let name = String(decoding: buffer.prefix(length).map { UInt8(bitPattern: $0) }, as: UTF8.self)
    let plain = name == "KP_Enter" ? "Return" : name.hasPrefix("KP_") ? String(name.dropFirst(3)) : name
    return .key(name: plain, text: typed.map(String.init) ?? "", held)
  }

  private static func latinCharacter(code: Int, isShifted: Bool) -> String? {
    latinRows.last { $0.firstCode <= code }
      .flatMap { (isShifted ? $0.shifted : $0.plain).dropFirst(code - $0.firstCode).first }.map(String.init)
  }

  private func loadLayout() -> OpaquePointer? {
    guard eventType != nil, let context = xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES) else { return nil }
    defer { xkb_context_unref(context) }
    let device = xkb_x11_get_core_keyboard_device_id(connection.handle)
    guard let keymap = xkb_x11_keymap_new_from_device(context, connection.handle, device, XKB_KEYMAP_COMPILE_NO_FLAGS)
    else { return nil }
    defer { xkb_keymap_unref(keymap) }
    state = xkb_state_new(keymap)
    return state
  }
}
