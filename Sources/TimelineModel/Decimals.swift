extension Double {
  /// Reads a finite number with a point or a comma as its decimal mark: `1.5`, `1,5` or `1.5E+00`.
  ///
  /// Every decimal that a person types or saves is read here. Where `1,500` could well mean fifteen hundred, ask
  /// `AmbiguousNumber` first.
  package init?(decimal text: some StringProtocol) {
    guard text.allSatisfy("0123456789.,eE+-".contains), let number = Double(String(text.map { $0 == "," ? "." : $0 })),
      number.isFinite
    else { return nil }
    self = number
  }
}

/// A number such as `1,500`, whose mark is a decimal mark to some people and a mark between thousands to others.
package struct AmbiguousNumber: Error, Equatable, CustomStringConvertible {
  package let mark: Character
  private let whole: String
  private let rest: String

  /// Nil unless all of `text` has that shape, with a point or a comma.
  package init?(_ text: some StringProtocol) {
    let whole = text.prefix(while: \.isDigit)
    let rest = text.dropFirst(whole.count + 1)
    guard let mark = text.dropFirst(whole.count).first, mark == "," || mark == ".", (1...3).contains(whole.count),
      whole.first != "0", rest.count == 3, rest.allSatisfy(\.isDigit)
    else { return nil }
    self.mark = mark
    self.whole = String(whole)
    self.rest = String(rest)
  }

  /// The first such number in a typed time, range or size, as in `1,500kB`.
  ///
  /// A point is always a decimal mark there, as trimline prints it. So is the comma of a clock time, `0:01,500`.
  package init?(inTyped text: some StringProtocol) {
    let numbers = String(text).split(separator: "..").flatMap { $0.split { !$0.isDigit && !",.:".contains($0) } }
    guard let found = numbers.compactMap({ AmbiguousNumber($0) }).first(where: { $0.mark == "," }) else { return nil }
    self = found
  }

  /// "1.500 or 1500".
  package var readings: String { "\(whole).\(rest) or \(whole)\(rest)" }

  package var description: String { "'\(whole)\(mark)\(rest)' could be \(readings); write one of those" }
}

extension Character {
  package var isDigit: Bool { isASCII && isNumber }
}
