internal import CXCB
import Glibc

/// Joins dead keys and compose sequences into characters, by the table of the user's locale.
final class Composer {
  enum Outcome {
    /// The key is no part of a sequence.
    case passed
    case waiting
    case composed(String)
  }

  private static let composeKey: xkb_keysym_t = 0xFF20
  private static let deadKeys: ClosedRange<xkb_keysym_t> = 0xFE50...0xFE93

  private var state: OpaquePointer?
  private var hasLoaded: Bool = false

  deinit { xkb_compose_state_unref(state) }

  func feed(_ symbol: xkb_keysym_t) -> Outcome {
    // The table is large, and most people never need it.
    if !hasLoaded, symbol == Self.composeKey || Self.deadKeys.contains(symbol) { load() }
    guard let state, xkb_compose_state_feed(state, symbol) == XKB_COMPOSE_FEED_ACCEPTED else { return .passed }
    switch xkb_compose_state_get_status(state) {
    case XKB_COMPOSE_COMPOSING: return .waiting
    case XKB_COMPOSE_COMPOSED:
      var text = [CChar](repeating: 0, count: 64)
      xkb_compose_state_get_utf8(state, &text, text.count)
      return .composed(String(decoding: text.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self))
    default: return .passed
    }
  }

  private func load() {
    hasLoaded = true
    guard let context = xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES) else { return }
    defer { xkb_context_unref(context) }
    let locales = ["LC_ALL", "LC_CTYPE", "LANG"].compactMap { (name: String) in getenv(name).map { String(cString: $0) }
    }
    // Only the tables of UTF-8 locales can be read.
    for locale in locales.filter({ $0.lowercased().hasSuffix("8") }).prefix(1) + ["en_US.UTF-8"] where state == nil {
      guard let table = xkb_compose_table_new_from_locale(context, locale, XKB_COMPOSE_COMPILE_NO_FLAGS) else {
        continue
      }
      state = xkb_compose_state_new(table, XKB_COMPOSE_STATE_NO_FLAGS)
      xkb_compose_table_unref(table)
    }
  }
}
