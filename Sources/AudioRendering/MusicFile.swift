import EditModel
import Media
import Support
import TimelineModel

/// A sound file that has been listened to, and can lie under a result. Any thread may use it.
package struct MusicFile: Equatable, Sendable {
  private struct Shelf {
    /// The one used last comes last.
    var files: [MusicFile] = []
    var beingRead: Set<SourceIdentity> = []
  }

  /// The lane, the speaker, forecasts and exports all open the music, and only the first should have to listen to it.
  private static let shelf: Monitor<Shelf> = Monitor(Shelf())
  private static let mostShelved: Int = 3

  package let outline: MusicOutline
  package let sound: SoundFile
  private let identity: SourceIdentity

  /// It blocks while it decodes all of the file, unless that has been done lately. A failure names the file and the
  /// cause: it is missing, has no sound, or is damaged. `progress` gets the share that has been heard.
  package init(opening path: FilePath, cancellation: Cancellation, progress: (Double) -> Void = { _ in }) throws {
    // An edit could not be stored with it.
    guard !path.isURL else { throw Failure(path, "is on the web; music must be a local file") }
    let source = try SourceFile(path, kind: "sound", cancellation: cancellation)
    let identity = try source.identity()
    while Self.shelf.wait(until: .now + .milliseconds(50), for: { $0.beingRead.insert(identity).inserted ? true : nil })
      == nil
    {
      try cancellation.check()
    }
    defer { Self.shelf.update { $0.beingRead.remove(identity) } }
    let known = Self.shelf.withLock { $0.files.last { $0.identity == identity && $0.sound.source.path == path } }
    self.identity = identity
    sound = try known?.sound ?? SoundFile(scanning: source)
    outline = try known?.outline ?? MusicOutline(listeningTo: sound, cancellation: cancellation, progress: progress)
    let opened = self
    Self.shelf.withLock { $0.files = $0.files.filter { $0 != opened }.suffix(Self.mostShelved - 1) + [opened] }
  }

  package static func == (left: MusicFile, right: MusicFile) -> Bool { left.identity == right.identity }
}

extension MusicOutline {
  /// Unless the music was made to loop, this much after the loop fades away under its start.
  static let seam: Time = Time(seconds: 0.006)
  /// Of longer music, the loudness is measured on parts that add up to this.
  private static let mostMeasured: Time = Time(seconds: 600)
  private static let measuredPart: Time = Time(seconds: 5)
  /// In dB under the loudness. The ends are silent as long as no sample is higher.
  private static let silence: Double = -35
  /// A lossy codec smears sound this far into its padding.
  private static let smear: Time = Time(seconds: 0.05)
  /// A wave that starts from zero takes about this long to show. That is no silence.
  private static let onset: Time = Time(seconds: 0.002)
  /// The loudness of less cannot be measured.
  private static let shortest: Time = Time(seconds: 0.5)

  fileprivate init(listeningTo sound: SoundFile, cancellation: Cancellation, progress: (Double) -> Void) throws {
    let (path, duration) = (sound.source.path, sound.duration)
    // The track's own rate spares the resampling.
    let decoder = try sound.decoder(sampleRate: sound.track.sampleRate.clamped(to: 8000...96_000), layout: .stereo)
    let sample = TimeBase(perSecond: decoder.sampleRate)
    let meter = try LoudnessMeter(sampleRate: decoder.sampleRate, layout: .stereo)
    let stride = Int((duration / Self.mostMeasured).rounded(.up))
    var waveform = Waveform(duration: duration)
    var unmeasured: [Float] = []
    while waveform.end < duration {
      try cancellation.check()
      progress(waveform.end / duration)
      let count = sample.timestamp(waveform.end + waveform.step) - sample.timestamp(waveform.end)
      let samples = try decoder.read(count: Int(count))
      if meter.loudness == nil || Int(waveform.end / Self.measuredPart).isMultiple(of: stride) { unmeasured += samples }
      if unmeasured.count > 1 << 14 { try meter.add(unmeasured.takeFirst(unmeasured.count)) }
      waveform.append(peak: samples.peak)
    }
    try meter.add(unmeasured)
    // Many files have a stray tag that reads as one bad packet.
    guard decoder.damagedLength <= min(duration * 0.2, Time(seconds: 0.2) + duration * 0.002) else {
      throw Failure(path, "is damaged: \(decoder.damagedLength.lengthText) of its sound cannot be decoded")
    }
    let tooShort = Failure(path, "has less than \(Self.shortest.lengthText) of sound, which is too short for music")
    guard duration >= Self.shortest else { throw tooShort }
    guard let loudness = meter.loudness else { throw Failure(path, "holds only silence") }
    let loop = try Self.soundingSpan(
      of: decoder, waveform: waveform, duration: duration, over: Float(amplitude(ofDecibels: loudness + Self.silence)))
    guard loop.length >= Self.shortest * 0.5 else { throw tooShort }
    self.init(duration: duration, loop: loop, loudness: loudness, waveform: waveform)
  }

  /// The waveform shows where the ends are, and the samples there show it exactly.
  private static func soundingSpan(of decoder: AudioDecoder, waveform: Waveform, duration: Time, over floor: Float)
    throws -> Range<Time>
  {
    let sample = TimeBase(perSecond: decoder.sampleRate)
    let reach = waveform.step + smear
    func silentLength(from time: Time, backwards: Bool) throws -> Time {
      try decoder.seek(to: backwards ? time - reach : time)
      let samples = try decoder.read(count: Int(sample.timestamp(reach)))
      let least = samples.peak / 10
      let silent = (backwards ? samples.reversed() : samples).prefix { abs($0) < least }
      return sample.time(Int64(silent.count / decoder.channels))
    }
    let least = Waveform.level(ofPeak: floor)
    let first = waveform.step * Double(waveform.peaks.firstIndex { $0 > least } ?? 0)
    let last = waveform.step * Double((waveform.peaks.lastIndex { $0 > least } ?? 0) + 1)
    let start = try first + silentLength(from: first, backwards: false)
    let end = try max(start, last - silentLength(from: last, backwards: true))
    let isMadeToLoop = try start < onset && duration - end < onset && carriesOn(decoder, from: duration)
    return isMadeToLoop ? .zero..<duration : start..<max(start, end - seam)
  }

  /// Whether the wave goes from its end into its start without a step.
  private static func carriesOn(_ decoder: AudioDecoder, from end: Time) throws -> Bool {
    let count = Int(TimeBase(perSecond: decoder.sampleRate).timestamp(seam))
    var declicker = JoinDeclicker(sampleRate: decoder.sampleRate, channels: decoder.channels)
    try decoder.seek(to: end - TimeBase(perSecond: decoder.sampleRate).time(Int64(count)))
    var last = try decoder.read(count: count)
    declicker.smooth(&last, frames: -count..<0, fadingOutAt: nil)
    try decoder.seek(to: .zero)
    let first = try decoder.read(count: count)
    var smoothed = first
    declicker.join(at: 0, mayCarryOn: true)
    declicker.smooth(&smoothed, frames: 0..<count, fadingOutAt: nil)
    return smoothed == first
  }
}
