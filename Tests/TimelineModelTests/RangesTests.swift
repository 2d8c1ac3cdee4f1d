import TestSupport
import Testing
import TimelineModel

/// 20 s at 25 fps on a strip of 1000 pixels: 2 pixels a frame.
private let index = FrameIndex(frameCount: 500, framesPerSecond: 25, keyframes: [100, 200])!

private func makeTimeline(_ frames: Range<Int>..., minimum: Time? = nil) -> TrimTimeline {
  var configuration = TimelineConfiguration()
  configuration.minimumLength = minimum
  return TrimTimeline(
    index: index, ranges: frames.map { KeptRange(index.selection(of: $0)) }, configuration: configuration)
}

extension TrimTimeline {
  fileprivate var frames: [Range<Int>] { ranges.map(\.selection.frames) }
}

struct RangesTests {
  @Test func rangesAreSortedAndJoinedAndKeepTheirNames() {
    var timeline = makeTimeline()
    let given = [(300..<400, "b"), (10..<20, "a"), (350..<360, "c"), (390..<420, ""), (420..<430, "d")]
    #expect(timeline.setRanges(given.map { KeptRange(index.selection(of: $0), name: $1) }).contains(.rangesChanged))
    #expect(timeline.frames == [10..<20, 300..<420, 420..<430] && timeline.ranges.map(\.name) == ["a", "b", "d"])
  }

  @Test(arguments: [(300, [100..<200, 300..<350]), (199, [100..<200, 215..<265]), (490, [100..<200, 490..<500])])
  func aRangeIsAddedAtThePlayheadOrInTheNextGap(playhead: Int, frames: [Range<Int>]) {
    var timeline = makeTimeline(100..<200)
    timeline.seek(to: .frame(playhead))
    timeline.addRange()
    #expect(timeline.frames == frames && timeline.activeRange == 1 && timeline.frame == frames[1].lowerBound)
  }

  @Test func withNoGapAddingSplits() {
    var timeline = makeTimeline()
    #expect(timeline.addRange() == [])
    timeline.seek(to: .frame(40))
    timeline.addRange()
    #expect(timeline.frames == [0..<40, 40..<500])
  }

  @Test func editsThatWouldBreakALimitChangeNothing() {
    var timeline = makeTimeline(10..<490, minimum: 1)
    timeline.seek(to: .frame(20))
    #expect(timeline.splitRange() + timeline.invertRanges() + timeline.addRange() == [])
  }

  @Test func aRangeStopsAtItsNeighbours() throws {
    var timeline = makeTimeline(10..<20, 100..<150, 300..<400)
    timeline.activateRange(1)
    timeline.beginDrag(of: .selection, atX: 250)
    timeline.drag(toX: 900)
    #expect(timeline.selection.frames == 250..<300)
    timeline.endDrag()
    try timeline.move(.start, to: .time(0))
    #expect(timeline.frames == [10..<20, 20..<300, 300..<400])
    #expect(throws: SelectionError.startPastEndOfClip) { try timeline.move(.start, to: .time(99)) }
  }

  @Test func markingInAGapExtendsTheActiveRangeOrMakesANewOne() {
    var timeline = makeTimeline(10..<20, 300..<400)
    for (frame, edge) in [(50, SelectionEdge.end), (100, .start), (120, .end), (350, .start)] {
      timeline.seek(to: .frame(frame))
      timeline.mark(edge)
    }
    #expect(timeline.frames == [10..<51, 100..<121, 350..<400])
  }

  @Test(arguments: [(403.0, 200), (406, 203), (603, 301), (999, 500), (996, 498)])
  func handlesSnapLightly(x: Double, end: Int) {
    var timeline = makeTimeline()
    timeline.seek(to: .frame(300))
    timeline.beginDrag(of: .handle(.end), atX: 1000)
    timeline.drag(toX: x + 0.2, snapping: true)
    #expect(timeline.selection.frames == 0..<end)
  }

  @Test func keyframesAreMarkedOnlyWhereTheyCanBeToldApart() {
    #expect(makeTimeline().keyframeMarks(spacing: 5) == [0, 200, 400])
    let dense = FrameIndex(frameCount: 500, framesPerSecond: 25, keyframes: Array(0..<500))!
    #expect(TrimTimeline(index: dense).keyframeMarks(spacing: 5) == [])
  }

  @Test(arguments: 1...12) func randomEditsKeepTheRangesOrderedAndCanAllBeUndone(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    var starts = [Time.zero]
    for _ in 0..<120 {
      starts.append(starts.last! + Time(seconds: [0.04, 0.04, 0.04, 1.3].randomElement(using: &random)!))
    }
    let uneven = try #require(FrameIndex(starts: starts, duration: starts.last! + 0.04, keyframes: [30, 70]))
    var configuration = TimelineConfiguration()
    configuration.minimumLength = seed % 3 == 0 ? 0.5 : nil
    configuration.maximumLength = seed % 4 == 0 ? 9 : nil
    configuration.undoDepth = 1000
    var timeline = TrimTimeline(index: uneven, configuration: configuration)
    let first = timeline.ranges
    let x = { Double.random(in: -50...1050, using: &random) }
    var most = 1
    for step in 0..<400 {
      let here = x()
      let there = x()
      let edge = step % 2 == 0 ? SelectionEdge.start : .end
      timeline.seek(to: .time(timeline.viewport.time(atX: here)))
      switch Int(abs(there) * 100) % 9 {
      case 0, 1: timeline.addRange()
      case 2: timeline.removeRange()
      case 3: timeline.splitRange()
      case 4: timeline.invertRanges()
      case 5: timeline.mark(edge)
      case 6: _ = try? timeline.move(edge, to: .time(timeline.viewport.time(atX: there)))
      default:
        timeline.activateRange(timeline.range(atX: here, y: 30) ?? step)
        timeline.beginDrag(of: step % 3 == 0 ? .selection : .handle(edge), atX: here)
        timeline.drag(toX: there, snapping: true)
        timeline.endDrag()
      }
      let kept = timeline.ranges.map(\.selection)
      most = max(most, kept.count)
      try #require(zip(kept, kept.dropFirst()).allSatisfy { $0.end <= $1.start }, "step \(step)")
      let lengths =
        (configuration.minimumLength ?? 0.002) - .tolerance...(configuration.maximumLength ?? 999) + .tolerance
      try #require(
        kept.allSatisfy { lengths.contains($0.length) && $0.end <= uneven.duration }, "step \(step): \(kept)")
    }
    #expect(most > 2)
    for _ in 0..<400 { timeline.undo() }
    #expect(timeline.ranges == first)
  }
}
