import EditModel
import Media
import TimelineModel

/// The samples that a run of playback sounds: one track, along the run's path, at its speed. Owned by the sound thread.
final class SoundSource {
  private static let block: Int = SoundOutput.sampleRate / 50
  private static let longestRead: Time = Time(seconds: 60)

  private let decoder: SoundDecoder
  private let path: PlayPath
  private let tempo: TempoChanger?
  /// Sample frames of the clip that have been read since the path's origin.
  private var travelled: Int = 0
  private var nextTime: Time?
  private var hasSkipped: Bool = false

  /// Starts `skipping` real time into the path.
  init(decoder: SoundDecoder, path: PlayPath, skipping: Time) throws {
    self.decoder = decoder
    self.path = path
    tempo = path.rate == 1 ? nil : try TempoChanger(speed: path.rate, sampleRate: SoundOutput.sampleRate)
    skip(skipping)
  }

  func skip(_ realTime: Time) {
    travelled += Int(realTime.seconds * path.rate * Double(SoundOutput.sampleRate))
    hasSkipped = true
  }

  /// About 20 ms of the clip; silence once the path is over.
  func next() throws -> [Float] {
    let rate = Double(SoundOutput.sampleRate)
    var samples = [Float](repeating: 0, count: Self.block * SoundOutput.channels)
    if let point = path.point(after: Time(seconds: Double(travelled) / rate / path.rate)) {
      let time = point.time
      let turn = point.turn
      let gap = nextTime.map { time - $0 }
      if let gap, gap > .tolerance, gap < Self.longestRead, hasSkipped {
        // Reading on is surer than the slow seek that may have made this gap.
        _ = try decoder.read(count: Int(gap.seconds * rate))
      } else if gap.map({ abs($0.ticks) > Time.tolerance.ticks }) ?? true {
        try decoder.seek(to: time)
      }
      let count = Int(min(Double(Self.block), ((turn - time).seconds * rate).rounded(.up) + 1))
      samples = try decoder.read(count: count)
      nextTime = time + Time(seconds: Double(count) / rate)
      hasSkipped = false
    }
    travelled += samples.count / SoundOutput.channels
    return tempo?.process(samples) ?? samples
  }
}
