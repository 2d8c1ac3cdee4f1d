import Media
import TimelineModel

/// A span of audio from its end to its start, and then silence. Owned by one thread.
final class ReverseReader: SampleReader {
  let isExhausted: Bool = false
  private let sample: TimeBase
  private let channels: Int
  /// Decoders only go forwards, so each piece of so many sample frames costs a seek.
  private let pieceLength: Int
  private let forwards: (Time) throws -> (any SampleReader)?
  private var unread: Range<Int>
  /// The rest of the piece, still in the order of the source.
  private var piece: [Float] = []

  init(_ span: Range<Time>, sampleRate: Int, channels: Int, forwards: @escaping (Time) throws -> (any SampleReader)?) {
    sample = TimeBase(perSecond: sampleRate)
    pieceLength = sampleRate / 2
    unread = Int(clamping: sample.timestamp(span.lowerBound))..<Int(clamping: sample.timestamp(span.upperBound))
    self.channels = channels
    self.forwards = forwards
  }

  func read(count: Int) throws -> [Float] {
    while piece.count < count * channels, !unread.isEmpty {
      let frames = unread.suffix(pieceLength)
      unread = unread.dropLast(frames.count)
      let samples = try forwards(sample.time(Int64(frames.lowerBound)))?.read(count: frames.count)
      piece = (samples ?? Array(repeating: 0, count: frames.count * channels)) + piece
    }
    return piece.takeReversed(frames: count, channels: channels)
  }
}

extension [Float] {
  /// Removes the last sample frames, and returns them backwards. Silence stands for those that are lacking.
  mutating func takeReversed(frames: Int, channels: Int) -> [Float] {
    var block: [Float] = []
    while !isEmpty, block.count < frames * channels {
      block += self[(count - channels)...]
      removeLast(channels)
    }
    return block + repeatElement(0, count: frames * channels - block.count)
  }
}
