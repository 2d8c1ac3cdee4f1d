import EditModel
import Media
import TimelineModel

/// The samples that a run of playback sounds: one track, along the run's path, at its speed. Owned by the sound thread.
final class SoundSource {
  private static let block: Int = SoundOutput.sampleRate / 50
  private static let longestRead: Time = Time(seconds: 60)
  private static let pieceLength: Time = Time(seconds: 0.5)
  private static let rate: Double = Double(SoundOutput.sampleRate)

  private let decoder: SoundDecoder
  private let path: PlayPath
  private let tempo: TempoChanger?
  /// Sample frames of the clip that have been read since the path's origin.
  private var travelled: Int = 0
  private var nextTime: Time?
  private var hasSkipped: Bool = false
  /// While playing backwards: decoded samples that lead up to `nextTime`.
  private var piece: [Float] = []

  /// Starts `skipping` real time into the path.
  init(decoder: SoundDecoder, path: PlayPath, skipping: Time) throws {
    self.decoder = decoder
    self.path = path
    tempo = abs(path.rate) == 1 ? nil : try TempoChanger(speed: abs(path.rate), sampleRate: SoundOutput.sampleRate)
    skip(skipping)
  }

  func skip(_ realTime: Time) {
    travelled += Int(realTime.seconds * abs(path.rate) * Self.rate)
    hasSkipped = true
  }

  /// About 20 ms of the clip; silence once the path is over.
  func next() throws -> [Float] {
    var samples = [Float](repeating: 0, count: Self.block * SoundOutput.channels)
    if let point = path.point(after: Time(seconds: Double(travelled) / Self.rate / abs(path.rate))) {
      samples = try path.rate > 0 ? readForwards(from: point) : readBackwards(from: point)
      hasSkipped = false
    }
    travelled += samples.count / SoundOutput.channels
    return tempo?.process(samples) ?? samples
  }

  private func readForwards(from point: PlayPath.Point) throws -> [Float] {
    let gap = nextTime.map { point.time - $0 }
    if let gap, gap > .tolerance, gap < Self.longestRead, hasSkipped {
      // Reading on is surer than the slow seek that may have made this gap.
      _ = try decoder.read(count: Int(gap.seconds * Self.rate))
    } else if isJump(to: point.time) {
      try decoder.seek(to: point.time)
    }
    let count = Int(min(Double(Self.block), ((point.turn - point.time).seconds * Self.rate).rounded(.up) + 1))
    nextTime = point.time + Time(seconds: Double(count) / Self.rate)
    return try decoder.read(count: count)
  }

  /// Decoders only go forwards, so a piece that ends at the point is decoded and handed out from its end.
  private func readBackwards(from point: PlayPath.Point) throws -> [Float] {
    let channels = SoundOutput.channels
    if piece.isEmpty || isJump(to: point.time) {
      let count = Int((min(Self.pieceLength, point.time - point.turn).seconds * Self.rate).rounded(.up)) + 1
      try decoder.seek(to: point.time - Time(seconds: Double(count) / Self.rate))
      piece = try decoder.read(count: count)
    }
    let count = min(Self.block, piece.count / channels)
    var samples: [Float] = []
    for frame in 1...count {
      let start = piece.count - frame * channels
      samples += piece[start..<start + channels]
    }
    piece.removeLast(count * channels)
    nextTime = point.time - Time(seconds: Double(count) / Self.rate)
    return samples
  }

  private func isJump(to time: Time) -> Bool { nextTime.map { abs((time - $0).ticks) > Time.tolerance.ticks } ?? true }
}
