import AudioRendering
import EditModel
import Media
import TimelineModel

/// Renders a path for the speaker, where the loudness can change and time can be lost on the way. Owned by one thread.
final class PlayedSound {
  private static let block: Int = SoundOutput.sampleRate / 50
  private static let longestRead: Time = Time(seconds: 60)
  /// How long before it is heard the next file is opened.
  private static let foresight: Time = Time(seconds: 2)

  private let sound: FootageSound
  private let path: PlayPath
  /// Real time since the path's origin.
  private var played: Time
  private var levelling: Levelling?
  /// Nil where rendering must begin anew.
  private var reader: (any SampleReader)?

  /// Starts `skipping` real time into the path.
  init(_ sound: FootageSound, path: PlayPath, skipping: Time = .zero) {
    self.sound = sound
    self.path = path
    played = skipping
  }

  func skip(_ realTime: Time) throws {
    played += realTime
    reader = nil
    guard path.rate > 0, let time = path.point(after: played)?.time else { return }
    // Reading on is surer than the slow seek that may have made this gap.
    let gap = time - sound.position
    if gap > .zero, gap < Self.longestRead, sound.join.part(at: time).span.contains(sound.position) {
      _ = try sound.read(count: SoundOutput.frames(in: gap))
    }
  }

  /// About 20 ms; silence once the path is over. A nil `levelling` leaves the sound as loud as it is.
  func next(levelling wanted: Levelling?) throws -> [Float] {
    // A limiter has read ahead, so it cannot be changed or taken away in mid-stream.
    if levelling != nil, levelling != wanted { (reader, levelling) = (nil, nil) }
    var current = reader ?? AudioRenderer(path, of: sound, from: played)
    if reader == nil || levelling == nil { current = current.levelled(by: wanted) }
    (reader, levelling) = (current, wanted)
    let samples = try current.read(count: Self.block)
    played += SoundOutput.length(ofFrames: Self.block)
    if let point = path.point(after: played) { prepareNextFile(after: point) }
    return samples
  }

  private func prepareNextFile(after point: PlayPath.Point) {
    guard sound.join.parts.count > 1 else { return }
    let file = sound.join.part(at: point.time).span
    let reach = Self.foresight * (abs(path.rate) * point.speed)
    if path.rate > 0 {
      let next = file.upperBound < point.turn ? file.upperBound : point.next?.lowerBound
      if let next, min(file.upperBound, point.turn) - point.time < reach { sound.prepare(for: next) }
    } else {
      let next = file.lowerBound > point.turn ? file.lowerBound : point.next?.upperBound
      if let next, point.time - max(file.lowerBound, point.turn) < reach { sound.prepare(for: next - .tolerance) }
    }
  }
}

extension SampleReader {
  /// It must be in the output's format.
  func levelled(by levelling: Levelling?) -> any SampleReader {
    guard let levelling else { return self }
    return LevelledReader(
      [self], levelling: levelling, sampleRate: SoundOutput.sampleRate, channels: SoundOutput.channels)
  }
}
