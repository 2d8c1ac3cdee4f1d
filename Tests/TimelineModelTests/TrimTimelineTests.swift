import TestSupport
import Testing
import TimelineModel

/// 20 s at 25 fps on a strip of 1000 pixels: 50 pixels a second, 2 a frame.
private func makeTimeline(minimum: Time? = nil, maximum: Time? = nil, frames: Range<Int>? = nil) -> TrimTimeline {
  let index = FrameIndex(frameCount: 500, framesPerSecond: 25, keyframes: [100, 200])!
  var configuration = TimelineConfiguration()
  configuration.minimumLength = minimum
  configuration.maximumLength = maximum
  configuration.tileWidth = 100
  return TrimTimeline(
    index: index, ranges: frames.map { [KeptRange(index.selection(of: $0))] } ?? [], configuration: configuration)
}

struct TrimTimelineTests {
  @Test func aPressTakesHandlesThenRailsThenThePlayhead() {
    let timeline = makeTimeline(frames: 100..<300)
    let parts = [(194.0, 30.0), (203, 30), (606, 30), (400, 1), (400, 63), (400, 30), (100, 1), (400, 90), (-20, 30)]
      .map { timeline.part(atX: $0, y: $1) }
    #expect(
      parts == [
        .handle(.start), .handle(.start), .handle(.end), .selection, .selection, .playhead, .playhead, nil, nil,
      ])
  }

  @Test func aHandleDragReportsEachChangeAndShowsItsEdge() {
    var timeline = makeTimeline()
    #expect(timeline.beginDrag(of: .handle(.end), atX: 1006) == [.timeChanged(19.96, frame: 499)])
    #expect(timeline.drag(toX: 506.6) == [.selectionChanged(start: 0, end: 10), .timeChanged(9.96, frame: 249)])
    #expect(timeline.reach == 0...20)
    #expect(timeline.drag(toX: 506.4) == [])
    #expect(timeline.endDrag() == [.dragEnded])
    #expect(timeline.reach == nil)
  }

  @Test func handlesStopOneFrameApart() {
    var timeline = makeTimeline(frames: 100..<300)
    timeline.beginDrag(of: .handle(.start), atX: 195)
    timeline.drag(toX: 900)
    #expect(timeline.selection.frames == 299..<300)
  }

  @Test func cancellingADragPutsEverythingBack() {
    var timeline = makeTimeline(frames: 100..<300)
    timeline.seek(to: .frame(150))
    timeline.beginDrag(of: .selection, atX: 400)
    timeline.drag(toX: 500)
    #expect(timeline.selection.frames == 150..<350)
    timeline.drag(toX: 990)
    #expect(timeline.selection.frames == 300..<500)
    timeline.cancelDrag()
    #expect((timeline.selection.frames, timeline.frame) == (100..<300, 150))
    #expect(timeline.undo() == [])
  }

  @Test func limitsBindDragsAndShrinkToTheClip() {
    var timeline = makeTimeline(minimum: 2, maximum: 5)
    #expect(timeline.selection.length == 5)
    #expect(timeline.viewport.span == 5.75)
    timeline.beginDrag(of: .handle(.end), atX: timeline.viewport.x(of: 5))
    timeline.drag(toX: 0)
    #expect(timeline.selection.length == 2)
    #expect(timeline.reach == 0...5)
    timeline.drag(toX: 1020)
    #expect(timeline.selection.length == 5)
    #expect(!timeline.isEdgeScrolling)
    #expect(makeTimeline(minimum: 60, maximum: 90, frames: 3..<9).selection.frames == 0..<500)
  }

  @Test func withAMaximumScrollingSlidesTheStripUnderTheHandles() {
    var timeline = makeTimeline(maximum: 4, frames: 200..<300)
    let x = timeline.viewport.x(of: timeline.selection.start)
    for _ in 0..<100 { timeline.scroll(byPixels: 1) }
    #expect(timeline.selection.frames == 211..<311 || timeline.selection.frames == 212..<312)
    #expect(abs(timeline.viewport.x(of: timeline.selection.start) - x) < 5)
    timeline.scroll(byPixels: 1e6)
    #expect(timeline.selection.frames == 400..<500)
    timeline.undo()
    #expect(timeline.selection.frames == 200..<300)
  }

  @Test func aCarriedSelectionKeepsBothHandlesInView() {
    var timeline = makeTimeline(maximum: 4)
    for _ in 0..<100 {
      timeline.scroll(byPixels: 48)
      #expect(timeline.extent(ofHandle: .start) != nil && timeline.extent(ofHandle: .end) != nil)
    }
  }

  @Test func marksPushTheOtherEdgeAndCanBeUndone() {
    var timeline = makeTimeline(frames: 100..<300)
    timeline.seek(to: .frame(150))
    timeline.mark(.end)
    #expect(timeline.selection.frames == 100..<151)
    timeline.seek(to: .frame(400))
    timeline.mark(.start)
    #expect(timeline.selection.frames == 400..<500)
    timeline.undo()
    timeline.undo()
    #expect(timeline.selection.frames == 100..<300)
    #expect(timeline.redo() == [.selectionChanged(start: 4, end: 6.04)])

    var limited = makeTimeline(minimum: 2, maximum: 4)
    limited.seek(to: .frame(490))
    limited.mark(.start)
    #expect(limited.selection.frames == 450..<500)
  }

  @Test func zoomKeepsThePointersTimeAndStopsAtSingleFrames() {
    var timeline = makeTimeline()
    for _ in 0..<40 { timeline.zoom(by: 1.25, aboutX: 300) }
    #expect(abs(timeline.viewport.time(atX: 300).seconds - 6) < 1e-6)
    #expect(timeline.tiles().map(\.frame) == Array(147...157))
    timeline.zoomToFit()
    #expect(timeline.tiles().map(\.frame) == [0, 75, 100, 175, 200, 275, 325, 375, 425, 475])
  }

  @Test func aDragBeyondTheEdgeScrollsUntilTheClipEnds() {
    var timeline = makeTimeline(frames: 0..<50)
    timeline.zoom(by: 4, aboutX: 0)
    timeline.beginDrag(of: .handle(.end), atX: 400)
    timeline.drag(toX: 1010)
    #expect(timeline.selection.end == 5)
    timeline.advanceEdgeScroll(by: 0.5)
    #expect(timeline.selection.end == 6)
    for _ in 0..<100 { timeline.advanceEdgeScroll(by: 0.5) }
    #expect(timeline.selection.frames == 0..<500)
    #expect(!timeline.isEdgeScrolling)
  }

  @Test func aRefinedIndexKeepsTheUsersPlace() throws {
    var timeline = makeTimeline(frames: 100..<500)
    timeline.seek(to: .time(8))
    timeline.refine(try #require(FrameIndex(frameCount: 630, framesPerSecond: 30)))
    #expect((timeline.selection.frames, timeline.frame) == (120..<630, 240))
  }

  @Test(arguments: 0..<60)
  func randomInputNeverBreaksTheRules(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    var starts: [Time] = [0]
    let steps: [Time] = seed % 2 == 0 ? [Time(seconds: 1001.0 / 30_000)] : [0, 0.005, 0.033, 0.033, 0.033, 1.5]
    for _ in 0..<Int.random(in: 0..<300, using: &random) {
      starts.append(starts.last! + steps.randomElement(using: &random)!)
    }
    let index = try #require(FrameIndex(starts: starts, duration: starts.last! + 0.04))
    var configuration = TimelineConfiguration()
    if seed % 3 > 0 { configuration.minimumLength = Time(seconds: .random(in: 0...2, using: &random)) }
    if seed % 3 > 1 {
      configuration.maximumLength = configuration.minimumLength! + Time(seconds: .random(in: 0...3, using: &random))
    }
    var timeline = TrimTimeline(index: index, configuration: configuration)
    let parts: [TimelinePart] = [.handle(.start), .handle(.end), .selection, .playhead, .strip]

    for _ in 0..<600 {
      let x = Double.random(in: -200...1200, using: &random)
      let before = timeline.selection
      var changes: [TimelineChange] = []
      switch Int.random(in: 0..<14, using: &random) {
      case 0, 1: changes = timeline.beginDrag(of: parts.randomElement(using: &random)!, atX: x)
      case 2...4: changes = timeline.drag(toX: x)
      case 5: changes = timeline.endDrag()
      case 6: changes = timeline.cancelDrag()
      case 7: changes = timeline.scroll(byPixels: x - 500)
      case 8: timeline.zoom(by: .random(in: 0.3...3, using: &random), aboutX: x)
      case 9: changes = timeline.mark(x < 500 ? .start : .end)
      case 10: changes = x < 700 ? timeline.undo() : timeline.redo()
      case 11: changes = timeline.advanceEdgeScroll(by: 0.1)
      default: changes = timeline.seek(to: .time(index.duration * (x / 1000)))
      }
      let selection = timeline.selection
      let slack = Time.tolerance * 2
      try #require(!selection.frames.isEmpty && selection.frames.upperBound <= index.frameCount)
      try #require(selection.start >= index.start(of: selection.frames.lowerBound))
      try #require(selection.end <= index.start(of: selection.frames.upperBound) && selection.start <= selection.end)
      try #require(selection.length + slack >= min(configuration.minimumLength ?? 0, index.duration))
      try #require(selection.length - slack <= configuration.maximumLength ?? index.duration)
      try #require(timeline.viewport.start >= 0 && timeline.viewport.end <= index.duration)
      try #require(
        changes.contains(.selectionChanged(start: selection.start, end: selection.end)) == (selection != before))
      if configuration.minimumLength == nil {
        try #require(selection == index.selection(of: selection.frames))
      }
    }
  }
}
