import EditModel
import Media
import TimelineModel

/// The decoded sound of one track over a whole composition, cut at the sample. Owned by one thread.
final class JoinedFeed: SoundFeed {
  private struct Stretch {
    /// Where it starts in the source; nil for silence.
    let start: Time?
    /// The sample frames that it fills in the result. The last stretch goes on beyond them.
    let frames: Range<Int>
  }

  /// On each side of a join, where a step in the wave would click.
  private static let fade: Time = Time(seconds: 0.002)

  private let decoder: SoundDecoder
  private let stretches: [Stretch]
  private let fadeLength: Int
  /// -1 until reading begins.
  private var stretchNumber: Int = -1
  /// The number of the next sample frame.
  private var cursor: Int = 0

  private init(_ decoder: SoundDecoder, stretches: [Stretch]) {
    self.decoder = decoder
    self.stretches = stretches
    fadeLength = Int(TimeBase(perSecond: decoder.sampleRate).timestamp(Self.fade))
  }

  /// The sound begins at `start`, in the result's time.
  convenience init(_ decoder: SoundDecoder, composition: Composition, start: Time) {
    let sample = TimeBase(perSecond: decoder.sampleRate)
    // Each end is rounded on the result's clock, so the errors do not add up.
    func frame(at time: Time) -> Int { Int(clamping: sample.timestamp(max(.zero, time - start))) }
    let stretches = composition.soundSpans(from: start).map { origin, span in
      Stretch(
        start: origin + max(start, span.lowerBound), frames: frame(at: span.lowerBound)..<frame(at: span.upperBound))
    }
    self.init(decoder, stretches: stretches)
  }

  /// These spans of the source, one after the other, and then silence.
  convenience init(_ decoder: SoundDecoder, spans: [Range<Time>]) {
    let sample = TimeBase(perSecond: decoder.sampleRate)
    var stretches: [Stretch] = []
    var end = Time.zero
    var first = 0
    for span in spans {
      end += span.upperBound - span.lowerBound
      let limit = Int(clamping: sample.timestamp(end))
      stretches.append(Stretch(start: span.lowerBound, frames: first..<limit))
      first = limit
    }
    self.init(decoder, stretches: stretches + [Stretch(start: nil, frames: first..<first)])
  }

  var isExhausted: Bool { isInLastStretch && (stretches.last?.start == nil || decoder.isExhausted) }
  private var isInLastStretch: Bool { stretchNumber >= stretches.count - 1 }

  func read(count: Int) throws -> [Float] {
    var samples: [Float] = []
    let end = cursor + count
    while cursor < end {
      while stretchNumber < 0 || (!isInLastStretch && cursor >= stretches[stretchNumber].frames.upperBound) {
        stretchNumber += 1
        try stretches[stretchNumber].start.map(decoder.seek(to:))
      }
      let stretch = stretches[stretchNumber]
      let taken = cursor..<(isInLastStretch ? end : min(end, stretch.frames.upperBound))
      var block =
        stretch.start == nil
        ? [Float](repeating: 0, count: taken.count * decoder.channels) : try decoder.read(count: taken.count)
      let first = stretch.frames.lowerBound
      let limit = stretch.frames.upperBound
      if stretchNumber > 0 { fade(&block, of: taken, over: first..<first + fadeLength, silentAt: first) }
      if !isInLastStretch { fade(&block, of: taken, over: limit - fadeLength..<limit, silentAt: limit) }
      samples += block
      cursor = taken.upperBound
    }
    return samples
  }

  /// `block` holds the sample frames `frames`.
  private func fade(_ block: inout [Float], of frames: Range<Int>, over edge: Range<Int>, silentAt join: Int) {
    for frame in edge.clamped(to: frames) {
      let gain = Float(abs(frame - join)) / Float(fadeLength)
      let first = (frame - frames.lowerBound) * decoder.channels
      for index in first..<first + decoder.channels { block[index] *= gain }
    }
  }
}
