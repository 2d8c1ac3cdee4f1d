/// A point in a clip as someone names it: by time or by frame number.
public enum Position: Hashable, Sendable {
  case time(Time)
  case frame(Int)

  /// Reads `90`, `90.5`, `90,5`, `90s`, `1:30`, `00:01:30.500`, `1h2m`, `1m30s`, `500ms` or `2715f`.
  public init?(_ text: some StringProtocol) {
    let text = text.lowercased().split(whereSeparator: \.isWhitespace).joined(separator: " ")[...]
    if text.last == "f" {
      let digits = text.dropLast(text.hasSuffix(" f") ? 2 : 1)
      guard digits.allSatisfy(\.isDigit), let frame = Int(digits) else { return nil }
      self = .frame(frame)
    } else if let seconds = text.contains(":") ? Self.clock(text) : Self.decimal(text) ?? Self.withUnits(text) {
      self = .time(Time(seconds: seconds))
    } else {
      return nil
    }
  }

  private static func decimal(_ text: Substring) -> Double? {
    text.allSatisfy(\.isDecimalPart) ? Double(decimal: text) : nil
  }

  private static func clock(_ text: Substring) -> Double? {
    let fields = text.split(separator: ":", omittingEmptySubsequences: false)
    guard fields.count <= 3, fields.dropLast().allSatisfy({ $0.allSatisfy(\.isDigit) }) else { return nil }
    var total = 0.0
    for (number, field) in fields.enumerated() {
      guard let value = decimal(field), number == 0 || value < 60 else { return nil }
      total = total * 60 + value
    }
    return total
  }

  private static func withUnits(_ text: Substring) -> Double? {
    let units: [Substring: Double] = ["h": 3600, "m": 60, "min": 60, "s": 1, "ms": 0.001]
    var rest = text
    var total = 0.0
    var previousUnit = Double.infinity
    repeat {
      let number = rest.prefix(while: \.isDecimalPart)
      rest = rest.dropFirst(number.count).drop(while: \.isWhitespace)
      let name = rest.prefix(while: \.isLetter)
      rest = rest.dropFirst(name.count).drop(while: \.isWhitespace)
      guard let value = decimal(number), let unit = units[name], unit < previousUnit else { return nil }
      total = total + value * unit
      previousUnit = unit
    } while !rest.isEmpty
    return total
  }
}

extension Character {
  fileprivate var isDecimalPart: Bool { isDigit || self == "." || self == "," }
}
