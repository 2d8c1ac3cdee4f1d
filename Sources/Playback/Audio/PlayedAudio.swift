import AudioRendering
import EditModel
import Media
import TimelineModel

/// Renders a path for the speaker, where its effects can change and time can be lost on the way. Owned by one thread.
final class PlayedAudio {
  /// All that decides what is heard.
  private struct Setting: Equatable {
    var path: PlayPath
    var music: MusicFile?
    var levelling: Levelling?
  }

  private static let block: Int = AudioOutput.sampleRate / 50
  private static let longestRead: Time = Time(seconds: 60)
  /// How long before it is heard the next file is opened.
  private static let foresight: Time = Time(seconds: 2)
  /// A drag changes the effects at every move, and each change costs seeks.
  private static let leastBetweenChanges: Time = Time(seconds: 0.1)

  private let audio: FootageAudio
  /// Real time since the path's origin.
  private var played: Time
  private var setting: Setting
  private var changesFrom: Time = .zero
  /// It is kept through changes, with the composition whose speech its ducker knows.
  private var bed: (bed: MusicBed, file: MusicFile, heard: Composition)?
  /// Nil where rendering must begin anew.
  private var reader: (any SampleReader)?

  /// Starts `skipping` real time into the path.
  init(_ audio: FootageAudio, path: PlayPath, skipping: Time = .zero) {
    self.audio = audio
    setting = Setting(path: path)
    played = skipping
  }

  private var path: PlayPath { setting.path }

  func skip(_ realTime: Time) throws {
    played += realTime
    reader = nil
    guard path.rate > 0, let time = path.point(after: played)?.time else { return }
    // Reading on is surer than the slow seek that may have made this gap.
    let gap = time - audio.position
    if gap > .zero, gap < Self.longestRead, audio.join.part(at: time).span.contains(audio.position) {
      _ = try audio.read(count: AudioOutput.frames(in: gap))
    }
  }

  /// About 20 ms; silence once the path is over. A nil `levelling` leaves the sound as loud as it is. `changed` is the
  /// same path with other effects, and `music` the file that it names.
  func next(levelling: Levelling?, along changed: PlayPath? = nil, music: MusicFile? = nil) throws -> [Float] {
    let wanted = Setting(path: changed ?? path, music: music, levelling: levelling)
    var leaving: [Float]?
    // A limiter has read ahead, so nothing can be changed in mid-stream. The old sound fades into the new.
    if reader == nil || played >= changesFrom, wanted != setting {
      leaving = try reader.take()?.read(count: Self.block)
      (setting, changesFrom) = (wanted, played + Self.leastBetweenChanges)
    }
    let current = try reader ?? open()
    reader = current
    var samples = try current.read(count: Self.block)
    for (index, old) in (leaving ?? []).enumerated() {
      samples[index] = old + (samples[index] - old) * Float(index / AudioOutput.channels) / Float(Self.block)
    }
    played += AudioOutput.length(ofFrames: Self.block)
    if let point = path.point(after: played) {
      prepareNextFile(after: point)
      if path.rate > 0, let time = point.resultTime { prepareSideFiles(after: time) }
    }
    return samples
  }

  private func open() throws -> any SampleReader {
    try renewBed()
    return audio.render(path, from: played, over: bed?.bed).levelled(by: setting.levelling)
  }

  private func renewBed() throws {
    guard let file = setting.music, let music = path.composition.effects.music else {
      bed = nil
      return
    }
    var effects = path.composition.effects
    effects.music = nil
    let heard = Composition(path.composition.segments, effects: effects)
    let ducker = bed.flatMap { $0.heard == heard ? $0.bed.ducker : nil } ?? audio.ducker(for: heard)
    let renewed = try bed.flatMap { $0.file == file ? $0.bed : nil } ?? audio.bed(of: music, from: file, ducker: ducker)
    (renewed.music, renewed.ducker) = (music, ducker)
    bed = (renewed, file, heard)
  }

  private func prepareNextFile(after point: PlayPath.Point) {
    guard audio.join.parts.count > 1 else { return }
    let file = audio.join.part(at: point.time).span
    let reach = Self.foresight * (abs(path.rate) * point.speed)
    if path.rate > 0 {
      let next = file.upperBound < point.turn ? file.upperBound : point.next?.lowerBound
      if let next, min(file.upperBound, point.turn) - point.time < reach { audio.prepare(for: next) }
    } else {
      let next = file.lowerBound > point.turn ? file.lowerBound : point.next?.upperBound
      if let next, point.time - max(file.lowerBound, point.turn) < reach { audio.prepare(for: next - .tolerance) }
    }
  }

  /// Those that a crossfade and the ducker need next. `time` is the result's.
  private func prepareSideFiles(after time: Time) {
    let composition = path.composition
    let reach = Self.foresight * path.rate
    audio.prepareTail(during: time..<time + reach, of: composition)
    let heard = time + Time(seconds: Double(Ducker.reach + 1))
    guard bed != nil, heard < composition.length, let stretch = composition.stretch(at: heard + reach) else { return }
    audio.ahead.prepareTail(during: heard..<heard + reach, of: composition)
    audio.ahead.prepare(for: min(stretch.sourceTime(at: heard + reach), stretch.sourceSpan.lastMoment))
  }
}

/// The output's format, as an export would have it.
extension FootageAudio {
  func render(_ path: PlayPath, from start: Time = .zero, over music: MusicBed? = nil) -> any SampleReader {
    delays = path.composition.effects.audioDelays
    var mixer = Mixer(path, sampleRate: sampleRate, channels: layout.count)
    mixer.music = music
    return mixer.mix([AudioRenderer(path, of: self, from: start)], from: start, isMixedDown: mixesDown)
  }

  func ducker(for composition: Composition) -> Ducker {
    Ducker(length: composition.length) { [ahead] in ahead.render(PlayPath(through: composition), from: $0) }
  }

  func bed(of music: Music, from file: MusicFile, ducker: Ducker) throws -> MusicBed {
    try MusicBed(music, from: file, ducker: ducker, sampleRate: sampleRate, layout: layout)
  }
}

extension SampleReader {
  /// It must be in the output's format.
  func levelled(by levelling: Levelling?) -> any SampleReader {
    guard let levelling else { return self }
    return LevelledReader(
      [self], levelling: levelling, sampleRate: AudioOutput.sampleRate, channels: AudioOutput.channels)
  }
}
