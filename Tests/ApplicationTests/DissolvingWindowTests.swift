import EditModel
import Editor
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Application

@Suite(.serialized) struct DissolvingWindowTests {
  /// The lightness of the twelve bars, in fifths. The bars that the two sides share are black or white.
  private func bars(in rig: Rig) -> [Int] {
    let video = rig.editor.trim.layout.video
    guard video != .zero, rig.shell.shown.size == rig.editor.context.size else { return [] }
    return (0..<12).map { bar in
      let level = rig.shell.shown.row(Int(video.midY))[Int(video.x + (Double(bar) + 0.5) / 12 * video.width)] & 255
      return Int((Double(level) / 51).rounded())
    }
  }

  /// `share` is the second frame's, in fifths.
  private func mix(_ first: Int?, _ second: Int, share: Int) -> [Int] {
    (0..<12).reversed().map { ((first ?? 0) >> $0 & 1) * (5 - share) + (second >> $0 & 1) * share }
  }

  @Test func eitherSideShowsTheMixedPictureWithItsBoxesAndPlayingCrossesOver() throws {
    let rig = try Rig(TestSupport.Clip.plain.path()) { options in
      options.editor.typed.ranges = [0..<50, 70..<120].map {
        SpanSketch(start: .frame($0.lowerBound), end: .frame($0.upperBound))
      }
      options.editor.typed.crossfade = Time(seconds: 1)
      let whole = PixelRect(x: 0, y: 0, size: PixelSize(width: 192, height: 108))
      options.editor.typed.effects = [
        EffectSketch(.hide(whole), during: SpanSketch(start: .frame(40), end: .frame(50)))
      ]
    }
    try rig.run(until: "it is indexed") { rig.shownFrame == 0 && rig.editor.trim.clip?.indexing == nil }
    for (frame, wanted) in [(31, mix(31, 81, share: 2)), (87, mix(37, 87, share: 3)), (93, mix(nil, 93, share: 4))] {
      rig.send(.seek(.frame(frame)))
      try rig.run(until: "frame \(frame) is mixed") { bars(in: rig) == wanted }
    }
    rig.send(.seek(.frame(25)))
    try rig.run(until: "it is there") {
      rig.editor.trim.clip?.timeline.frame == 25 && !rig.application.session.isAwaitingPicture
    }
    rig.send(.play(rate: nil))
    try rig.run(until: "it plays") { rig.editor.trim.player.transport.run != nil }
    #expect(rig.editor.trim.player.transport.run?.path.origin == rig.editor.trim.clip?.timeline.index.start(of: 75))
  }
}
