internal import CText

/// An event as `DecodedCue` has it.
enum ASSEvent {
  /// Its place in its script, which decides what is drawn on top.
  static func order(of event: String) -> Int { Int(event.prefix { $0 != "," }) ?? 0 }

  /// Its text without the overrides in braces and without drawings.
  static func words(of event: String) -> String {
    let fields = event.unicodeScalars.split(separator: ",", maxSplits: 8, omittingEmptySubsequences: false)
    guard fields.count == 9 else { return "" }
    var rest = fields[8]
    var words = String.UnicodeScalarView()
    var isDrawing = false
    let lastBrace = rest.lastIndex(of: "}") ?? rest.startIndex
    while let scalar = rest.popFirst() {
      if scalar == "{", rest.startIndex <= lastBrace, let end = rest.firstIndex(of: "}") {
        isDrawing = drawingScale(in: Substring(rest[..<end])).map { $0 > 0 } ?? isDrawing
        rest = rest[end...].dropFirst()
      } else if isDrawing || scalar == PlainCue.wordJoiner {
        continue
      } else if scalar == "\\", let next = rest.first, "Nnh{}".unicodeScalars.contains(next) {
        words.append(next == "{" || next == "}" ? next : " ")
        rest.removeFirst()
      } else {
        words.append(scalar)
      }
    }
    return String(words)
  }

  /// Many builds of libass break a line only at a space, which Japanese, Chinese and Thai do without. So those get spaces
  /// without a width, wherever Unicode lets their lines break.
  static func breakable(_ event: String) -> String {
    let firstUnspaced: UInt16 = 0x0E00
    let units = Array(event.utf16)
    // The end of such a space would undo the event's own scaling.
    guard units.contains(where: { $0 >= firstUnspaced }), !event.contains("\\fscx"),
      let first = units.indices.filter({ units[$0] == UInt8(ascii: ",") }).dropFirst(7).first
    else { return event }
    var offsets = [Int32](repeating: 0, count: units.count)
    let count = text_line_breaks(units, Int32(clamping: units.count), &offsets)
    let breaks = Set(offsets.prefix(Int(count)).map(Int.init))
    var result = Array(units[...first])
    var isInBraces = false
    for (offset, unit) in zip(units.indices, units).dropFirst(first + 1) {
      if !isInBraces, breaks.contains(offset), min(unit, units[offset - 1]) >= firstUnspaced {
        result += "{\\fscx0} {\\fscx}".utf16
      }
      isInBraces = unit == UInt8(ascii: "{") || (isInBraces && unit != UInt8(ascii: "}"))
      result.append(unit)
    }
    return String(decoding: result, as: UTF16.self)
  }

  /// `\p1` begins a drawing, and `\p0` ends it.
  private static func drawingScale(in overrides: Substring) -> Int? {
    overrides.split(separator: "\\").compactMap { $0.first == "p" ? Int($0.dropFirst()) : nil }.last
  }
}
