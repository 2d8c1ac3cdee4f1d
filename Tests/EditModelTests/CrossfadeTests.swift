import EditModel
import Support
import TestSupport
import Testing
import TimelineModel

/// Files of ten seconds, with ten frames in each.
private struct Reel {
  let join: Join
  var edit: Edit

  init(_ names: [String] = ["a.mp4"], keeping ranges: [Range<Int>] = []) throws {
    let index = try #require(FrameIndex(frameCount: 100, framesPerSecond: 10))
    join = try #require(Join(names.map { _ in index }))
    edit = Edit(sources: names.map { Edit.Source(FilePath($0), duration: index.duration) })
    edit.keep(ranges.map { KeptRange(join.index.selection(of: $0)) }, in: join.index)
  }

  var composition: Composition { Composition(edit, in: join) }
  var overlaps: [Double] { composition.crossfades.map(\.resultSpan.length.seconds) }

  mutating func crossfade(_ seconds: Double) { edit.setCrossfades(Time(seconds: seconds), in: join) }
}

struct CrossfadeTests {
  @Test func eachJoinShortensTheResultAndTheIncomingRangeLeads() throws {
    var reel = try Reel(keeping: [60..<90, 10..<40, 40..<60])
    reel.crossfade(1)
    let composition = reel.composition
    #expect(composition.length.seconds == 6 && composition.stretches.map(\.frames) == [60..<80, 10..<30, 40..<60])
    #expect(composition.crossfades.map(\.tail.stretches[0].frames) == [80..<90, 30..<40])
    #expect(
      composition.rangeStarts.map(\.seconds) == [0, 2, 4] && composition.rangeLengths.map(\.seconds) == [3, 3, 2])
    #expect(composition.keptStretches.map(\.frames) == [60..<90, 10..<40, 40..<60])
    // A range that is exported alone is whole.
    #expect(composition.ranges.map { Composition($0).frameCount } == [30, 30, 20])
    let markers = [SourceID.first: [1.2, 8.5].map { Marker(at: Time(seconds: $0)) }]
    #expect(composition.placing(markers).map(\.time.seconds) == [2.2, 2.5])
    let excerpt = composition.excerpt(Time(seconds: 1.5)..<Time(seconds: 2.5)) { _ in reel.join.index }
    #expect(excerpt.length.seconds == 1.5 && excerpt.crossfades.map(\.resultSpan.lowerBound.seconds) == [0.5])
  }

  @Test func theBoundariesOfFilesAreJoinsUnlessARecordingGoesOn() throws {
    var reel = try Reel(["beach.mp4", "hill.mp4", "town.mp4"])
    reel.edit.setCrossfade(Time(seconds: 2), atEditPoint: 1, in: reel.join)
    #expect(reel.edit.ranges.count == 2 && reel.overlaps == [2])
    #expect(reel.edit.editPoints(in: reel.join).map(\.longestCrossfade.seconds) == [8, 10])
    reel.crossfade(0.5)
    #expect(reel.overlaps == [0.5, 0.5] && reel.edit.longestCrossfades(in: reel.join)?.seconds == 5)
    reel.crossfade(0)
    #expect(reel.overlaps == [] && reel.composition.length.seconds == 30)

    var ride = try Reel(["GX010345.MP4", "GX020345.MP4"], keeping: [0..<20, 80..<120])
    ride.crossfade(1)
    #expect(ride.overlaps == [1] && ride.edit.ranges.count == 2)
  }

  @Test func oneThatIsTooLongIsRefusedWhenTypedAndShortenedWhenARangeShrinks() throws {
    var reel = try Reel(keeping: [0..<30, 40..<60, 70..<100])
    var sketch = EditSketch()
    sketch.crossfade = Time(seconds: 1.1)
    #expect(throws: UsageError.self) { try sketch.applyCrossfade(to: &reel.edit, in: reel.join) }
    reel.crossfade(1)
    reel.edit.ranges[1] = reel.edit.ranges[1].lasting(Time(seconds: 4)..<Time(seconds: 5))
    #expect(reel.overlaps == [0.5, 0.5] && reel.composition.length.seconds == 6)
  }

  @Test func bothSidesFindEachOther() throws {
    var reel = try Reel(keeping: [10..<40, 60..<90])
    reel.crossfade(1)
    let (composition, index) = (reel.composition, reel.join.index)
    func counterpart(_ frame: Int) -> Counterpart? {
      composition.resultSpan(ofFrame: frame, during: index.selection(of: frame..<frame + 1).span, from: .zero)
        .flatMap { composition.counterpart(ofFrame: frame, during: $0, in: index) }
    }
    #expect([29, 30, 39, 45, 60, 69, 70].map { counterpart($0)?.frame } == [nil, 60, 69, nil, 30, 39, nil])
    #expect([30, 39, 60].map { counterpart($0).map { ($0.share * 100).rounded() } } == [5, 95, 95])
  }

  @Test(arguments: 0..<40) func noFrameIsLostOrCutAwayAndNoTwoCrossfadesMeet(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    let ranges = (0..<6).map { _ in
      let first = Int.random(in: 0..<170, using: &random)
      return first..<first + .random(in: 1...30, using: &random)
    }
    var reel = try Reel(["a.mp4", "b.mp4"], keeping: ranges)
    for number in ranges.indices {
      reel.edit.ranges[number].crossfade = Time(seconds: .random(in: 0...2, using: &random))
    }
    if seed % 2 == 1 {
      let speed = Double.random(in: 0.25...4, using: &random)
      reel.edit.effects.setSpeed(speed, during: Time(seconds: 3)..<Time(seconds: 14))
    }
    let composition = reel.composition
    let kept = composition.keptStretches.flatMap { stretch in stretch.frames.map { $0 + 100 * stretch.source.number } }
    #expect(Set(kept) == Set(ranges.joined()))
    let spans = composition.crossfades.map(\.resultSpan)
    #expect(zip(spans, spans.dropFirst()).allSatisfy { $0.upperBound <= $1.lowerBound })
    #expect(spans.allSatisfy { !$0.isEmpty && $0.upperBound <= composition.length })
    guard seed % 2 == 0 else { return }
    // At one speed and one rate, every frame shows exactly once on one side or the other.
    let starts = composition.frameStarts { reel.join[$0].index } + [composition.length]
    let outgoing = zip(starts, starts.dropFirst()).compactMap { start, end in
      composition.dissolve(during: start..<end) { reel.join[$0].index }.map { $0.frame + 100 * $0.source.number }
    }
    let leading = composition.stretches.flatMap { stretch in stretch.frames.map { $0 + 100 * stretch.source.number } }
    #expect((leading + outgoing).sorted() == ranges.joined().sorted())
  }
}
