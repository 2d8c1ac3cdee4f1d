import Media
import TimelineModel

/// A length of sound at another speed and the same pitch. Owned by one thread.
final class TempoReader: SampleReader {
  private static let blockLength: Int = 1024
  /// A stretch holds whole frames, so a very short one can have any speed.
  private static let speeds: ClosedRange<Double> = 1.0 / 16...200
  /// How far the change of tempo can look ahead, in the result's time.
  private static let reach: Time = Time(seconds: 0.1)

  let isExhausted: Bool = false
  private let reader: any SampleReader
  private let changer: TempoChanger
  private let channels: Int
  private let mirroredFrames: Int
  /// Sample frames still to take from the reader.
  private var remaining: Int
  /// The end of the sound. It is played backwards after the end, since silence there would leave a gap, and the real
  /// sequel may have been cut away.
  private var ending: [Float] = []
  private var ready: [Float] = []

  init(_ reader: any SampleReader, length: Time, speed: Double, sampleRate: Int, layout: ChannelLayout) throws {
    let sample = TimeBase(perSecond: sampleRate)
    let speed = speed.clamped(to: Self.speeds)
    self.reader = reader
    changer = try TempoChanger(speed: speed, sampleRate: sampleRate, layout: layout)
    channels = layout.count
    mirroredFrames = Int(clamping: sample.timestamp(Self.reach * max(1, speed)))
    remaining = Int(clamping: sample.timestamp(length))
  }

  func read(count: Int) throws -> [Float] {
    while ready.count < count * channels { ready += try changer.process(nextBlock()) }
    return ready.takeFirst(count * channels)
  }

  private func nextBlock() throws -> [Float] {
    guard remaining > 0 else { return ending.takeReversed(frames: Self.blockLength, channels: channels) }
    let count = min(remaining, Self.blockLength)
    var block = try reader.read(count: count)
    block.amplify(from: 1, to: 1, channels: channels)
    remaining -= count
    if remaining < mirroredFrames { ending += block }
    return block
  }
}

/// The sound between two times, at a velocity that is negative if they go backwards. `forwards` gives it from any time
/// on, or nil for silence.
func retimed(
  from entry: Time, to turn: Time, velocity: Double, sampleRate: Int, layout: ChannelLayout,
  forwards: @escaping (Time) throws -> (any SampleReader)?
) throws -> (any SampleReader)? {
  let span = min(entry, turn)..<max(entry, turn)
  let plain =
    try velocity > 0
    ? forwards(entry) : ReverseReader(span, sampleRate: sampleRate, channels: layout.count, forwards: forwards)
  guard let plain, abs(velocity) != 1 else { return plain }
  return try TempoReader(plain, length: span.length, speed: abs(velocity), sampleRate: sampleRate, layout: layout)
}
