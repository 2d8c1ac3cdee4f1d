import EditModel
import Support
import Testing
import TimelineModel

struct LevelTests {
  private func span(_ start: Double, _ end: Double) -> Range<Time> { Time(seconds: start)..<Time(seconds: end) }

  private func edit(files: Int) -> Edit {
    Edit(sources: (0..<files).map { Edit.Source(FilePath("/\($0).mp4"), duration: Time(seconds: 10)) })
  }

  @Test func clipsAreEvenedOutOnceAndNoiseIsNotRaised() {
    var edit = edit(files: 7)
    edit.effects.spans = [SpanEffect(.gain(-3), during: span(2, 4)), SpanEffect(.gain(9), during: span(0, 10))]
    let figures: [(Double, Double)?] = [(-9, 1), (-46, 20), nil, (-32, 0), (-46, 2), (-65, 20), (-23.4, 9)]
    let levels = figures.map { $0.map(SourceLevel.init) }
    edit.evenOut(levels)
    #expect(edit.sources.map { $0.effects.compactMap(\.kind.gain) } == [[-3, -14], [23], [], [9], [], [], []])
    let once = edit
    edit.evenOut(levels)
    #expect(edit == once && edit.effects.spans.map(\.id) == once.effects.spans.map(\.id))
  }

  @Test(arguments: [0.0...10, 0...0.4, 0.1...0.3, 4...5, 9.5...9.9, 9...10])
  func aSilencedWordStaysSilencedWhereverTheSoundIsMoved(word: ClosedRange<Double>) {
    var edit = edit(files: 2)
    let spoken = span(word.lowerBound, word.upperBound)
    edit.effects.spans = [SpanEffect(.silence, during: spoken)]
    for seconds in [0.25, 2, -0.5, -3, 10, -10, 0] {
      edit.setAudioDelay(Time(seconds: seconds), of: .first)
      let heard = spoken.moved(by: Time(seconds: seconds))
      let left = edit.sources[0].effects.map(\.span).gaps(in: span(0, 10))
      #expect(!left.contains(where: heard.overlaps) && edit.sources[1].effects.isEmpty, "\(seconds)")
      if seconds == 0.25, word == 4...5 { #expect(edit.effects.spans.map(\.span) == [heard]) }
    }
  }

  @Test func aSilenceFromAnotherEditOfTheFileHoldsForItsWords() {
    var (moved, plain) = (edit(files: 1), edit(files: 1))
    moved.setAudioDelay(Time(seconds: 2), of: .first)
    plain.effects.spans = [SpanEffect(.silence, during: span(4, 5))]
    let wanted = [SpanEffect(.silence, during: span(6, 7))]
    #expect(moved.merging(plain, known: edit(files: 1)).edit.effects.spans == wanted)
    #expect(plain.merging(moved, known: edit(files: 1)).edit.effects.spans == wanted)
    #expect(Edit(joining: [moved, plain]).part(of: plain.paths[0]).effects.spans == wanted)
    moved.addRedactions(of: plain.sources[0], toSource: 0)
    #expect(moved.effects.spans == wanted)
  }

  @Test func twoWindowsDoNotAddUpTheirVersionsOfOneGain() {
    func gained(_ decibels: Double, delay: Double = 0) -> Edit {
      var edit = edit(files: 1)
      edit.effects.spans = [SpanEffect(.gain(decibels), during: span(2, 6))]
      edit.setAudioDelay(Time(seconds: delay), of: .first)
      return edit
    }
    for (own, other, wanted) in [
      (gained(3), gained(9), gained(9)), (gained(6), gained(9), gained(6)), (gained(6), gained(3), gained(6)),
      (gained(3), gained(3, delay: 1), gained(3, delay: 1)), (gained(3, delay: 1), gained(9), gained(9, delay: 1)),
    ] {
      #expect(own.merging(other, known: gained(3)).edit.effects.spans == wanted.effects.spans)
    }
  }

  @Test func aSilencedSubtitleStaysOutWhenTheSoundIsMoved() throws {
    var edit = edit(files: 1)
    let join = Join(try #require(FrameIndex(frameCount: 100, framesPerSecond: 10)))
    edit.effects.spans = [SpanEffect(.silence, during: span(4, 5))]
    edit.setAudioDelay(Time(seconds: 2), of: .first)
    func kept(forTracks: Bool = false) -> [Bool] {
      let filter = SubtitleFilter(Composition(edit, in: join), forTracks: forTracks)
      return [span(4, 5), span(5, 6), span(6, 7)].map { filter.keeps($0, of: .first) }
    }
    #expect(kept() == [false, true, false])
    edit.captions = SpeechOptions()
    #expect(kept() == [true, true, false] && kept(forTracks: true) == [false, true, false])
  }

  @Test func musicLoopsWithoutItsSilentEnds() {
    let duration = Time(seconds: 6)
    let outline = MusicOutline(
      duration: duration, loop: span(1, 5), loudness: -10, waveform: Waveform(duration: duration))
    let music = Music(FilePath("/a.mp3"), start: Time(seconds: 0.5), level: 2)
    #expect(outline.laps(of: music, filling: Time(seconds: 10)) == [span(0.5, 5), span(1, 5), span(1, 2.5)])
    #expect(outline.time(at: Time(seconds: 9), of: music) == Time(seconds: 1.5) && outline.gain(of: music) == -10)
  }
}
