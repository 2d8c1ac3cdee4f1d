import EditModel
import Media
import TimelineModel

/// The sound from a point of a path to its next turn, in either direction, at one speed and the same pitch.
/// Owned by one thread.
final class LegSound {
  private static let forwardPiece: Int = SoundOutput.sampleRate / 50
  /// Decoders only go forwards, so each piece costs a seek.
  private static let backwardPiece: Int = SoundOutput.sampleRate / 2

  private let sound: FootageSound
  private let silences: [Range<Time>]
  private let isBackwards: Bool
  private let tempo: TempoChanger?
  /// The sample frames of the footage that have yet to be read.
  private var unread: Range<Int>
  private var ready: ArraySlice<Float> = []
  /// Sample frames of real time.
  private var remaining: Int

  init(_ sound: FootageSound, from point: PlayPath.Point, rate: Double, silences: [Range<Time>]) throws {
    let span = min(point.time, point.turn)..<max(point.time, point.turn)
    let speed = abs(rate) * point.speed
    self.sound = sound
    self.silences = silences.filter { $0.lowerBound <= span.upperBound && $0.upperBound >= span.lowerBound }
    isBackwards = rate < 0
    tempo = speed == 1 ? nil : try TempoChanger(speed: speed, sampleRate: SoundOutput.sampleRate)
    unread = SoundOutput.frames(in: span.lowerBound)..<SoundOutput.frames(in: span.upperBound)
    remaining = max(1, Int((Double(unread.count) / speed).rounded(.up)))
    if !isBackwards, SoundOutput.frames(in: sound.position) != unread.lowerBound { sound.seek(to: span.lowerBound) }
  }

  var isOver: Bool { remaining == 0 }

  /// At least one sample frame, until it is over.
  func read(most: Int) throws -> [Float] {
    let count = min(most, remaining)
    while ready.count < count * SoundOutput.channels {
      let piece = try nextPiece()
      ready = (Array(ready) + (tempo?.process(piece) ?? piece))[...]
    }
    remaining -= count
    defer { ready = ready.dropFirst(count * SoundOutput.channels) }
    return Array(ready.prefix(count * SoundOutput.channels))
  }

  /// After the turn it is silence, which pushes out what `tempo` holds back.
  private func nextPiece() throws -> [Float] {
    let channels = SoundOutput.channels
    guard !unread.isEmpty else { return Array(repeating: 0, count: Self.forwardPiece * channels) }
    let piece = isBackwards ? unread.suffix(Self.backwardPiece) : unread.prefix(Self.forwardPiece)
    unread = isBackwards ? unread.dropLast(piece.count) : unread.dropFirst(piece.count)
    if isBackwards { sound.seek(to: SoundOutput.length(ofFrames: piece.lowerBound)) }
    let samples = try sound.read(count: piece.count, silencing: silences)
    guard isBackwards else { return samples }
    return samples.indices.map { samples[(piece.count - 1 - $0 / channels) * channels + $0 % channels] }
  }
}
