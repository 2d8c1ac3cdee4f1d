import EditModel
import Testing
import TimelineModel

struct SubtitleFilterTests {
  private func span(_ start: Double, _ end: Double) -> Range<Time> { Time(seconds: start)..<Time(seconds: end) }

  /// The ranges are in hundredths of a second.
  private func filter(_ ranges: [Range<Int>], silencing: [Range<Time>] = []) throws -> SubtitleFilter {
    let index = try #require(FrameIndex(frameCount: 1000, framesPerSecond: 100))
    var effects = EditEffects()
    effects.spans = silencing.map { SpanEffect(.silence, during: $0) }
    return SubtitleFilter(
      Composition(ranges.map { KeptRange(index.selection(of: $0)) }, effects: effects, in: Join(index)))
  }

  /// The line lasts from 0.1 s before the end of the first file to 0.9 s into the second.
  @Test(arguments: [(0..<200, false, true), (0..<200, true, false), (0..<100, false, false)])
  func aLineAcrossTwoFilesIsJudgedAsAWhole(frames: Range<Int>, isSilenced: Bool, isKept: Bool) throws {
    let index = try #require(FrameIndex(frameCount: 100, framesPerSecond: 10))
    let join = try #require(Join([index, index]))
    var effects = EditEffects()
    effects.setSpeed(2, during: span(10, 10.1))
    if isSilenced { effects.silence(span(10.2, 10.8)) }
    let filter = SubtitleFilter(Composition([KeptRange(join.index.selection(of: frames))], effects: effects, in: join))
    #expect(filter.keeps(span(9.9, 10.9), of: .first) == isKept)
  }

  @Test(arguments: [
    ([0..<204], false), ([0..<245, 455..<1000], false), ([300..<320], false), ([0..<100], false), ([0..<260], true),
    ([0..<300, 400..<1000], true), ([230..<260, 200..<230], true),
  ])
  func aLineNeedsMoreThanASliver(ranges: [Range<Int>], isKept: Bool) throws {
    #expect(try filter(ranges).keeps(span(2, 5), of: .first) == isKept)
  }

  @Test func aShortLineNeedsHalfOfItself() throws {
    let lines = [span(1, 1.02), span(1, 1), span(1.9, 2.15), span(1.8, 2.1), span(3, 3)]
    let filter = try filter([0..<200])
    #expect(lines.map { filter.keeps($0, of: .first) } == [true, true, false, true, false])
  }

  @Test func oneSilencedWordTakesItsLineButNotTheNext() throws {
    let lines = [span(0, 2.8), span(2.9, 2.9), span(2.95, 5), span(0, 2.5)]
    let filter = try filter([0..<1000], silencing: [span(2.6, 3)])
    #expect(lines.map { filter.keeps($0, of: .first) } == [false, false, true, true])
  }

  @Test func anASSHeaderKeepsOnlyWhatDrawingNeeds() {
    let kept = [
      "\u{FEFF}[Script Info]\r\nPlayResX: 640\r\n", "[V4+ Styles]\r\nStyle: Default\r\n",
      "[Fonts]\r\nfontname: a.ttf\r\n;A!\r\n[AB]\r\n", "[Events]\r\nFormat: Text\r\n",
    ]
    let dropped = [
      "; secret\r\n[Aegisub Project Garbage]\r\nVideo File: secret\r\n", "Comment: secret\r\n",
      "[Aegisub Extradata]\r\nData: 1,secret\r\n", "Comment: secret\r\nDialogue: secret\r\nSound: secret\r\n",
    ]
    let header = zip(kept, dropped).map { $0 + $1 }.joined()
    #expect(SubtitleFilter.cleaning(assHeader: Array(header.utf8)) == Array(kept.joined().utf8))
  }
}
