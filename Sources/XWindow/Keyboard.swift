internal import CXCB
import Shell
import Support

/// Turns key codes into keys through the user's layout, which is fetched at the first key and after each change.
final class Keyboard {
  /// The main block of a US keyboard by key code, unshifted and shifted: the meaning of keys that type other scripts.
  private static let latinRows: [(firstCode: Int, plain: String, shifted: String)] = [
    (10, "1234567890-=", "!@#$%^&*()_+"), (24, "qwertyuiop[]", "QWERTYUIOP{}"), (38, "asdfghjkl;'", "ASDFGHJKL:\""),
    (52, "zxcvbnm,./", "ZXCVBNM<>?"),
  ]

  /// By the X name of the symbol, without the `KP_` of the keypad.
  private static let namedKeys: [String: Key] = [
    "Left": .left, "Right": .right, "Up": .up, "Down": .down, "Home": .home, "End": .end, "Prior": .pageUp,
    "Next": .pageDown, "Insert": .insert, "Delete": .delete, "BackSpace": .backspace, "Tab": .tab,
    "ISO_Left_Tab": .tab, "Return": .enter, "Enter": .enter, "Escape": .escape,
    "XF86AudioPlay": .media(.play), "XF86AudioPause": .media(.pause), "XF86AudioStop": .media(.stop),
    "XF86AudioPrev": .media(.previous), "XF86AudioNext": .media(.next),
  ]

  /// The type of the events that announce a new layout.
  private(set) var eventType: UInt8?
  private let connection: Connection
  private let composer: Composer = Composer()
  private var state: OpaquePointer?
  /// The codes of the keys that are down. Another press of one is a repeat.
  private var heldCodes: Set<UInt8> = []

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
    // Otherwise a held key sends a release before each repeat, and looks like many presses.
    let flag = XCB_XKB_PER_CLIENT_FLAG_DETECTABLE_AUTO_REPEAT.rawValue
    let request = xcb_xkb_per_client_flags(
      connection.handle, UInt16(XCB_XKB_ID_USE_CORE_KBD.rawValue), flag, flag, 0, 0, 0)
    xcb_discard_reply(connection.handle, request.sequence)
  }

  deinit { xkb_state_unref(state) }

  func forgetLayout() {
    xkb_state_unref(state)
    state = nil
  }

  func release(code: UInt8) { heldCodes.remove(code) }

  /// The keyboard has come back from another window, where keys may have been released.
  func catchUp(with event: xcb_keymap_notify_event_t) {
    // A bit for each code, without the first byte.
    let bits = withUnsafeBytes(of: event.keys) { [0] + $0 }
    heldCodes = heldCodes.filter { bits[Int($0 / 8)] >> ($0 % 8) & 1 != 0 }
  }

  func press(code: UInt8, state modifiers: UInt16) -> WindowEvent? {
    let isRepeat = !heldCodes.insert(code).inserted
    let held = Modifiers(state: modifiers)
    var symbol: xkb_keysym_t = 0
    if let state = state ?? loadLayout() {
      // Control and Alt are left out, as they select no characters; the top bits hold the layout in use.
      xkb_state_update_mask(state, UInt32(modifiers & 0xF3), 0, 0, 0, 0, UInt32(modifiers >> 13 & 3))
      symbol = xkb_state_key_get_one_sym(state, UInt32(code))
    }
    func event(_ key: Key, text: String) -> WindowEvent { .key(key, text: text, held, isRepeat: isRepeat) }
    switch held.isDisjoint(with: [.control, .alt]) ? composer.feed(symbol) : .passed {
    case .waiting: return nil
    case .composed(let text): return event(.other, text: text)
    case .passed: break
    }
    let typed = Unicode.Scalar(xkb_keysym_to_utf32(symbol)).flatMap { $0.value >= 32 && $0.value != 127 ? $0 : nil }
    if let typed, typed.isASCII { return event(.character(Character(typed)), text: String(typed)) }
    if typed != nil || symbol == 0, let latin = Self.latinCharacter(code: Int(code), isShifted: held.contains(.shift)) {
      return event(.character(latin), text: typed.map(String.init) ?? String(latin))
    }
    var buffer = [CChar](repeating: 0, count: 64)
    let length = Int(xkb_keysym_get_name(symbol, &buffer, buffer.count))
    guard symbol != 0, length > 0 else { return nil }
    let name = String(decoding: buffer.prefix(length).map { UInt8(bitPattern: $0) }, as: UTF8.self)
    let plain = name.hasPrefix("KP_") ? String(name.dropFirst(3)) : name
    let functionKey = plain.hasPrefix("F") ? Int(plain.dropFirst()).map(Key.function) : nil
    return event(Self.namedKeys[plain] ?? functionKey ?? .other, text: typed.map(String.init) ?? "")
  }

  private static func latinCharacter(code: Int, isShifted: Bool) -> Character? {
    latinRows.last { $0.firstCode <= code }
      .flatMap { (isShifted ? $0.shifted : $0.plain).dropFirst(code - $0.firstCode).first }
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

extension Modifiers {
  /// From the `state` of an X event.
  init(state: UInt16) {
    self = [state & 1 != 0 ? .shift : [], state & 4 != 0 ? .control : [], state & 8 != 0 ? .alt : []]
  }
}
