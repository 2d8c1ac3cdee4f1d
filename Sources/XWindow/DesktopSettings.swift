internal import CXCB
import Shell

/// The desktop's HiDPI factor: from XSETTINGS, whose changes it follows, or else from the `Xft.dpi` resource.
final class DesktopSettings {
  private static let plainDPI: Double = 96

  private(set) var scale: Double = 1
  private let connection: Connection
  /// The window of the settings' daemon; zero for none.
  private var owner: xcb_window_t = 0

  init(connection: Connection) {
    self.connection = connection
    // A daemon that starts later announces itself there.
    connection.watch(connection.root, for: XCB_EVENT_MASK_STRUCTURE_NOTIFY)
    findOwner()
    scale = readScale()
  }

  func handle(_ event: RawEvent) -> WindowEvent? {
    switch event.type {
    case XCB_CLIENT_MESSAGE where event.read(as: xcb_client_message_event_t.self).type == connection.atom("MANAGER"):
      findOwner()
    case XCB_PROPERTY_NOTIFY where event.read(as: xcb_property_notify_event_t.self).window == owner: break
    default: return nil
    }
    let before = scale
    scale = readScale()
    return scale == before ? nil : .scaleChanged(scale)
  }

  private func findOwner() {
    owner = connection.owner(ofSelection: "_XSETTINGS_S\(connection.screenNumber)")
    if owner != 0 { connection.watch(owner, for: XCB_EVENT_MASK_PROPERTY_CHANGE) }
  }

  private func readScale() -> Double {
    let bytes = owner == 0 ? [] : connection.property(connection.atom("_XSETTINGS_SETTINGS"), of: owner, as: UInt8.self)
    let numbers = Self.numbers(in: bytes)
    func share(_ name: String) -> Double? { numbers[name].flatMap { $0 > 0 ? Double($0) / 1024 / Self.plainDPI : nil } }
    let factor = Double(numbers["Gdk/WindowScalingFactor"] ?? 1)
    let text = share("Xft/DPI") ?? resourceScale ?? 1
    // GNOME counts the factor into the resolution, and some versions of Xfce do not.
    let scale = share("Gdk/UnscaledDPI").map { $0 * factor } ?? (factor > 1 ? max(factor, text) : text)
    return (0.5...8).contains(scale) ? scale : 1
  }

  private var resourceScale: Double? {
    let resources = connection.property(connection.atom("RESOURCE_MANAGER"), of: connection.root, as: UInt8.self)
    let line = String(decoding: resources, as: UTF8.self).split(separator: "\n").first { $0.hasPrefix("Xft.dpi:") }
    return line.flatMap { Double($0.dropFirst("Xft.dpi:".count).filter { !$0.isWhitespace }) }.map {
      $0 / Self.plainDPI
    }
  }

  /// The whole-number settings in the XSETTINGS format, as far as the bytes make sense.
  private static func numbers(in bytes: [UInt8]) -> [String: Int32] {
    let isBigEndian = bytes.first == 1
    var rest = bytes.dropFirst(12)
    func take(_ count: Int) -> [UInt8] {
      defer { rest = rest.dropFirst(count) }
      return Array(rest.prefix(count))
    }
    func takeNumber(_ size: Int) -> Int {
      let digits = take(size)
      return (isBigEndian ? digits : digits.reversed()).reduce(0) { $0 << 8 | Int($1) }
    }
    func takeText(_ length: Int) -> String { String(decoding: take((length + 3) & ~3).prefix(length), as: UTF8.self) }
    var numbers: [String: Int32] = [:]
    while rest.count >= 12 {
      let kind = take(2)[0]
      let name = takeText(takeNumber(2))
      _ = take(4)  // When it last changed.
      switch kind {
      case 0 where rest.count >= 4: numbers[name] = Int32(truncatingIfNeeded: takeNumber(4))
      case 1: _ = takeText(takeNumber(4))
      case 2: _ = take(8)  // A colour.
      default: return numbers
      }
    }
    return numbers
  }
}
