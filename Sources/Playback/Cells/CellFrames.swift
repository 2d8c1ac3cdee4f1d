import EditModel
import Media
import Support
import TimelineModel

/// Decodes a composition against the clock, one frame ahead, and skips what it is too late for. Owned by a cell's thread.
final class CellFrames {
  enum Progress: Equatable {
    /// Ask again at once.
    case working
    /// Nothing changes before this much of the composition has passed.
    case restsUntil(Time)
    case over
  }

  /// A frame that is later than this is not worth scaling, if the picture has moved within `longestFreeze`.
  private static let mostLateness: Time = Time(seconds: 0.1)
  private static let longestFreeze: Time = Time(seconds: 0.08)
  /// Less than this can be made up for by decoding on.
  private static let hopelessLateness: Time = Time(seconds: 0.25)

  /// The frame to show.
  private(set) var current: VideoFrame
  private let decoder: FrameDecoder
  private let frames: FrameIndex
  private let composition: Composition
  private let ranges: [Range<Int>]
  private var ahead: VideoFrame?
  private var changedAt: Time = .zero
  /// The newest frame that has been shown or passed over.
  private var newest: VideoFrame
  /// No frame before this one is to be decoded any more.
  private var floor: Int = 0
  private var isExhausted: Bool = false
  /// From a seek until a frame comes out. Seeking again meanwhile could go on for ever.
  private var isLanding: Bool = false

  init(_ file: MediaFile, index: VideoIndex, composition: Composition, first: VideoFrame) throws {
    decoder = try FrameDecoder(file, index: index, purpose: .oneOfMany)
    frames = index.frames
    self.composition = composition
    ranges = composition.stretches.map(\.frames)
    current = first
    newest = first
  }

  /// Does one packet's worth of work toward what is due after `elapsed`.
  func advance(to elapsed: Time) throws -> Progress {
    if let frame = ahead {
      let due = composition.start(ofFrame: frame.number, in: frames)
      guard due <= elapsed else { return .restsUntil(due) }
      newest = frame
      ahead = nil
      let lateness = elapsed - composition.start(ofFrame: frame.number + 1, in: frames)
      if lateness < Self.mostLateness || elapsed - changedAt > Self.longestFreeze {
        current = frame
        changedAt = elapsed
      }
      skipToKeyframe(ifNearerThan: lateness, at: elapsed)
      return .working
    }
    let lowest = max(newest.number + 1, floor, composition.frame(at: elapsed, in: frames))
    guard !isExhausted, let range = ranges.first(where: { $0.upperBound > lowest }) else {
      current = newest
      return elapsed < composition.length ? .restsUntil(composition.length) : .over
    }
    let goal = max(lowest, range.lowerBound)
    if !isLanding, goal >= decoder.position, decoder.needsSeek(to: goal) {
      try decoder.head(for: goal)
      isLanding = true
    }
    switch try decoder.step(wanting: { $0 >= goal }) {
    case .frame(let frame):
      isLanding = false
      if frame.number > newest.number, ranges.contains(where: { $0.contains(frame.number) }) { ahead = frame }
      floor = max(floor, frame.number + 1)
    case .ended: isExhausted = true
    case .working: break
    }
    return .working
  }

  /// A decoder that is far behind only wastes the processor; it is better off waiting at the next keyframe.
  private func skipToKeyframe(ifNearerThan lateness: Time, at elapsed: Time) {
    guard lateness > Self.hopelessLateness,
      let keyframe = frames.keyframe(after: composition.frame(at: elapsed, in: frames)),
      ranges.contains(where: { $0.contains(keyframe) }),
      composition.start(ofFrame: keyframe, in: frames) - elapsed < lateness
    else { return }
    floor = max(floor, keyframe)
  }
}
