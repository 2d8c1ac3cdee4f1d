import EditModel
import TestSupport
import Testing
import TimelineModel

/// Ten frames a second, for ten seconds.
private func makeIndex() throws -> FrameIndex { try #require(FrameIndex(frameCount: 100, framesPerSecond: 10)) }

private func composition(_ parts: [(source: Int, frames: Range<Int>)]) throws -> Composition {
  let index = try makeIndex()
  return Composition(parts.map { Segment(source: SourceID($0.source), selection: index.selection(of: $0.frames)) })
}

struct CompositionTests {
  @Test func segmentsOfSeveralSourcesLieEndToEndInTheirOwnOrder() throws {
    let edit = try composition([(1, 50..<60), (0, 60..<80), (1, 0..<5)])
    #expect(edit.sources == [SourceID(1), SourceID(0)])
    #expect(edit.frameCount == 35)
    #expect(edit.stretches.map(\.start.seconds) == [0, 1, 3])
    #expect([0, 9, 10, 29, 30].map(edit.frame(atPosition:)) == [50, 59, 60, 79, 0])
    #expect(edit.stretch(at: Time(seconds: 1))?.source == SourceID(0))
  }

  @Test func onlySegmentsThatTouchInOneSourceMakeOneStretch() throws {
    #expect(try composition([(0, 0..<10), (0, 10..<20)]).stretches.map(\.frames) == [0..<20])
    #expect(try composition([(0, 0..<10), (1, 10..<20)]).stretches.count == 2)
    #expect(try composition([(0, 10..<20), (0, 0..<10)]).stretches.count == 2)
  }

  @Test(arguments: 0..<20) func everyFrameOfRandomSegmentsComesOnceAndOnTime(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    let parts = (0..<12).map { _ in
      let first = Int.random(in: 0..<90, using: &random)
      return (
        source: Int.random(in: 0...2, using: &random), frames: first..<first + .random(in: 1...10, using: &random)
      )
    }
    let edit = try composition(parts)
    let index = try makeIndex()
    #expect((0..<edit.frameCount).map(edit.frame(atPosition:)) == parts.flatMap(\.frames))
    #expect(edit.frameStarts { _ in index } == (0..<edit.frameCount).map { Time(seconds: Double($0) / 10) })
  }

  @Test func timesAndPositionsOfTheResultFindEachOther() throws {
    let index = try makeIndex()
    let edit = Composition([60..<100, 10..<40].map(index.selection(of:)))
    #expect([0, 3.99, 4, 99].map { edit.position(at: Time(seconds: $0), in: index) } == [0, 39, 40, 69])
    #expect([0, 10, 40, 70].map { edit.start(ofPosition: $0, in: index).seconds } == [0, 1, 4, 7])
    #expect([0, 20, 50].map(edit.stretches[1].firstPosition) == [40, 50, 70])
  }
}

struct PlayPathTests {
  private func times(
    _ parts: [(source: Int, frames: Range<Int>)] = [(0, 40..<60)], origin: Double, rate: Double = 1, loops: Bool,
    after seconds: [Double]
  ) throws -> [Double?] {
    let path = PlayPath(
      through: try composition(parts), from: Time(seconds: origin), duration: Time(seconds: 10), rate: rate,
      loops: loops)
    return seconds.map { path.point(after: Time(seconds: $0))?.time.seconds }
  }

  @Test func loopsOnceItIsInsideTheSpan() throws {
    #expect(try times(origin: 3, loops: true, after: [0, 2.5, 3, 5.5]) == [3, 5.5, 4, 4.5])
    #expect(try times(origin: 8, loops: true, after: [1, 2.5]) == [9, 4.5])
    #expect(try times(origin: 5, rate: -2, loops: true, after: [0.25, 0.75]) == [4.5, 5.5])
  }

  @Test func endsAtTheSpansEdge() throws {
    #expect(try times(origin: 5, loops: false, after: [0.5, 1]) == [5.5, nil])
  }

  @Test func followsThePlayingOrderInBothDirections() throws {
    let parts = [(source: 0, frames: 70..<80), (0, 10..<20), (0, 40..<50)]
    #expect(try times(parts, origin: 7.5, loops: false, after: [0.25, 1, 2, 3]) == [7.75, 1.5, 4.5, nil])
    #expect(try times(parts, origin: 1.5, rate: -1, loops: false, after: [0.25, 1, 2]) == [1.25, 7.5, nil])
  }

  @Test func namesTheSourceThatPlays() throws {
    let path = PlayPath(through: try composition([(1, 0..<10), (0, 0..<10)]))
    #expect([0.5, 1.5].map { path.point(after: Time(seconds: $0))?.source } == [SourceID(1), SourceID(0)])
  }
}
