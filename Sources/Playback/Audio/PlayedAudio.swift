import AudioRendering
import EditModel
import Media
import TimelineModel

/// Renders a path for the speaker, where the loudness can change and time can be lost on the way. Owned by one thread.
final class PlayedAudio {
  private static let block: Int = AudioOutput.sampleRate / 50
  private static let longestRead: Time = Time(seconds: 60)
  /// How long before it is heard the next file is opened.
  private static let foresight: Time = Time(seconds: 2)

  private let audio: FootageAudio
  private let path: PlayPath
  /// Real time since the path's origin.
  private var played: Time
  private var levelling: Levelling?
  /// Nil where rendering must begin anew.
  private var reader: (any SampleReader)?

  /// Starts `skipping` real time into the path.
  init(_ audio: FootageAudio, path: PlayPath, skipping: Time = .zero) {
    self.audio = audio
    self.path = path
    played = skipping
  }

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

  /// About 20 ms; silence once the path is over. A nil `levelling` leaves the sound as loud as it is.
  func next(levelling wanted: Levelling?) throws -> [Float] {
    // A limiter has read ahead, so it cannot be changed or taken away in mid-stream.
    if levelling != nil, levelling != wanted { (reader, levelling) = (nil, nil) }
    var current = reader ?? AudioRenderer(path, of: audio, from: played)
    if reader == nil || levelling == nil { current = current.levelled(by: wanted) }
    (reader, levelling) = (current, wanted)
    let samples = try current.read(count: Self.block)
    played += AudioOutput.length(ofFrames: Self.block)
    if let point = path.point(after: played) { prepareNextFile(after: point) }
    return samples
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
}

extension SampleReader {
  /// It must be in the output's format.
  func levelled(by levelling: Levelling?) -> any SampleReader {
    guard let levelling else { return self }
    return LevelledReader(
      [self], levelling: levelling, sampleRate: AudioOutput.sampleRate, channels: AudioOutput.channels)
  }
}
