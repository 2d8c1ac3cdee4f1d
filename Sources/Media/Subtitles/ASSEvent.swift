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
      } else if isDrawing {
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

  /// `\p1` begins a drawing, and `\p0` ends it.
  private static func drawingScale(in overrides: Substring) -> Int? {
    overrides.split(separator: "\\").compactMap { $0.first == "p" ? Int($0.dropFirst()) : nil }.last
  }
}
