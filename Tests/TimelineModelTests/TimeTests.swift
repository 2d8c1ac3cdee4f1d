import TestSupport
import Testing
import TimelineModel

extension Time: ExpressibleByFloatLiteral, ExpressibleByIntegerLiteral {
  public init(floatLiteral seconds: Double) { self.init(seconds: seconds) }
  public init(integerLiteral seconds: Int) { self.init(seconds: Double(seconds)) }
}

struct TimeTests {
  @Test(arguments: [
    ("90", 90), ("90.5", 90.5), ("90,5", 90.5), ("90s", 90), ("1:30", 90), ("00:01:30.500", 90.5), ("1m30s", 90),
    ("500ms", 0.5), ("1h 2min", 3720), (" 1:30,25 ", 90.25), (".5", 0.5), ("90 S", 90), ("100:00", 6000),
  ])
  func readsEverySpelling(text: String, seconds: Double) {
    #expect(Position(text) == .time(Time(seconds: seconds)))
  }

  @Test func readsFrameNumbers() {
    #expect(Position("2715f") == .frame(2715))
    #expect(Position("0 f") == .frame(0))
  }

  @Test(arguments: [
    "", " ", "soon", "nan", "inf", "-1", "1e3", "0x10", "1:60", "1:2:3:4", "1::2", "1.5:30", "1.2.3", "1,234.5",
    "30s1m", "1m30",
    "1.5f", "f", "s", "1 2", "٣", "99999999999999999999f",
  ])
  func refusesWhatIsNoTime(text: String) {
    #expect(Position(text) == nil)
  }

  @Test func writesTimesAndLengths() {
    #expect(Time(seconds: 22.1667).clockText == "00:22.167")
    #expect(Time(seconds: 3599.9996).clockText == "1:00:00.000")
    #expect(Time(seconds: 64.25).shortText(decimals: 2) == "1:04.25")
    #expect(
      [0.033, 13.21, 59.97, 125, 3725].map { Time(seconds: $0).lengthText } == [
        "0.03 s", "13.2 s", "1 min 00 s", "2 min 05 s", "1 h 02 min",
      ])
  }

  @Test func absurdValuesSaturateInsteadOfTrapping() {
    let huge = Time(seconds: .infinity)
    #expect(huge + huge == huge)
    #expect(Time(ticks: .min) - huge == Time(seconds: -1e300))
    #expect(Time(seconds: .nan) == .zero)
    #expect(huge * .nan == .zero)
  }

  @Test(arguments: [24_000.0 / 1001, 25, 30_000.0 / 1001, 60, 240])
  func aPrintedTimeNamesItsFrameAgain(rate: Double) throws {
    let index = try #require(FrameIndex(frameCount: 2000, framesPerSecond: rate))
    #expect(
      (0..<2000).filter { frame in Position(index.start(of: frame).clockText).map(index.frame(at:)) != frame } == [])
  }
}

struct FrameIndexTests {
  /// Frames 1 and 2 share a timestamp, and frame 3 is held for long.
  let index = FrameIndex(starts: [0, 0.1, 0.1, 0.2, 5], duration: 5.1, keyframes: [3])!

  @Test func refusesTimesThatAreOutOfOrder() {
    #expect(FrameIndex(starts: [], duration: 1) == nil)
    #expect(FrameIndex(starts: [0.5], duration: 1) == nil)
    #expect(FrameIndex(starts: [0, 0.4, 0.3], duration: 1) == nil)
    #expect(FrameIndex(starts: [0, 1], duration: 1) == nil)
  }

  @Test func aTimeNamesTheFrameOnScreen() {
    #expect([-1, 0.0985, 0.0995, 0.1, 3, 99].map { index.frame(at: Time(seconds: $0)) } == [0, 0, 2, 2, 3, 4])
    #expect(index.keyframes == [0, 3])
    #expect(
      [
        index.keyframe(atOrBefore: 2), index.keyframe(atOrBefore: 4), index.keyframe(after: 0),
        index.keyframe(after: 3),
      ] == [0, 3, 3, nil])
  }

  @Test func rangesAreHalfOpen() throws {
    #expect(try index.selection(from: .time(0.1), to: .time(0.2005)).frames == 2..<3)
    #expect(try index.selection(from: .time(0.1), to: .time(0.202)).frames == 2..<4)
    #expect(try index.selection(from: .frame(1), to: .frame(3)).frames == 1..<3)
    #expect(try index.selection(from: nil, to: .time(99)) == index.everything)
  }

  @Test func typedEdgesMayLieInsideAHeldFrame() throws {
    let selection = try index.selection(from: .time(2), to: .time(3))
    #expect((selection.frames, selection.start, selection.end) == (3..<4, 2, 3))
    #expect(try index.selection(from: .time(0.1995), to: nil).start == 0.2)
  }

  @Test func emptyRangesAreErrors() {
    #expect(throws: SelectionError.startPastEndOfClip) { try index.selection(from: .time(5.1), to: nil) }
    #expect(throws: SelectionError.startPastEndOfClip) { try index.selection(from: .frame(5), to: nil) }
    #expect(throws: SelectionError.endNotAfterStart) { try index.selection(from: .time(3), to: .time(2)) }
    #expect(throws: SelectionError.endNotAfterStart) { try index.selection(from: .time(3), to: .time(3)) }
    #expect(throws: SelectionError.endNotAfterStart) { try index.selection(from: .frame(2), to: .frame(2)) }
  }
}
