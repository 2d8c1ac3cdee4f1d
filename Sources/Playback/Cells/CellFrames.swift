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

  /// A decoded frame, and the positions that show it.
  private typealias Shown = (frame: VideoFrame, positions: Range<Int>)

  /// The frame to show.
  private(set) var current: VideoFrame
  private let decoder: FrameDecoder
  private let frames: FrameIndex
  private let composition: Composition
  /// The one that the decoder is in.
  private var stretch: Composition.Stretch
  private var ahead: Shown?
  private var changedAt: Time = .zero
  /// The newest frame that has been shown or passed over.
  private var newest: Shown
  /// No position before this one is to be decoded any more.
  private var floor: Int
  /// From a seek until a frame comes out. Seeking again meanwhile could go on for ever.
  private var isLanding: Bool = false

  /// The composition is not empty, and `first` is its first frame.
  init(_ file: MediaFile, index: VideoIndex, composition: Composition, first: VideoFrame) throws {
    decoder = try FrameDecoder(file, index: index, purpose: .oneOfMany)
    frames = index.frames
    self.composition = composition
    stretch = composition.stretches[0]
    floor = stretch.firstPosition(from: first.number + 1)
    current = first
    newest = (first, 0..<floor)
  }

  /// Does one packet's worth of work toward what is due after `elapsed`.
  func advance(to elapsed: Time) throws -> Progress {
    if let next = ahead {
      let due = composition.start(ofPosition: next.positions.lowerBound, in: frames)
      guard due <= elapsed else { return .restsUntil(due) }
      newest = next
      ahead = nil
      let lateness = elapsed - composition.start(ofPosition: next.positions.upperBound, in: frames)
      if lateness < Self.mostLateness || elapsed - changedAt > Self.longestFreeze {
        current = next.frame
        changedAt = elapsed
      }
      skipToKeyframe(ifNearerThan: lateness, at: elapsed)
      return .working
    }
    let goal = max(floor, composition.position(at: elapsed, in: frames))
    guard goal < composition.frameCount else {
      current = newest.frame
      return elapsed < composition.length ? .restsUntil(composition.length) : .over
    }
    if !isLanding { try head(for: goal) }
    let wanted = stretch.frame(atPosition: min(goal, stretch.positions.upperBound - 1))
    switch try decoder.step(wanting: { $0 >= wanted }) {
    case .frame(let frame):
      isLanding = false
      let positions = stretch.firstPosition(from: frame.number)..<stretch.firstPosition(from: frame.number + 1)
      if !positions.isEmpty, positions.lowerBound >= newest.positions.upperBound { ahead = (frame, positions) }
      floor = max(floor, positions.upperBound)
    case .ended:
      isLanding = false
      floor = max(floor, stretch.positions.upperBound)
    case .working: break
    }
    return .working
  }

  /// Only a new stretch is worth going back for.
  private func head(for position: Int) throws {
    guard let due = composition.stretch(atPosition: position) else { return }
    let frame = due.frame(atPosition: position)
    isLanding = (due.position != stretch.position || frame >= decoder.position) && decoder.needsSeek(to: frame)
    stretch = due
    if isLanding { try decoder.head(for: frame) }
  }

  /// A decoder that is far behind only wastes the processor; it is better off waiting at the next keyframe.
  private func skipToKeyframe(ifNearerThan lateness: Time, at elapsed: Time) {
    guard lateness > Self.hopelessLateness, let due = composition.stretch(at: elapsed),
      let keyframe = frames.keyframe(after: due.frame(atPosition: composition.position(at: elapsed, in: frames)))
    else { return }
    let position = due.firstPosition(from: keyframe)
    if position < due.positions.upperBound, due.start(ofPosition: position, in: frames) - elapsed < lateness {
      floor = max(floor, position)
    }
  }
}
