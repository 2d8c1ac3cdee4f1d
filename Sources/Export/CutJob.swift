import Media
import Support
import TimelineModel

/// What every step of one export works from. Owned by one thread.
struct CutJob {
  let file: MediaFile
  let index: VideoIndex
  let contents: FileContents
  let container: Container
  /// The output, for messages.
  let path: FilePath
  let cancellation: Cancellation

  /// Whether the picture would lie on its side, or be mirrored, if it were copied.
  var losesRotation: Bool { !container.holdsRotation && file.firstFrame.traits.orientation != .upright }

  func videoTimeBase(for selection: Selection) -> TimeBase {
    if container.countsFrames {
      return FrameStamps.grid(for: selection, of: index.frames, frameStep: contents.frameStep)
    }
    // MP4 holds a frame's length in 31 bits, which a very fine time base fills within seconds.
    let isUsable = file.format == "mov" && file.video.timeBase.time(200_000) >= Time(seconds: 1)
    return isUsable ? file.video.timeBase : TimeBase(perSecond: 90_000)
  }

  /// The plan that comes nearest to `mode`, and what the user should know about the difference.
  func plan(_ selection: Selection, mode: CutMode) throws -> (plan: CutPlan, notice: String?) {
    if mode == .encode { return (CutPlan(encoding: selection), nil) }
    let wanted = mode == .keyframe ? CutPlan.widenedToKeyframes(selection, index: index) : selection
    do {
      let (plan, metUnsafeKeyframes) = try splicePlan(wanted, onlyCopies: mode == .keyframe)
      guard plan.encodedFrames > 0, mode == .keyframe || metUnsafeKeyframes else { return (plan, nil) }
      let reason =
        metUnsafeKeyframes
        ? "a copy cannot resume at their open keyframes" : "they depend on frames that the source hides"
      return (plan, "\(plan.encodedFrames) frames were encoded: \(reason)")
    } catch let refusal as SpliceRefusal {
      guard mode == .exact else { throw Failure(path, "the video cannot be copied: \(refusal.reason)") }
      return (CutPlan(encoding: selection), Self.notice(of: refusal))
    }
  }

  static func notice(of refusal: SpliceRefusal) -> String { "the whole range was encoded: \(refusal.reason)" }

  private func splicePlan(_ selection: Selection, onlyCopies: Bool) throws -> (CutPlan, metUnsafeKeyframes: Bool) {
    let (format, codec) = (contents.videoFormat(), file.video.codecName)
    guard container.holds(format) else { throw SpliceRefusal(reason: "\(container.name) cannot hold \(codec)") }
    if losesRotation, !onlyCopies { throw SpliceRefusal(reason: "\(container.name) cannot store its rotation") }
    if container.family == .ogg, videoTimeBase(for: selection) != file.video.timeBase {
      throw SpliceRefusal(reason: "Ogg cannot store the times of its frames")
    }

    let (reader, splicer) = (try VideoReader(file, index: index), makeSplicer(for: format, container: container))
    let (opening, fileOpening) = (index.packet(ofFrame: selection.frames.lowerBound), index.packet(ofFrame: 0))
    var hasUnsafeKeyframes = false
    let plan = try CutPlan(splicing: selection, index: index) { place in
      try cancellation.check()
      try reader.seek(toPacket: place)
      let entry = try reader.next().map { splicer.entry(at: $0.packet) } ?? .unsafe
      // With nothing before it in the output, a keyframe does as well as it does after a seek.
      if entry == .unsafe, place == opening, onlyCopies || place == fileOpening { return .open }
      hasUnsafeKeyframes = hasUnsafeKeyframes || entry == .unsafe
      return entry
    }
    if plan.copiedFrames == 0, hasUnsafeKeyframes {
      throw SpliceRefusal(reason: "its keyframes are open, so a copy cannot resume at any of them")
    }
    guard plan.isSpliced else { return (plan, hasUnsafeKeyframes) }
    guard spliceableCodecs.contains(format.codec) else { throw SpliceRefusal(reason: "\(codec) cannot be spliced") }
    if container.countsFrames, index.reorderDepth > 0 {
      throw SpliceRefusal(reason: "\(container.name) cannot store the display times that a splice needs")
    }
    return (plan, hasUnsafeKeyframes)
  }
}
