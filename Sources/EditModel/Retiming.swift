import TimelineModel

/// How a part of a source plays at another speed. Frames are skipped or repeated, so that the frame rate stays.
package struct Retiming: Hashable, Sendable {
  /// How many frames a source's usual frame length is judged by.
  private static let sampleCount: Int = 101

  /// As it was asked for. The result holds whole frames, so the real speed differs by up to half a frame in all.
  package let speed: Double
  /// Of the result.
  package let frameCount: Int
  package let length: Time
  private let selection: Selection
  private let index: FrameIndex

  package init(_ selection: Selection, of index: FrameIndex, speed: Double) {
    let step = Self.frameStep(of: index)
    self.speed = speed.clamped(to: SpanEffect.speedRange)
    self.selection = selection
    self.index = index
    frameCount = max(1, Int((selection.length / step / self.speed).rounded()))
    length = step * Double(frameCount)
  }

  /// When the result's frame of this number appears, counted from the first.
  package func start(of number: Int) -> Time { length * (Double(number) / Double(frameCount)) }

  /// The source's frame that the result's frame of this number shows.
  package func frame(_ number: Int) -> Int {
    let time = selection.start + selection.length * (Double(number) / Double(frameCount))
    return index.frame(at: time).clamped(to: selection.frames.lowerBound...selection.lastFrame)
  }

  package func hash(into hasher: inout Hasher) {
    hasher.combine(speed)
    hasher.combine(selection)
  }

  /// The mean where the frames are evenly spaced, as coarse timestamps make single lengths wrong. Otherwise the
  /// median, which a screen recording's long pauses do not move.
  private static func frameStep(of index: FrameIndex) -> Time {
    guard index.lastFrame > 0 else { return min(index.duration, Time(seconds: 1.0 / 30)) }
    let mean = index.start(of: index.lastFrame) * (1 / Double(index.lastFrame))
    let lengths = stride(from: 0, to: index.lastFrame, by: max(1, index.lastFrame / sampleCount))
      .map { index.start(of: $0 + 1) - index.start(of: $0) }.sorted()
    let median = lengths[lengths.count / 2]
    let isEven = abs((mean - median) / .tolerance) <= 1
    return max(isEven ? mean : median, .tolerance * 2)
  }
}
