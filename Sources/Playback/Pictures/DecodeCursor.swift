import Media

/// A frame to head for, and what to pick up on the way.
struct Goal: Equatable {
  let frame: Int
  /// Frames in here are all decoded. Outside it, those that nothing depends on are skipped.
  let dense: ClosedRange<Int>
  /// Nothing after `frame` is decoded, which gets it out sooner. Going on from there then takes a seek.
  var isLast: Bool = false
}

/// A decoder that can be steered packet by packet, and that notices frames which never come out.
final class DecodeCursor {
  private let decoder: FrameDecoder
  private let frameCount: Int
  /// Frames in the pipeline that were allowed to be skipped.
  private var skipped: Set<Int> = []
  /// The frame that a seek was for, until something comes out.
  private var landing: Int?

  init(_ source: PictureSource, purpose: FrameDecoder.Purpose) throws {
    decoder = try FrameDecoder(source.file, index: source.index, purpose: purpose, card: source.card)
    frameCount = source.index.frames.frameCount
  }

  var position: Int { decoder.position }

  /// How many frames come before `frame`; nil if it takes a seek to get there.
  func distance(to frame: Int) -> Int? { decoder.needsSeek(to: frame) ? nil : frame - decoder.position }

  func hurry(_ haste: FrameDecoder.Haste) { decoder.haste = haste }

  /// From now on only exact frames come out.
  func calmDown() { if decoder.calmDown() { landing = nil } }

  /// One packet's worth of work. `lost` are wanted frames that the decoder has passed without producing.
  func step(toward goal: Goal) throws -> (frame: VideoFrame?, lost: [Int]) {
    // Seeking again before anything has come out would freeze the picture during a fast drag.
    if landing == nil, decoder.needsSeek(to: goal.frame) {
      try decoder.head(for: goal.frame)
      skipped = []
      landing = goal.frame
    }
    let expected = decoder.position
    func isWanted(_ frame: Int) -> Bool {
      if goal.dense.contains(frame) || frame == goal.frame { return true }
      skipped.insert(frame)
      return false
    }
    let step = try decoder.step(wanting: isWanted, endingAt: goal.isLast ? goal.frame : nil)
    var frame: VideoFrame?
    switch step {
    case .working: return (nil, [])
    case .frame(let decoded): frame = decoded
    case .ended: break
    }
    let reached = frame?.number ?? frameCount
    // Straight after a seek, a gradual refresh holds back frames that an earlier start would give.
    let first = max(expected, landing ?? expected)
    let lost = stride(from: first, to: reached, by: 1).filter { !skipped.contains($0) }
    skipped = skipped.filter { $0 > reached }
    landing = nil
    return (frame, lost)
  }

  /// A step that feeds a packet and the one that takes its frame, so that the caller plans only once for both.
  func advance(toward goal: Goal) throws -> (frame: VideoFrame?, lost: [Int]) {
    let first = try step(toward: goal)
    return first.frame == nil && first.lost.isEmpty ? try step(toward: goal) : first
  }

  func keyframe(atOrBefore frame: Int) throws -> VideoFrame? {
    skipped = []
    landing = nil
    return try decoder.keyframe(atOrBefore: frame)
  }
}
