import TestSupport
import Testing
import TimelineModel

private let index = FrameIndex(frameCount: 600, framesPerSecond: 30)!

private func timeline(playing ranges: Range<Int>...) -> TrimTimeline {
  TrimTimeline(
    index: index, playing: ranges.map { KeptRange(index.selection(of: $0)) }, configuration: .init())
}

extension TrimTimeline {
  fileprivate var played: [Range<Int>] { rangesInPlayingOrder.map(\.selection.frames) }
}

@Suite struct OrderTests {
  @Test func theHalvesOfARangePlayWhereItDid() {
    var timeline = timeline(playing: 300..<400, 0..<100)
    timeline.seek(to: .frame(350))
    timeline.splitRange()
    timeline.cutOut(20..<30)
    #expect(timeline.played == [300..<350, 350..<400, 0..<20, 30..<100])
    timeline.seek(to: .frame(150))
    timeline.addRange()
    #expect(timeline.played.last?.lowerBound == 150)
  }

  @Test func thePublicSetterSortsAsItAlwaysHas() {
    var timeline = timeline(playing: 300..<400, 0..<100)
    timeline.setRanges([200..<250, 10..<20, 200..<250].map { KeptRange(index.selection(of: $0)) })
    #expect(timeline.played == [10..<20, 200..<250])
  }

  @Test(arguments: 0..<20) func everyRangeAlwaysPlaysAndAllIsUndone(seed: Int) {
    var random = SeededGenerator(seed: seed)
    var timeline = timeline(playing: 300..<400, 0..<100, 450..<500)
    let first = timeline
    for step in 0..<60 {
      let occurrence = Int.random(in: 0..<timeline.playingOrder.count, using: &random)
      let frame = Int.random(in: 0..<590, using: &random)
      timeline.seek(to: .frame(frame))
      switch Int.random(in: 0..<10, using: &random) {
      case 0: timeline.moveOccurrence(occurrence, to: frame % 7)
      case 1: timeline.repeatOccurrence(occurrence)
      case 2: timeline.removeOccurrence(occurrence)
      case 3: timeline.splitRange()
      case 4: timeline.addRange()
      case 5: timeline.cutOut(frame..<frame + 9)
      case 6: timeline.select(index.selection(of: frame..<frame + 60))
      case 7: timeline.mark(.end)
      case 8: timeline.invertRanges()
      default: timeline.renameRange(0, to: "\(step)")
      }
      #expect(Set(timeline.playingOrder) == Set(timeline.ranges.indices))
    }
    for _ in 0..<60 { timeline.undo() }
    #expect(timeline.hasSameRanges(as: first))
  }
}
