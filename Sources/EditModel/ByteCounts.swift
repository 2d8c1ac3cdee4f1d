import TimelineModel

/// The sizes of files, as people write them.
extension Int {
  /// Reads `10MB`, `8 MiB`, `1,5g` and the like. A bare number is megabytes. Nil for `1,500kB`, which is ambiguous.
  package static func bytes(in text: String) -> Int? {
    let units: [String: Double] = [
      "": 1e6, "b": 1, "k": 1e3, "kb": 1e3, "m": 1e6, "mb": 1e6, "g": 1e9, "gb": 1e9, "kib": 0x1p10, "mib": 0x1p20,
      "gib": 0x1p30,
    ]
    let digits = text.prefix { $0.isDigit || $0 == "." || $0 == "," }
    guard AmbiguousNumber(inTyped: digits) == nil, let number = Double(decimal: digits),
      let unit = units[text.dropFirst(digits.count).lowercased().filter { !$0.isWhitespace }], number * unit < 1e15
    else { return nil }
    return Int((number * unit).rounded())
  }

  /// Rounded, as in "840 kB" or "12.3 MB".
  package var sizeText: String {
    guard self >= 999_500 else { return "\(Swift.max(1, (self + 500) / 1000)) kB" }
    let isGigabytes = self >= 999_950_000
    let tenth = isGigabytes ? 100_000_000 : 100_000
    let tenths = (self + tenth / 2) / tenth
    return "\(tenths / 10).\(tenths % 10) \(isGigabytes ? "GB" : "MB")"
  }

  /// The shortest spelling that reads back as the same number.
  package var exactSizeText: String {
    let units: [(bytes: Int, name: String)] = [(1_000_000, "MB"), (1 << 20, "MiB"), (1000, "kB")]
    guard let unit = units.first(where: { isMultiple(of: $0.bytes) }) else { return "\(self)B" }
    return "\(self / unit.bytes)\(unit.name)"
  }
}
