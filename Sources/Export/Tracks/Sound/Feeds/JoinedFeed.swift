import Media
import TimelineModel

/// Decoded sounds, one after the other, with no step in the wave between them. Owned by one thread.
final class JoinedFeed: SoundFeed {
  struct Piece {
    /// The sample frames that it fills. The last piece goes on beyond them.
    let frames: Range<Int>
    /// Whether it may well carry on the sound before it, as the files of one recording do. A fade would then be heard.
    var mayCarryOn: Bool = false
    /// Gives its sound from the first of those frames, or nil for silence.
    let open: () throws -> (any SoundFeed)?
  }

  /// On each side of a join, where a step in the wave would click.
  private static let fade: Time = Time(seconds: 0.002)
  /// How many sample frames show how sharply a wave bends.
  private static let recentFrames: Int = 64

  private let channels: Int
  private let fadeLength: Int
  private let pieces: AnyIterator<Piece>
  /// Nil until reading begins.
  private var piece: Piece?
  private var upcoming: Piece?
  private var feed: (any SoundFeed)?
  private var isPastJoin: Bool = false
  /// The number of the next sample frame.
  private var cursor: Int = 0
  private var recent: [Float] = []
  /// For each channel, the sample before a piece that did not carry on after all.
  private var held: [Float?] = []

  init(_ pieces: some Sequence<Piece>, sampleRate: Int, channels: Int) {
    self.channels = channels
    self.pieces = AnyIterator(pieces.makeIterator())
    fadeLength = max(1, Int(TimeBase(perSecond: sampleRate).timestamp(Self.fade)))
    upcoming = self.pieces.next()
  }

  /// These spans of one source, one after the other, and then silence.
  convenience init(_ decoder: SoundDecoder, spans: [Range<Time>]) {
    let sample = TimeBase(perSecond: decoder.sampleRate)
    var pieces: [Piece] = []
    var end = Time.zero
    var first = 0
    for span in spans {
      end += span.length
      let limit = Int(clamping: sample.timestamp(end))
      pieces.append(
        Piece(frames: first..<limit) {
          try decoder.seek(to: span.lowerBound)
          return decoder
        })
      first = limit
    }
    self.init(
      pieces + [Piece(frames: first..<first) { nil }], sampleRate: decoder.sampleRate, channels: decoder.channels)
  }

  var isExhausted: Bool { upcoming == nil && feed?.isExhausted != false }

  func read(count: Int) throws -> [Float] {
    var samples: [Float] = []
    let end = cursor + count
    while cursor < end {
      while let next = upcoming, cursor >= piece?.frames.upperBound ?? 0 {
        isPastJoin = piece != nil
        piece = next
        upcoming = pieces.next()
        // The last piece's readers go first, so that the next can have their demuxer.
        feed = nil
        feed = try next.open()
      }
      let frames = piece?.frames ?? 0..<0
      let taken = cursor..<(upcoming == nil ? end : min(end, frames.upperBound))
      var block = try feed?.read(count: taken.count) ?? [Float](repeating: 0, count: taken.count * channels)
      if isPastJoin { smoothStart(of: &block, frames: taken, join: frames.lowerBound) }
      if upcoming?.mayCarryOn == false {
        change(&block, of: taken, over: frames.upperBound - fadeLength..<frames.upperBound) { sample, _, share in
          sample * (1 - share)
        }
      }
      recent += block
      recent.removeFirst(max(0, recent.count - Self.recentFrames * channels))
      samples += block
      cursor = taken.upperBound
    }
    return samples
  }

  private func smoothStart(of block: inout [Float], frames: Range<Int>, join: Int) {
    let edge = join..<join + fadeLength
    guard piece?.mayCarryOn == true else {
      return change(&block, of: frames, over: edge) { sample, _, share in sample * share }
    }
    if frames.lowerBound == join { held = (0..<channels).map { sampleBeforeStep(to: block[$0], in: $0) } }
    // A codec smears a file's first samples, so taking away the step that they show would leave a click.
    change(&block, of: frames, over: edge) { sample, channel, share in
      held[channel].map { $0 + (sample - $0) * share } ?? sample
    }
  }

  /// Nil if the wave bends no more sharply there than it did before.
  private func sampleBeforeStep(to sample: Float, in channel: Int) -> Float? {
    let wave = stride(from: channel, to: recent.count, by: channels).map { recent[$0] } + [sample]
    let bends = wave.indices.dropFirst(2).map { abs(wave[$0] - 2 * wave[$0 - 1] + wave[$0 - 2]) }
    guard let last = bends.last, last > 2 * (bends.dropLast().max() ?? 0) else { return nil }
    return wave[wave.count - 2]
  }

  /// `block` holds the sample frames `frames`. `changed` gets each sample in `edge`, its channel, and the share of the
  /// edge that lies before it.
  private func change(
    _ block: inout [Float], of frames: Range<Int>, over edge: Range<Int>, to changed: (Float, Int, Float) -> Float
  ) {
    for frame in edge.clamped(to: frames) {
      let share = Float(frame - edge.lowerBound) / Float(edge.count)
      let first = (frame - frames.lowerBound) * channels
      for channel in 0..<channels { block[first + channel] = changed(block[first + channel], channel, share) }
    }
  }
}
