/// Keeps the wave from stepping at joins, where it would click.
struct JoinDeclicker {
  /// How many sample frames show how sharply a wave bends.
  private static let recentFrames: Int = 64

  private let channels: Int
  /// On each side of a join, in sample frames: 2 ms.
  private let fadeLength: Int
  private var lastJoin: (frame: Int, mayCarryOn: Bool)?
  private var recent: [Float] = []
  /// For each channel, the sample before a join at which the audio did not carry on after all.
  private var held: [Float?] = []

  init(sampleRate: Int, channels: Int) {
    self.channels = channels
    fadeLength = max(1, sampleRate / 500)
  }

  /// Audio that may carry on is not faded, since that would be heard. It is smoothed only if it does step.
  mutating func join(at frame: Int, mayCarryOn: Bool) { lastJoin = (frame, mayCarryOn) }

  /// Gets all blocks in order, with the sample frames that each holds. None reaches over a join.
  mutating func smooth(_ block: inout [Float], frames: Range<Int>, fadingOutAt end: Int?) {
    if let (join, mayCarryOn) = lastJoin {
      if frames.lowerBound == join {
        held = (0..<channels).map { mayCarryOn ? sampleBeforeStep(to: block[$0], in: $0) : 0 }
      }
      // A codec smears a file's first samples, so taking away the step that they show would leave a click.
      change(&block, of: frames, over: join..<join + fadeLength) { sample, channel, share in
        held[channel].map { $0 + (sample - $0) * share } ?? sample
      }
    }
    if let end { change(&block, of: frames, over: end - fadeLength..<end) { sample, _, share in sample * (1 - share) } }
    recent = (recent + block.suffix(Self.recentFrames * channels)).suffix(Self.recentFrames * channels)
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
