import AudioRendering
import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Playback

/// What would go to the sound server. Each clip is a tone of one second.
struct PlayedAudioTests {
  private static func tone(_ hertz: Int, rate: Int, channels: Int) -> Clip {
    Clip(
      "tone.mov",
      "-f lavfi -i color=s=32x18:r=30:d=1 -f lavfi -i sine=\(hertz):r=\(rate):d=1,volume=4 -ac \(channels) "
        + "-c:v mjpeg -c:a pcm_s16le")
  }
  private static let low = tone(400, rate: 48_000, channels: 2)
  private static let high = tone(1000, rate: 22_050, channels: 1)

  private func span(_ start: Double, _ end: Double) -> Range<Time> { Time(seconds: start)..<Time(seconds: end) }

  private func composition(_ spans: [Range<Time>], _ effects: EditEffects, of footage: Footage) throws -> Composition {
    let index = footage.join.index
    let ranges = try spans.map { KeptRange(try #require(index.selection(during: $0))) }
    return Composition(ranges, effects: effects, in: Join(index))
  }

  /// The left channel, up to its last sound.
  private func heard(
    _ footage: Footage, _ spans: [Range<Time>], _ effects: EditEffects = EditEffects(), rate: Double = 1
  )
    throws -> [Float]
  {
    let origin = rate > 0 ? spans[0].lowerBound : spans[spans.count - 1].upperBound
    let path = PlayPath(
      through: try composition(spans, effects, of: footage), from: origin, duration: footage.join.index.duration,
      rate: rate, loops: false)
    let source = PlayedAudio(FootageAudio(footage, track: 0), path: path)
    var samples: [Float] = []
    while path.point(after: AudioOutput.length(ofFrames: samples.count / 2)) != nil {
      samples += try source.next(levelling: nil)
    }
    samples += try source.next(levelling: nil)
    return stride(from: 0, through: samples.lastIndex { $0 != 0 } ?? 0, by: 2).map { samples[$0] }
  }

  @Test func unlikeFilesFollowEachOtherWithoutAGap() throws {
    let footage = try Footage(joining: [Self.low, Self.high, JoinedPictureTests.unlike, nil, Self.low])
    let samples = try heard(footage, [span(0, 5)])
    #expect(samples.count == 5 * 48_000)
    #expect([0, 1, 2, 3, 4].map { samples.pitch(from: $0 + 0.1, to: $0 + 0.9) } == [400, 1000, 0, 0, 400])
    #expect(stride(from: 0.9, to: 1.1, by: 0.002).allSatisfy { samples.peak(from: $0, to: $0 + 0.002) > 0.2 })
    #expect(samples[(4 * 48_000)...] == samples[..<48_000])
    #expect(try heard(footage, [span(0, 5)], rate: -1)[..<48_000].elementsEqual(samples[(4 * 48_000)...].reversed()))
  }

  @Test func thePartsOfOneRecordingPlayWithoutAHole() throws {
    let folder = try ScratchFolder()
    let inputs =
      "-f lavfi -i testsrc2=s=64x36:r=10:d=2 -f lavfi -i sine=400:r=48000:d=2,volume=4 -c:v libx264 -g 10 -c:a aac -ac 2"
    try run(
      "ffmpeg -v error \(inputs) -f segment -segment_times 1".components(separatedBy: " ") + [folder.file("%d.ts")])
    let files = try (0...1).map { try IndexedFile(opening: SourceFile(FilePath(folder.file("\($0).ts"))), cache: nil) }
    let samples = try heard(Footage(files, in: try #require(Join(files.map(\.index.frames)))), [span(0, 2)])
    #expect(stride(from: 0.5, to: 1.5, by: 0.004).allSatisfy { samples.peak(from: $0, to: $0 + 0.004) > 0.3 })
  }

  @Test func rangesPlayInTheirOwnOrder() throws {
    let samples = try heard(Footage(joining: [Self.low, Self.high]), [span(1.5, 2), span(0.5, 1.5)])
    #expect(samples.count == 72_000)
    #expect([0, 0.5, 1].map { samples.pitch(from: $0, to: $0 + 0.5) } == [1000, 400, 1000])
  }

  @Test(arguments: [(0.25, 1.0), (2, 1), (16, 0.25), (5, 1), (0.25, 0.5)])
  func speedKeepsThePitchAndWhatFollowsInStep(speed: Double, rate: Double) throws {
    let footage = try Footage(joining: [Self.low, Self.low, Self.high])
    var effects = EditEffects()
    effects.spans = [SpanEffect(.speed(speed), during: span(0, 2))]
    let samples = try heard(footage, [span(0, 3)], effects, rate: rate)
    let turn = (try composition([span(0, 2)], effects, of: footage).length.seconds) / rate
    #expect(abs(Double(samples.count) - (turn + 1 / rate) * 48_000) <= 2)
    #expect(samples.pitch(from: 0.05, to: turn * 0.7) == 400)
    #expect(samples.pitch(from: turn, to: turn + 0.2) == 1000)
  }

  @Test func fadesAndSilencesAreHeard() throws {
    var effects = EditEffects()
    effects.fadeIn = Time(seconds: 0.4)
    effects.fadeOut = Time(seconds: 0.4)
    effects.spans = [SpanEffect(.silence, during: span(0.9, 1.2))]
    let footage = try Footage(joining: [Self.low, Self.low])
    let samples = try heard(footage, [span(0, 2)], effects)
    let full = samples.peak(from: 0.5, to: 0.6)
    for (time, level) in [(0, 0), (0.2, 0.5), (0.88, 1), (1.21, 1), (1.9, 0.25), (1.997, 0)] as [(Double, Float)] {
      #expect(abs(samples.peak(from: time, to: time + 0.003) / full - level) < 0.02, "at \(time) s")
    }
    #expect(samples.peak(from: 0.9, to: 1.2) == 0)
    #expect(try heard(footage, [span(0, 2)], effects, rate: -1).peak(from: 0.8, to: 1.1) == 0)
  }

  @Test func aLoopGoesOnInStepAfterTimeIsLost() throws {
    let footage = try Footage(joining: [Self.low, Self.high])
    let path = PlayPath(
      through: try composition([span(0.5, 1.5)], EditEffects(), of: footage), from: Time(seconds: 0.5),
      duration: footage.join.index.duration, rate: 1, loops: true)
    let source = PlayedAudio(FootageAudio(footage, track: 0), path: path)
    _ = try source.next(levelling: nil)
    try source.skip(Time(seconds: 0.28))
    let stereo = try (0..<60).flatMap { _ in try source.next(levelling: nil) }
    let samples = stride(from: 0, to: stereo.count, by: 2).map { stereo[$0] }
    #expect([(0, 0.2), (0.2, 0.7), (0.7, 1.2)].map(samples.pitch) == [400, 1000, 400])
  }

  @Test func theResultIsHeardAtItsLoudnessOnceThatIsFound() throws {
    var effects = EditEffects()
    effects.loudness = -30
    let footage = try Footage(joining: [Self.low, Self.high])
    let result = try composition([span(0.5, 2)], effects, of: footage)
    let levelling = try #require(try LevelledAudio(result, track: 0)?.levelling(in: footage, until: Cancellation()))

    // The gain comes and goes in the middle of a run, which must lose no sample.
    let source = PlayedAudio(FootageAudio(footage, track: 0), path: PlayPath(through: result))
    var samples: [Float] = []
    while samples.count < 2 * 73_000 {
      samples += try source.next(levelling: (9600..<96_000).contains(samples.count) ? levelling : nil)
    }
    #expect(samples.lastIndex { $0 != 0 } == 2 * 72_000 - 1)
    // A stereo sine near 1 kHz has about as many LUFS as its peak has dB.
    #expect(abs(20 * log10(samples[50_000..<90_000].map(abs).max()!) + 30) < 1)
    #expect(samples[100_000...].map(abs).max()! > 0.3)
  }

  @Test func musicAndCrossfadesSoundTheSameWhereverPlayStartsAndInEachLap() throws {
    let tune = FilePath(try Clip("tune.wav", "-f lavfi -i sine=2000:d=0.7:r=48000").path())
    let music = try MusicFile(opening: tune, cancellation: Cancellation())
    let footage = try Footage(joining: [Self.low, Self.high])
    let join = Join(footage.join.index)
    var edit = Edit(sources: [Edit.Source(FilePath("/joined"), duration: join.index.duration)])
    edit.ranges = [Edit.NamedSpan(span(0, 1)), Edit.NamedSpan(span(1, 2), crossfade: Time(seconds: 0.4))]
    edit.music = Music(tune)
    func path(from origin: Double, rate: Double = 1) -> PlayPath {
      PlayPath(
        through: Composition(edit, in: join), from: Time(seconds: origin), duration: join.index.duration, rate: rate,
        loops: true)
    }
    func heard(_ source: PlayedAudio, blocks: Int, along changed: PlayPath? = nil) throws -> [Float] {
      let stereo = try (0..<blocks).flatMap { _ in try source.next(levelling: nil, along: changed, music: music) }
      return stride(from: 0, to: stereo.count, by: 2).map { stereo[$0] }
    }
    let whole = try heard(PlayedAudio(FootageAudio(footage, track: 0), path: path(from: 0)), blocks: 80)
    // From the middle of the crossfade, at 0.8 s of the result, and round to there.
    let late = PlayedAudio(FootageAudio(footage, track: 0), path: path(from: 1.2))
    let lap = try heard(late, blocks: 80)
    #expect(zip(lap[..<38_000], whole[38_400...]).allSatisfy { abs($0 - $1) < 0.03 })
    #expect(zip(lap[39_000...], whole[600...]).allSatisfy { abs($0 - $1) < 0.03 })

    let back = try heard(PlayedAudio(FootageAudio(footage, track: 0), path: path(from: 2, rate: -1)), blocks: 80)
    #expect(zip(back.reversed()[200...], whole[200..<76_000]).allSatisfy { abs($0 - $1) < 0.03 })
    let fast = try heard(PlayedAudio(FootageAudio(footage, track: 0), path: path(from: 0, rate: 2)), blocks: 40)
    #expect(stride(from: 0.05, to: 0.7, by: 0.01).allSatisfy { fast.peak(from: $0, to: $0 + 0.01) > 0.25 })

    // Another level is taken over in the middle of the run.
    edit.effects.spans = [SpanEffect(.gain(-60), during: span(0, 2))]
    let alone = try heard(late, blocks: 10, along: path(from: 1.2))
    edit.music?.level = -6
    let softer = try heard(late, blocks: 10, along: path(from: 1.2))
    #expect(alone.pitch(from: 0.05, to: 0.2) == 2000)
    #expect(abs(softer.peak(from: 0.05, to: 0.15) / alone.peak(from: 0.05, to: 0.15) - 0.5) < 0.02)
  }

  @Test func aDelayMovesTheSoundOfOneFile() throws {
    let footage = try Footage(joining: [Self.low, Self.high])
    var effects = PlacedEffects()
    effects.audioDelays = [SourceID(1): Time(seconds: 0.25)]
    let result = Composition(try composition([span(0, 2)], EditEffects(), of: footage).segments, effects: effects)
    let stereo = try FootageAudio(footage, track: 0).render(PlayPath(through: result)).read(count: 96_000)
    let samples = stride(from: 0, to: stereo.count, by: 2).map { stereo[$0] }
    #expect([(0, 1), (1, 1.25), (1.25, 2)].map(samples.pitch) == [400, 0, 1000])
  }

  @Test func aLoudnessThatCannotBeMeasuredIsReported() throws {
    let folder = try ScratchFolder()
    let unknown = try Data(contentsOf: URL(filePath: Self.low.path())).replacing("sowt".utf8, with: "apac".utf8)
    try unknown.write(to: URL(filePath: folder.file("unknown.mov")))
    let footage = Footage(try IndexedFile(opening: SourceFile(FilePath(folder.file("unknown.mov"))), cache: nil))
    let failure = Monitor<Failure?>(nil)
    let player = AudioPlayer(footage) { if case .levellingFailed(let cause) = $0 { failure.update { $0 = cause } } }
    var effects = EditEffects()
    effects.loudness = -30
    var demand = AudioDemand(gain: 1)
    demand.levelled = LevelledAudio(try composition([span(0, 1)], effects, of: footage), track: 0)
    player.want(demand)
    #expect(failure.wait(until: .now + .seconds(20)) { $0 }?.description.contains("no decoder") == true)
    withExtendedLifetime(player) {}
  }

  @Test func theWaveformHasEachFileInItsPlace() throws {
    let footage = try Footage(joining: [Self.high, nil, JoinedPictureTests.unlike, Self.low])
    let whole = Monitor<Waveform?>(nil)
    let maker = WaveformMaker(footage, track: 0) { waveform in
      if waveform.end >= footage.join.index.duration { whole.update { $0 = waveform } }
    }
    let waveform = try #require(whole.wait(until: .now + .seconds(20)) { $0 })
    withExtendedLifetime(maker) {}
    #expect(waveform.peaks.indices.filter { waveform.peaks[$0] > 0 } == Array(0..<200) + Array(600..<800))
  }
}

extension [Float] {
  private func part(_ start: Double, _ end: Double) -> ArraySlice<Float> {
    self[Int((start * 48_000).rounded())..<Int((end * 48_000).rounded())]
  }

  fileprivate func peak(from start: Double, to end: Double) -> Float { part(start, end).map(abs).max() ?? 0 }

  /// To the nearest 100 Hz, by counting where it rises through zero.
  fileprivate func pitch(from start: Double, to end: Double) -> Int {
    let samples = part(start, end)
    let rises = zip(samples, samples.dropFirst()).count { $0 < 0 && $1 >= 0 }
    return Int((Double(rises) / (end - start) / 100).rounded()) * 100
  }
}
