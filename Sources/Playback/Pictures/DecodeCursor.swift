import EditModel
import Media
import Support

/// A frame to head for, and what to pick up on the way.
struct Goal: Equatable {
  let frame: Int
  /// Frames in here are all decoded. Outside it, those that nothing depends on are skipped.
  let dense: ClosedRange<Int>
  /// Nothing after `frame` is decoded, which gets it out sooner. Going on from there then takes a seek.
  var isLast: Bool = false
}

/// A decoder that can be steered packet by packet, and that notices frames which never come out.
///
/// It counts frames on the joined clock, and has only one file open at a time.
final class DecodeCursor {
  private typealias Open = (part: Join.Part, decoder: FrameDecoder)

  private let source: PictureSource
  private let purpose: FrameDecoder.Purpose
  private var open: Open?
  var deblockSkipping: FrameDecoder.DeblockSkipping = .none
  /// Frames in the pipeline that were allowed to be skipped.
  private var skipped: Set<Int> = []
  /// The frame that a seek was for, until something comes out.
  private var landing: Int?

  init(_ source: PictureSource, purpose: FrameDecoder.Purpose) {
    self.source = source
    self.purpose = purpose
  }

  /// The next frame that can come out without a seek, if there is one.
  var position: Int? {
    open.flatMap { $0.decoder.position < $0.part.frames.count ? $0.part.firstFrame + $0.decoder.position : nil }
  }

  /// How many frames come before `frame`; nil if it takes a seek, or another file, to get there.
  func distance(to frame: Int) -> Int? {
    guard let (part, decoder) = open, part.frames.contains(frame), !decoder.needsSeek(to: frame - part.firstFrame)
    else { return nil }
    return frame - part.firstFrame - decoder.position
  }

  /// From now on only exact frames come out.
  func resumeDeblocking() {
    deblockSkipping = .none
    if open?.decoder.resumeDeblocking() == true { landing = nil }
  }

  /// One packet's worth of work. `lost` are wanted frames that the decoder has passed without producing.
  func step(toward goal: Goal) throws -> (frame: VideoFrame?, lost: [Int]) {
    // Seeking again before anything has come out would freeze the picture during a fast drag.
    if landing == nil, distance(to: goal.frame) == nil {
      guard let (part, decoder) = try openFile(of: goal.frame) else { return (nil, [goal.frame]) }
      try decoder.head(for: goal.frame - part.firstFrame)
      skipped = []
      landing = goal.frame
    }
    guard let (part, decoder) = open else { return (nil, []) }
    let expected = part.firstFrame + decoder.position
    func isWanted(_ own: Int) -> Bool {
      let frame = part.firstFrame + own
      if goal.dense.contains(frame) || frame == goal.frame { return true }
      skipped.insert(frame)
      return false
    }
    decoder.deblockSkipping = deblockSkipping
    var frame: VideoFrame?
    switch try decoder.step(wanting: isWanted, endingAt: goal.isLast ? goal.frame - part.firstFrame : nil) {
    case .working: return (nil, [])
    case .frame(let decoded): frame = decoded.numbered(part.firstFrame + decoded.number)
    case .ended: break
    }
    let reached = frame?.number ?? part.frames.upperBound
    // Straight after a seek, a gradual refresh holds back frames that an earlier start would give.
    let first = max(expected, landing ?? expected)
    let lost = decoder.isEndingEarly ? [] : stride(from: first, to: reached, by: 1).filter { !skipped.contains($0) }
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
    guard let (part, decoder) = try openFile(of: frame) else { return nil }
    return try decoder.keyframe(atOrBefore: frame - part.firstFrame).map { $0.numbered(part.firstFrame + $0.number) }
  }

  /// Runs work of this cursor's that heads for `frame`. Nil if that cannot be read, and there are other files to go on
  /// with: the GOP is then black. It takes the store's lock.
  func surviving<Value>(toward frame: Int, in store: Monitor<FrameStore>, _ work: () throws -> Value) throws -> Value? {
    do {
      return try work()
    } catch  where source.footage.join.parts.count > 1 && Failure(error) != .cancelled {
      let failed = landing.take() ?? frame
      open = nil
      if store.update({ $0.markUnreadable(from: failed) }) { source.report(.unreadable(Failure(error))) }
      return nil
    }
  }

  /// Nil if the frame's file is missing.
  private func openFile(of frame: Int) throws -> Open? {
    if open?.part.frames.contains(frame) == true { return open }
    // The old decoder goes first, so that two never hold their pictures at once.
    open = nil
    let part = source.footage.join.part(ofFrame: frame)
    open = try source.footage[part].map {
      (part, try FrameDecoder($0.file, index: $0.index, purpose: purpose, card: source.card))
    }
    return open
  }
}
