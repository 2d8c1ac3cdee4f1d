/// The part of a clip to keep: at least one frame, and the half-open span of time that they fill.
///
/// Both are stored because neither implies the other: frames can share a timestamp, and a typed edge can lie inside
/// a frame that is held for long.
public struct Selection: Hashable, Sendable {
  public let frames: Range<Int>
  public let start: Time
  public let end: Time

  public var length: Time { end - start }
  public var lastFrame: Int { frames.upperBound - 1 }

  public func time(of edge: SelectionEdge) -> Time { edge == .start ? start : end }

  package var span: Range<Time> { start..<max(start, end) }

  /// The same frames on a clock that starts elsewhere.
  package func moved(byFrames count: Int, time: Time) -> Selection {
    Selection(frames: frames.lowerBound + count..<frames.upperBound + count, start: start + time, end: end + time)
  }

  /// The part inside `limit`, which must share a frame with it. `span` is the time that those frames fill.
  package func clamped(toFrames limit: Range<Int>, span: Range<Time>) -> Selection {
    let inside = self.span.clamped(to: span)
    return Selection(frames: frames.clamped(to: limit), start: inside.lowerBound, end: inside.upperBound)
  }
}

/// Why two positions do not make a selection.
public enum SelectionError: Error, Equatable, Sendable {
  case startPastEndOfClip
  case endNotAfterStart
}

extension FrameIndex {
  /// The whole clip.
  public var everything: Selection { selection(of: 0..<frameCount) }

  /// These whole frames, held inside the clip and widened to at least one.
  public func selection(of frames: Range<Int>) -> Selection {
    let first = frames.lowerBound.clamped(to: 0...lastFrame)
    let limit = frames.upperBound.clamped(to: first + 1...frameCount)
    return Selection(frames: first..<limit, start: start(of: first), end: start(of: limit))
  }

  /// From the frame on screen at `start` through the last that begins before `end`. Nil means that end of the clip.
  public func selection(from start: Position?, to end: Position?) throws(SelectionError) -> Selection {
    let (first, startTime) = try firstFrame(at: start ?? .frame(0))
    let (limit, endTime) = frameLimit(at: end ?? .frame(frameCount))
    guard limit > first, endTime >= startTime else { throw .endNotAfterStart }
    if case .time = end, endTime == startTime { throw .endNotAfterStart }
    return Selection(frames: first..<limit, start: startTime, end: endTime)
  }

  /// Like `selection(from:to:)`, but times that hold no frame give the one frame at `start`.
  package func selection(start: Time, end: Time) -> Selection {
    let frame = frame(at: start)
    return (try? selection(from: start <= .zero ? nil : .time(start), to: .time(end)))
      ?? selection(of: frame..<frame + 1)
  }

  /// These frames, held inside the clip, for a span that would name others: where frames share a timestamp.
  package func selection(of frames: Range<Int>, during span: Range<Time>) -> Selection {
    Selection(frames: selection(of: frames).frames, start: span.lowerBound, end: span.upperBound)
  }

  /// A selection made on an estimate of this index. Edges on its frames move to real ones; typed times stay.
  package func selection(like old: Selection, of estimate: FrameIndex) -> Selection {
    let start = old.start == estimate.start(of: old.frames.lowerBound) ? start(of: frame(at: old.start)) : old.start
    let end = old.end == estimate.start(of: old.frames.upperBound) ? nearestBoundary(to: old.end) : old.end
    return selection(start: start, end: old.end == estimate.duration ? duration : end)
  }

  private func firstFrame(at position: Position) throws(SelectionError) -> (Int, Time) {
    let frame = frame(at: position)
    switch position {
    case .frame(let number):
      guard number < frameCount else { throw .startPastEndOfClip }
      return (frame, start(of: frame))
    case .time(let time):
      guard time < duration else { throw .startPastEndOfClip }
      return (frame, time - start(of: frame) <= .tolerance ? start(of: frame) : time)
    }
  }

  private func frameLimit(at position: Position) -> (Int, Time) {
    switch position {
    case .frame(let number):
      return (min(number, frameCount), start(of: number))
    case .time(let time):
      let limit = frameCount(before: time)
      return (limit, start(of: limit) - time <= .tolerance ? start(of: limit) : time)
    }
  }
}
