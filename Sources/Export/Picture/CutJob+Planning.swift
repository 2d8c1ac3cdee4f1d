import EditModel
import Media
import Support
import TimelineModel

extension CutJob {
  /// The plan that comes nearest to the mode. Its notice says what the user should know about the difference.
  func plan(_ ranges: [Selection]) throws -> CutPlan {
    if container.content != .film || options.mode == .encode || redraws {
      return CutPlan(encoding: Composition(ranges))
    }
    let onlyCopies = options.mode == .keyframe
    do {
      var (plan, metUnsafeKeyframes) = try splicePlan(
        Composition(onlyCopies ? CutPlan.widenedToKeyframes(ranges, index: index) : ranges), onlyCopies: onlyCopies)
      guard plan.encodedFrames > 0, onlyCopies || metUnsafeKeyframes else { return plan }
      let reason =
        metUnsafeKeyframes
        ? "a copy cannot resume at their open keyframes" : "they depend on frames that the source hides"
      plan.notice = "\(plan.encodedFrames) frames are encoded: \(reason)"
      return plan
    } catch let refusal as SpliceRefusal {
      guard !onlyCopies else { throw Failure(path, "the video cannot be copied: \(refusal.reason)") }
      return CutPlan(encoding: Composition(ranges), because: refusal.reason)
    }
  }

  private func splicePlan(_ composition: Composition, onlyCopies: Bool) throws -> (CutPlan, metUnsafeKeyframes: Bool) {
    let (format, codec) = (contents.videoFormat(), file.video.codecName)
    guard container.holds(format) else { throw SpliceRefusal(reason: "\(container.name) cannot hold \(codec)") }
    if losesRotation, !onlyCopies || options.rotation != 0 {
      throw SpliceRefusal(reason: "\(container.name) cannot store its rotation")
    }
    if container.family == .ogg, videoTimeBase(for: composition) != file.video.timeBase {
      throw SpliceRefusal(reason: "Ogg cannot store the times of its frames")
    }

    let (reader, splicer) = (try VideoReader(file, index: index), makeSplicer(for: format, container: container))
    let (opening, fileOpening) = (index.packet(ofFrame: composition.frame(atPosition: 0)), index.packet(ofFrame: 0))
    var hasUnsafeKeyframes = false
    let plan = try CutPlan(splicing: composition, index: index) { place, isInFirstStretch in
      try cancellation.check()
      try reader.seek(toPacket: place)
      let entry = try reader.next().map { splicer.entry(at: $0.packet) } ?? .unsafe
      // With nothing before it in the output, a keyframe does as well as it does after a seek.
      if entry == .unsafe, isInFirstStretch, place == opening, onlyCopies || place == fileOpening { return .open }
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
