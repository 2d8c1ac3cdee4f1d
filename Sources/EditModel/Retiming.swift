import TimelineModel

/// How a part of a source plays at another speed. Frames are skipped or repeated, so that the frame rate stays.
///
/// A source that stores only changes has no rate to keep. Its pictures are moved in time instead, and only those are
/// skipped that would last less than a sixtieth of a second.
package struct Retiming: Hashable, Sendable {
  /// How many frames a source's usual frame length is judged by.
  private static let sampleCount: Int = 101
  /// Frames that usually last longer than this are separate pictures, not motion.
  private static let longestStep: Time = Time(seconds: 0.125)
  private static let sparseStep: Time = Time(seconds: 1.0 / 60)

  /// As it was asked for. The result lasts whole steps, so the real speed differs by up to half a step in all.
  package let speed: Double
  package let length: Time
  private let stepCount: Int
  /// The steps at which a frame begins. Nil if one does at each.
  private let changes: [Int]?
  private let selection: Selection
  private let index: FrameIndex

  package init(_ selection: Selection, of index: FrameIndex, speed: Double) {
    let usual = Self.frameStep(of: index)
    let step = usual ?? Self.sparseStep
    self.speed = speed.clamped(to: SpanEffect.speedRange)
    self.selection = selection
    self.index = index
    stepCount = max(1, Int((selection.length / step / self.speed).rounded()))
    length = step * Double(stepCount)
    changes = usual == nil ? Self.changes(in: selection, of: index, stepCount: stepCount) : nil
  }

  /// Of the result.
  package var frameCount: Int { changes?.count ?? stepCount }

  /// When the result's frame of this number appears, counted from the first.
  package func start(of number: Int) -> Time { length * share(before: number) }

  /// The source's frame that the result's frame of this number shows.
  package func frame(_ number: Int) -> Int {
    index.frame(at: sourceTime(of: number)).clamped(to: selection.frames.lowerBound...selection.lastFrame)
  }

  /// In slow motion: whether the result's frame of this number shows the second half of its source frame's time.
  package func isInSecondHalf(_ number: Int) -> Bool {
    let shown = frame(number)
    return sourceTime(of: number) + .tolerance >= (index.start(of: shown) + index.start(of: shown + 1)) * 0.5
  }

  package func hash(into hasher: inout Hasher) {
    hasher.combine(speed)
    hasher.combine(selection)
  }

  private func sourceTime(of number: Int) -> Time { selection.start + selection.length * share(before: number) }

  private func share(before number: Int) -> Double {
    let step = changes.map { number < $0.count ? $0[number] : stepCount } ?? number
    return Double(step) / Double(stepCount)
  }

  private static func changes(in selection: Selection, of index: FrameIndex, stepCount: Int) -> [Int] {
    selection.frames.dropFirst().reduce(into: [0]) { steps, frame in
      let share = (index.start(of: frame) - .tolerance * 0.5 - selection.start) / max(.tolerance, selection.length)
      let step = Int((share * Double(stepCount)).rounded(.up))
      if step > steps[steps.count - 1], step < stepCount { steps.append(step) }
    }
  }

  /// The mean where the frames are evenly spaced, as coarse timestamps make single lengths wrong. Otherwise the
  /// median, which a recording's long pauses do not move. Nil where no length is usual, or the usual one is long.
  private static func frameStep(of index: FrameIndex) -> Time? {
    guard index.lastFrame > 0 else { return nil }
    let mean = index.start(of: index.lastFrame) * (1 / Double(index.lastFrame))
    let lengths = stride(from: 0, to: index.lastFrame, by: max(1, index.lastFrame / sampleCount))
      .map { index.start(of: $0 + 1) - index.start(of: $0) }.sorted()
    let median = lengths[lengths.count / 2]
    // At the median's rate, a burst of quicker frames would lose most of them.
    let hasBursts = lengths[lengths.count / 10] * 2 < median && median > sparseStep * 2.5
    guard median <= longestStep, !hasBursts else { return nil }
    let isEven = abs((mean - median) / .tolerance) <= 1
    return max(isEven ? mean : median, .tolerance * 2)
  }
}
