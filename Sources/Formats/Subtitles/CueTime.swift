import TimelineModel

/// The times of subtitle files.
enum CueTime {
  /// Reads `1:02:03,450` and `02:03.45`, with any number of digits, and also a colon before the milliseconds.
  static func read(_ text: Substring) -> Time? {
    let parts = text.trimmed.split(omittingEmptySubsequences: false) { $0 == "," || $0 == "." }
    var fields = parts[0].split(separator: ":", omittingEmptySubsequences: false)
    let fraction = parts.count == 2 ? parts[1] : fields.count == 4 ? fields.removeLast() : "0"
    guard parts.count <= 2, (2...3).contains(fields.count), (fields + [fraction]).allSatisfy(isNumber),
      let decimals = Double("0.\(fraction)")
    else { return nil }
    return Time(seconds: fields.reduce(0) { $0 * 60 + (Double($1) ?? 0) } + decimals)
  }

  static func text(of time: Time, in format: SubtitleFile.Format) -> String {
    let perSecond = format == .ass ? 100 : 1000
    let units = Int((max(0, time.seconds) * Double(perSecond)).rounded())
    let seconds = units / perSecond
    return padded(seconds / 3600, to: format == .ass ? 1 : 2) + ":\(padded(seconds / 60 % 60, to: 2)):"
      + padded(seconds % 60, to: 2) + (format == .subRip ? "," : ".")
      + padded(units % perSecond, to: format == .ass ? 2 : 3)
  }

  static func isNumber(_ text: Substring) -> Bool {
    !text.isEmpty && text.utf8.count <= 9 && text.utf8.allSatisfy { (0x30...0x39).contains($0) }
  }

  private static func padded(_ number: Int, to width: Int) -> String {
    String(repeating: "0", count: max(0, width - String(number).count)) + String(number)
  }
}
