/// When each frame of a clip is on screen. Frames are numbered from 0 in display order, and frame 0 starts at time 0.
public struct FrameIndex: Equatable, Sendable {
  public let duration: Time
  /// The frames that decoding can start from, ascending. Frame 0 is always one.
  public let keyframes: [Int]
  /// The shortest time that a frame stays on screen, not counting frames that share a timestamp.
  public let shortestFrame: Time
  private let starts: [Time]

  /// Nil unless `starts` begins at zero, never decreases and ends before `duration`.
  public init?(starts: [Time], duration: Time, keyframes: [Int] = []) {
    guard starts.first == .zero, let last = starts.last, last < duration else { return nil }
    var shortest = duration - last
    for frame in starts.indices.dropFirst() {
      let length = starts[frame] - starts[frame - 1]
      if length < .zero { return nil }
      if length > .tolerance { shortest = min(shortest, length) }
    }
    self.starts = starts
    self.duration = duration
    self.keyframes = Set(keyframes.filter(starts.indices.contains) + [0]).sorted()
    shortestFrame = shortest
  }

  /// An index of evenly spaced frames. Nil unless the count and the rate are positive.
  public init?(frameCount: Int, framesPerSecond: Double, keyframes: [Int] = []) {
    guard frameCount > 0, framesPerSecond > 0 else { return nil }
    self.init(
      starts: (0..<frameCount).map { Time(seconds: Double($0) / framesPerSecond) },
      duration: Time(seconds: Double(frameCount) / framesPerSecond), keyframes: keyframes)
  }

  public var frameCount: Int { starts.count }
  public var lastFrame: Int { starts.count - 1 }

  /// When `frame` appears. Numbers past the last frame give the duration, and negative ones zero.
  public func start(of frame: Int) -> Time {
    frame < starts.count ? starts[max(0, frame)] : duration
  }

  /// The frame on screen at `time`, or about to be within `Time.tolerance`. Of frames that share a start, the last.
  public func frame(at time: Time) -> Int {
    let limit = time + .tolerance
    return max(0, starts.countLeading { $0 <= limit } - 1)
  }

  /// The frame that `position` names, held inside the clip.
  public func frame(at position: Position) -> Int {
    switch position {
    case .time(let time): frame(at: time)
    case .frame(let frame): frame.clamped(to: 0...lastFrame)
    }
  }

  /// The last keyframe that is not after `frame`.
  public func keyframe(atOrBefore frame: Int) -> Int {
    keyframes[max(0, keyframes.countLeading { $0 <= frame } - 1)]
  }

  /// The first keyframe after `frame`.
  public func keyframe(after frame: Int) -> Int? {
    let next = keyframes.countLeading { $0 <= frame }
    return next < keyframes.count ? keyframes[next] : nil
  }

  /// How many frames begin more than the tolerance before `time`.
  func frameCount(before time: Time) -> Int {
    let limit = time - .tolerance
    return time >= duration ? starts.count : starts.countLeading { $0 < limit }
  }

  /// The start of a frame, or the clip's end.
  package func nearestBoundary(to time: Time) -> Time { boundary(near: time, within: .zero...duration) }

  /// The frame boundary inside `bounds` that is nearest to `time`. Where there is none, the nearest time inside.
  func boundary(near time: Time, within bounds: ClosedRange<Time>) -> Time {
    let wanted = time.clamped(to: bounds)
    let next = starts.countLeading { $0 <= wanted }
    let candidates = [start(of: next - 1), start(of: next)].filter(bounds.contains)
    return candidates.min { abs(($0 - wanted).ticks) < abs(($1 - wanted).ticks) } ?? wanted
  }
}
