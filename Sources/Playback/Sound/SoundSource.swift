import EditModel
import Media
import TimelineModel

/// The samples that a run of playback sounds: along the run's path, at its speeds, with its fades and silences.
/// Owned by one thread.
///
/// Each leg of the path gives exactly as many samples as it lasts, so the sound cannot drift from the picture.
final class SoundSource {
  private static let block: Int = SoundOutput.sampleRate / 50
  private static let longestRead: Time = Time(seconds: 60)
  /// How long before it is heard the next file is opened.
  private static let foresight: Time = Time(seconds: 2)

  private let sound: FootageSound
  private let path: PlayPath
  /// Sample frames of real time since the path's origin.
  private var played: Int = 0
  private var leg: LegSound?
  private var hasSkipped: Bool = false
  private var levelling: Levelling?
  private var limiter: Limiter?
  /// Sample frames that are counted in `played`, but are still in the limiter.
  private var heldBack: Int = 0

  /// Starts `skipping` real time into the path.
  init(_ sound: FootageSound, path: PlayPath, skipping: Time = .zero) {
    self.sound = sound
    self.path = path
    played = SoundOutput.frames(in: skipping)
  }

  var isOver: Bool { point(after: played) == nil }

  func skip(_ realTime: Time) {
    played += SoundOutput.frames(in: realTime)
    hasSkipped = leg.take() != nil
  }

  /// From the next sample on. Nil leaves the sound as loud as it is.
  func level(with new: Levelling?) {
    guard new != levelling else { return }
    levelling = new
    limiter = new.map { Limiter($0, sampleRate: SoundOutput.sampleRate, channels: SoundOutput.channels) }
    if heldBack > 0 { leg = nil }
    played -= heldBack
    heldBack = 0
  }

  /// About 20 ms; silence once the path is over.
  func next() throws -> [Float] {
    guard let limiter else { return try nextUnlevelled() }
    while true {
      let samples = try nextUnlevelled()
      let levelled = limiter.process(samples)
      heldBack += (samples.count - levelled.count) / SoundOutput.channels
      if !levelled.isEmpty { return levelled }
    }
  }

  private func nextUnlevelled() throws -> [Float] {
    guard let point = point(after: played) else {
      played += Self.block
      return Array(repeating: 0, count: Self.block * SoundOutput.channels)
    }
    let leg = try self.leg ?? begin(at: point)
    var samples = try leg.read(most: Self.block)
    let count = samples.count / SoundOutput.channels
    self.leg = leg.isOver ? nil : leg
    let lastLevel = self.point(after: played + count - 1)?.level ?? point.level
    samples.amplify(from: Float(point.level), to: Float(lastLevel), channels: SoundOutput.channels)
    played += count
    prepareNextFile(after: point)
    return samples
  }

  private func point(after frames: Int) -> PlayPath.Point? { path.point(after: SoundOutput.length(ofFrames: frames)) }

  private func begin(at point: PlayPath.Point) throws -> LegSound {
    let gap = point.time - sound.position
    let isSameFile = sound.join.part(at: point.time).span.contains(sound.position)
    if hasSkipped, path.rate > 0, isSameFile, gap > .zero, gap < Self.longestRead {
      // Reading on is surer than the slow seek that may have made this gap.
      _ = try sound.read(count: SoundOutput.frames(in: gap))
    }
    hasSkipped = false
    return try LegSound(sound, from: point, rate: path.rate, silences: path.composition.effects.silences.map(\.span))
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
