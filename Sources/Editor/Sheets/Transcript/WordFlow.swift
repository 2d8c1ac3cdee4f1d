import FindModel
import GestureModel
import Support

/// Lays the words of a spoken phrase out in a row of the transcript, each with a place of its own to point at.
struct WordFlow: Sendable {
  /// In points.
  private static let space: Double = 4
  private static let lineHeight: Double = 17
  private static let usualLetter: Double = 7.5
  private static let mostWidths: Int = 4000
  /// Hebrew, Arabic and their neighbours.
  private static let rightToLeft: ClosedRange<UInt32> = 0x0590...0x08FF

  /// In points, as the fonts have measured them.
  private var widths: [String: Double] = [:]

  func unmeasured(among words: ArraySlice<Find>) -> [String] {
    words.map(\.name.printable).filter { widths[$0] == nil }
  }

  mutating func learn(_ measured: [String: Double]) {
    if widths.count > Self.mostWidths { widths = [:] }
    widths.merge(measured) { $1 }
  }

  /// On one or two lines in the middle of `room`. Each reaches halfway to its neighbours.
  func places(of words: ArraySlice<Find>, in room: Rect, theme: Theme) -> [Rect] {
    let lengths = zip(words, words.dropFirst().map(\.name) + [" "]).map { word, next in
      let own = widths[word.name.printable] ?? Self.usualLetter * Double(word.name.count)
      return min(room.width, theme.px(own) + (word.name.isSpaced(from: next) ? theme.px(Self.space) : 0))
    }
    var (x, line) = (0.0, 0.0)
    let starts = lengths.map { length in
      if x + length > room.width + theme.px(Self.space), line == 0 { (x, line) = (0, 1) }
      defer { x += length }
      return (x: x, line: line)
    }
    let height = theme.px(Self.lineHeight)
    let top = (room.midY - (line + 1) * height / 2).rounded()
    let isMirrored = words.first?.name.unicodeScalars.first.map { Self.rightToLeft.contains($0.value) } == true
    return zip(starts, lengths).map { start, length in
      let left = isMirrored ? room.maxX - start.x - length : room.x + start.x - theme.px(Self.space / 2)
      return Rect(
        x: left.rounded(), y: top + start.line * height, width: (left + length).rounded() - left.rounded(),
        height: height)
    }
  }
}
