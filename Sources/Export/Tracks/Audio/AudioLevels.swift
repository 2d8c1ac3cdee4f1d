import AudioRendering
import EditModel
import Media
import Support
import TimelineModel

/// What one export has learnt about the levels of its sound, so that no pass measures them again. Owned by one thread.
final class AudioLevels {
  /// What is asked of a levelling, which leaves room for what the encoder does to the sound.
  struct Aim: Hashable {
    /// Nil leaves it as loud as it is.
    var loudness: Double?
    var ceiling: Double
    /// How many tries have missed.
    var misses: Int = 0
  }

  /// An encoded track is too loud at a peak, or off its loudness, and the file must be written again.
  struct Miss: Error {
    let track: JoinedTrack.ID
    let better: Aim
  }

  private struct Key: Hashable {
    let track: JoinedTrack.ID
    let sampleRate: Int
    let layout: ChannelLayout
    let aim: Aim
  }

  /// In dB of full scale, after decoding.
  private static let highestPeak: Double = -1
  private static let losslessCeiling: Double = -1.2
  /// At a low bit rate a codec overshoots more.
  private static let compressedCeiling: Double = -3
  /// In LU.
  private static let tolerance: Double = 1
  private static let mostMisses: Int = 4

  /// All else is about this one.
  private var composition: Composition?
  private var audible: [[JoinedTrack.ID]: Bool] = [:]
  private var aims: [JoinedTrack.ID: Aim] = [:]
  private var levellings: [Key: Levelling?] = [:]
  private var duckers: [[JoinedTrack.ID]: Ducker] = [:]

  /// Whether the sounds, mixed, have any loudness. It listens only until they do.
  func isAudible(_ audioTracks: [KeptAudio], in composition: Composition, job: CutJob) throws -> Bool {
    turn(to: composition)
    let key = audioTracks.map(\.track.id)
    if let known = audible[key] { return known }
    let sampleRate = 48_000
    let layout = ChannelLayout.covering(audioTracks.flatMap(\.allFormats).map(\.layout.assumed))
    let heard = try audioTracks.render(composition, sampleRate: sampleRate, layout: layout, job: job)
    let meter = try LoudnessMeter(sampleRate: sampleRate, layout: layout)
    try meter.add(heard, frames: composition.sampleCount(at: sampleRate)) {
      try job.cancellation.check()
      return meter.loudness != nil
    }
    audible[key] = meter.loudness != nil
    return meter.loudness != nil
  }

  /// Listens to all of the sounds, mixed, for speech.
  func ducker(for audioTracks: [KeptAudio], in composition: Composition, job: CutJob) throws -> Ducker {
    turn(to: composition)
    let key = audioTracks.map(\.track.id)
    if let known = duckers[key] { return known }
    let ducker = Ducker(length: audioTracks.isEmpty ? .zero : composition.length) {
      try audioTracks.render(composition, from: $0, sampleRate: Ducker.sampleRate, layout: .mono, job: job)
    }
    try ducker.listenToAll(cancellation: job.cancellation)
    duckers[key] = ducker
    return ducker
  }

  func aim(
    at loudness: Double?, for track: JoinedTrack.ID, encoding format: StreamFormat, in composition: Composition,
    job: CutJob
  ) -> Aim {
    turn(to: composition)
    let isCompressed = job.compression?.audioRate != nil
    let ceiling =
      format.codec.isLossless ? Self.losslessCeiling : isCompressed ? Self.compressedCeiling : Levelling.usualCeiling
    return aims[track] ?? Aim(loudness: loudness, ceiling: ceiling)
  }

  /// `open` gives the sound from its start. Nil for silence.
  func levelling(
    _ aim: Aim, of track: JoinedTrack.ID, for encoder: AudioEncoder, cancellation: Cancellation,
    open: () throws -> any SampleReader
  ) throws -> Levelling? {
    guard let loudness = aim.loudness else { return nil }
    let key = Key(track: track, sampleRate: encoder.format.sampleRate, layout: encoder.layout, aim: aim)
    if let known = levellings[key] { return known }
    let found = try Levelling(
      toReach: loudness, ceiling: aim.ceiling, sampleRate: key.sampleRate, layout: key.layout,
      frames: composition?.sampleCount(at: key.sampleRate) ?? 0, cancellation: cancellation, open: open)
    levellings[key] = .some(found)
    return found
  }

  /// Holds what was encoded against what was asked. Throws `Miss` if another try may do better, and otherwise returns
  /// what is wrong, as phrases that follow "not kept: ".
  func judge(peak: Double, loudness: Double? = nil, of track: TrackOrigin, aim: Aim, isCompressed: Bool = false) throws
    -> [String]
  {
    let target = composition?.effects.loudness ?? 0
    let loudness = loudness ?? target
    let excess = peak - Self.highestPeak
    var better = aim
    // A further half dB, as each encoding overshoots in its own way.
    if excess > -0.05 { better.ceiling -= excess + 0.5 }
    // A low bit rate drops the treble, which counts most.
    if isCompressed, abs(target - loudness) > Self.tolerance * 0.8 { better.loudness? += target - loudness }
    if better != aim, aim.misses < Self.mostMisses {
      better.misses += 1
      throw Miss(track: track.id, better: better)
    }
    func text(_ number: Double) -> String { "\((number * 10).rounded() / 10)" }
    let isOff = abs(target - loudness) > Self.tolerance
    return
      (isOff ? ["a loudness of \(text(target)) LUFS: the peaks of \(track.label) hold it at \(text(loudness))"] : [])
      + (excess > 0
        ? ["a true peak under -1 dB: encoding raises that of \(track.label) to \(text(peak)) dB"] : [])
  }

  func learn(from miss: Miss) { aims[miss.track] = miss.better }

  private func turn(to composition: Composition) {
    guard composition != self.composition else { return }
    self.composition = composition
    audible = [:]
    aims = [:]
    levellings = [:]
    duckers = [:]
  }
}

extension [KeptAudio] {
  func decoders(of composition: Composition, sampleRate: Int, layout: ChannelLayout, job: CutJob) throws
    -> [TrackDecoders]
  {
    try map {
      try TrackDecoders($0, composition: composition, sources: job.sideSources, sampleRate: sampleRate, layout: layout)
    }
  }

  /// Mixed, without the music.
  fileprivate func render(
    _ composition: Composition, from start: Time = .zero, sampleRate: Int, layout: ChannelLayout, job: CutJob
  ) throws -> any SampleReader {
    Mixer(PlayPath(through: composition), sampleRate: sampleRate, channels: layout.count)
      .mix(try decoders(of: composition, sampleRate: sampleRate, layout: layout, job: job), from: start)
  }
}

extension Composition {
  func sampleCount(at sampleRate: Int) -> Int { Int(clamping: TimeBase(perSecond: sampleRate).timestamp(length)) }
}
