/// "1 frame", "2 frames".
package func counted(_ count: Int, _ noun: String) -> String { "\(count) \(noun)\(count == 1 ? "" : "s")" }

/// Numbers of bytes, as people write them.
extension Int {
  /// Reads `10MB`, `8 MiB`, `1,5g` and the like. A bare number is megabytes.
  package static func bytes(in text: String) -> Int? {
    let units: [String: Double] = [
      "": 1e6, "b": 1, "k": 1e3, "kb": 1e3, "m": 1e6, "mb": 1e6, "g": 1e9, "gb": 1e9, "kib": 0x1p10, "mib": 0x1p20,
      "gib": 0x1p30,
    ]
    let digits = text.prefix { $0.isNumber || $0 == "." || $0 == "," }
    guard let number = Double(String(digits.map { $0 == "," ? "." : $0 })),
      let unit = units[text.dropFirst(digits.count).lowercased().filter { !$0.isWhitespace }], number * unit < 1e15
    else { return nil }
    return Int((number * unit).rounded())
  }

  /// Rounded, as in "840 kB" or "12.3 MB".
  package var sizeText: String {
    guard self >= 999_500 else { return "\(Swift.max(1, (self + 500) / 1000)) kB" }
    let (unit, name) = self >= 999_950_000 ? (100_000_000, "GB") : (100_000, "MB")
    let tenths = (self + unit / 2) / unit
    return "\(tenths / 10).\(tenths % 10) \(name)"
  }

  /// The shortest spelling that reads back as the same number.
  package var exactSizeText: String {
    let (unit, name) = [(1_000_000, "MB"), (1 << 20, "MiB"), (1000, "kB")].first { isMultiple(of: $0.0) } ?? (1, "B")
    return "\(self / unit)\(name)"
  }
}

extension String {
  package var sentenceCased: String { prefix(1).uppercased() + dropFirst() }
}
