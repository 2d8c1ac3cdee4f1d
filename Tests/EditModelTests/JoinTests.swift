import EditModel
import Support
import TestSupport
import Testing
import TimelineModel

private func seconds(_ span: Range<Double>) -> Range<Time> {
  Time(seconds: span.lowerBound)..<Time(seconds: span.upperBound)
}

/// 20 s at 30 fps, then 4 s at 25 fps.
private func twoFiles() throws -> Join {
  let first = try #require(FrameIndex(frameCount: 600, framesPerSecond: 30, keyframes: [300]))
  let second = try #require(FrameIndex(frameCount: 100, framesPerSecond: 25, keyframes: [50]))
  return try #require(Join([first, second]))
}

@Suite struct JoinTests {
  @Test func filesLieEndToEndOnOneClock() throws {
    let join = try twoFiles()
    #expect(join.index.duration == Time(seconds: 24))
    #expect(join.index.frame(at: Time(seconds: 22)) == 650)
    #expect(join.index.keyframes == [0, 300, 600, 650])
    #expect(join.part(at: Time(seconds: 20)).source == SourceID(1))
    #expect(join.part(ofFrame: 599).source == .first)
  }

  @Test func aRangeAcrossABoundaryIsOneRangeOfTwoSegments() throws {
    let join = try twoFiles()
    let range = try join.selection(SpanSketch(start: Position("19"), end: Position("21")), of: Edit(sources: []))
    let composition = Composition([KeptRange(range, name: "both")], in: join)
    #expect(composition.segments.map(\.selection.frames) == [570..<600, 0..<25])
    #expect(composition.segments.map(\.span) == [seconds(19..<20), seconds(0..<1)])
    #expect(composition.ranges.count == 1)
    #expect(
      try join.selection(SpanSketch(source: SourceID(1), start: Position("1")), of: Edit(sources: [])).frames
        == 625..<700)
  }

  @Test func speedSkipsOrRepeatsFramesAndKeepsTheRate() throws {
    let join = try twoFiles()
    var effects = EditEffects()
    effects.spans = [SpanEffect(.speed(4), during: seconds(4..<12)), SpanEffect(.speed(0.5), during: seconds(11..<13))]
    let composition = Composition([KeptRange(join.index.selection(of: 0..<600))], effects: effects, in: join)
    #expect(composition.stretches.map(\.positions.count) == [120, 53, 120, 210])
    #expect((173..<177).map(composition.frame(atPosition:)) == [330, 330, 331, 331])
    let starts = composition.frameStarts { join[$0].index }
    #expect(zip(starts, starts.dropFirst()).allSatisfy { abs(($1 - $0).seconds - 1.0 / 30) < 1e-6 })
    let path = PlayPath(
      through: composition, from: Time(seconds: 11), duration: join.index.duration, rate: 1, loops: false)
    #expect(abs(try #require(path.point(after: Time(seconds: 1))).time.seconds - 11.5) < 1e-6)
  }

  @Test func fadesTouchOnlyTheirOwnFramesAndEndInBlack() throws {
    let join = try twoFiles()
    var effects = EditEffects()
    effects.fadeIn = Time(seconds: 1)
    effects.fadeOut = Time(seconds: 1)
    let composition = Composition([KeptRange(join.index.selection(of: 0..<300))], effects: effects, in: join)
    let levels = (0..<300).map { composition.level(during: join.index.start(of: $0)..<join.index.start(of: $0 + 1)) }
    #expect(levels.indices.filter { levels[$0] == 1 } == Array(30..<270))
    #expect([levels[0], levels[15], levels[299]] == [0, 0.5, 0])
  }

  @Test func aBoxCoversAtLeastItsShareOfAnyPicture() {
    let box = RedactionBox(
      PixelRect(x: 101, y: 51, size: PixelSize(width: 200, height: 100)), in: PixelSize(width: 1920, height: 1080))
    #expect(box.area(in: box.picture) == box.area)
    #expect(box.area(in: PixelSize(width: 960, height: 540)).description == "101x51+50+25")
  }

  @Test func anEditFollowsItsSourcesWhenTheirLengthsChange() {
    func sources(_ lengths: Double...) -> [Edit.Source] {
      lengths.map { Edit.Source(FilePath("a.mp4"), duration: Time(seconds: $0)) }
    }
    var edit = Edit(
      sources: sources(20, 4), ranges: [seconds(21..<22), seconds(15..<16), seconds(5..<20)].map { Edit.NamedSpan($0) })
    edit.effects.spans = [SpanEffect(.silence, during: seconds(20..<24))]
    let refitted = edit.refitted(to: sources(10, 6).map(\.duration))
    #expect(refitted.ranges.map(\.span) == [seconds(11..<12), seconds(5..<10)])
    #expect(refitted.effects.spans.map(\.span) == [seconds(10..<16)])
  }
}
