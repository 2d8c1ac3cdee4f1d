import Support
import TimelineModel

/// A box that the user has put on one frame, to say what is to be followed.
package struct Pin: Hashable, Sendable {
  package let box: RedactionBox
  /// When that frame appears, on its source's clock.
  package let time: Time

  package init(_ box: RedactionBox, at time: Time) {
    self.box = box
    self.time = time
  }
}

/// Where a search has found what a box hides, in the frames of one source.
package struct FoundPath: Equatable, Sendable {
  /// Consecutive frames that are covered alike.
  package struct Step: Equatable, Sendable {
    package var frames: Range<Int>
    package var areas: [PixelRect]
    package var isSure: Bool
  }

  /// On one frame. Any more become one box round them all.
  package static let mostAreas: Int = 256
  /// Doubts that are no further apart than so many frames are one to look at.
  private static let doubtGap: Int = 15

  /// The size that the areas are measured on.
  package let picture: PixelSize
  /// Of the source, as it was searched.
  package let frameCount: Int
  package var fingerprint: String?
  /// False while the search is under way, and once it is outdated.
  package var isComplete: Bool = false
  /// Whether it was complete before the user corrected the box.
  private(set) var isOutdated: Bool = false
  /// Whether it was ever seen elsewhere while it was not where the box was drawn.
  package var hasMoved: Bool = false
  /// Whether there was too little in the box to look for.
  package var isPlain: Bool = false
  /// A place at which it shows whole. It stands in for the user's box once the source that has that is gone.
  package var sample: Pin?
  /// In order, and apart.
  package private(set) var steps: [Step] = []
  /// The frames that have a cover, in order.
  package private(set) var coveredFrames: [Range<Int>] = []
  /// The frames on which the search was unsure, in order.
  package private(set) var doubts: [Range<Int>] = []

  package init(picture: PixelSize, frameCount: Int) {
    self.picture = picture
    self.frameCount = frameCount
  }

  /// `frames` come after all that it has. An area that lies inside another is left out.
  package mutating func append(_ given: [PixelRect], during frames: Range<Int>, isSure: Bool) {
    guard !given.isEmpty, !frames.isEmpty else { return }
    guard given.count <= Self.mostAreas else {
      let (left, top) = (given.map(\.x).min() ?? 0, given.map(\.y).min() ?? 0)
      let size = PixelSize(width: (given.map(\.maxX).max() ?? 0) - left, height: (given.map(\.maxY).max() ?? 0) - top)
      return append([PixelRect(x: left, y: top, size: size)], during: frames, isSure: isSure)
    }
    let areas = Set(given).filter { area in !given.contains { $0 != area && $0.intersection(area) == area } }
      .sorted { ($0.y, $0.x, $0.maxX) < ($1.y, $1.x, $1.maxX) }
    if let last = steps.last, last.frames.upperBound == frames.lowerBound, last.areas == areas, last.isSure == isSure {
      steps[steps.count - 1].frames = last.frames.lowerBound..<frames.upperBound
    } else {
      steps.append(Step(frames: frames, areas: areas, isSure: isSure))
    }
    coveredFrames.extend(by: frames, across: 0)
    if !isSure { doubts.extend(by: frames, across: Self.doubtGap) }
  }

  package func boxes(on frame: Int) -> [RedactionBox] {
    let step = steps.dropFirst(steps.countLeading { $0.frames.upperBound <= frame }).first
    return step.flatMap { $0.frames.contains(frame) ? $0.areas.map { RedactionBox($0, in: picture) } : nil } ?? []
  }

  mutating func outdate() {
    isOutdated = isOutdated || isComplete
    isComplete = false
  }

  /// The same without one box on one frame.
  func removing(_ box: RedactionBox, on frame: Int) -> FoundPath {
    var path = self
    (path.steps, path.coveredFrames, path.doubts) = ([], [], [])
    for step in steps {
      path.append(step.areas, during: step.frames.clamped(to: 0..<frame), isSure: step.isSure)
      let rest = step.areas.filter { RedactionBox($0, in: picture) != box }
      path.append(rest, during: step.frames.clamped(to: frame..<frame + 1), isSure: step.isSure)
      path.append(step.areas, during: step.frames.clamped(to: frame + 1..<Int.max), isSure: step.isSure)
    }
    return path
  }
}

extension [Range<Int>] {
  /// `frames` begin no earlier than any that it has. They join the last if the gap is no longer.
  mutating func extend(by frames: Range<Int>, across gap: Int) {
    guard let last, frames.lowerBound - last.upperBound <= gap else { return append(frames) }
    self[count - 1] = last.lowerBound..<Swift.max(last.upperBound, frames.upperBound)
  }
}
