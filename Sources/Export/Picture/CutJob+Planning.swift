import EditModel
import Media
import Support
import TimelineModel

extension CutJob {
  /// The plan that comes nearest to the mode. Its notice says what the user should know about the difference.
  func plan(_ asked: Composition) throws -> CutPlan {
    // Elsewhere a typed time inside a frame shortens that frame.
    let composition =
      container.hasFixedRate ? Composition(asked.selections.map { index.frames.selection(of: $0.frames) }) : asked
    if container.content != .film || options.mode == .encode || redraws {
      return CutPlan(encoding: composition)
    }
    let onlyCopies = options.mode == .keyframe
    do {
      var (plan, metUnsafeKeyframes) = try splicePlan(
        onlyCopies ? Composition(CutPlan.widenedToKeyframes(composition.selections, index: index)) : composition,
        onlyCopies: onlyCopies)
      guard plan.encodedFrames > 0, onlyCopies || metUnsafeKeyframes else { return plan }
      let reason =
        metUnsafeKeyframes
        ? "a copy cannot resume at their open keyframes" : "they depend on frames that the source hides"
      plan.notice = "\(plan.encodedFrames) frames are encoded: \(reason)"
      return plan
    } catch let refusal as SpliceRefusal {
      guard !onlyCopies else { throw Failure(path, "the video cannot be copied: \(refusal.reason)") }
      return CutPlan(encoding: composition, because: refusal.reason)
    }
  }

  private func splicePlan(_ composition: Composition, onlyCopies: Bool) throws -> (CutPlan, metUnsafeKeyframes: Bool) {
    let format = videoFormat(for: composition)
    let codec = file.video.codecName
    // A user who asks for nothing but a copy gets it, even if fewer players will take it.
    let isTolerated = onlyCopies && container.family == .quickTime && container.stores(format)
    guard mayKeepCodec(of: format) || isTolerated else {
      throw SpliceRefusal(
        reason: container.family == .quickTime && container.stores(format)
          ? "few players take \(codec) in \(container.name)" : "\(container.name) cannot hold \(codec)")
    }
    if losesRotation, !onlyCopies || options.rotation != 0 {
      throw SpliceRefusal(reason: "\(container.name) cannot store its rotation")
    }
    if container.family == .ogg, videoTimeBase(for: composition) != file.video.timeBase {
      throw SpliceRefusal(reason: "Ogg cannot store the times of its frames")
    }

    let splicer = makeSplicer(for: format, container: container)
    let opening = index.packet(ofFrame: composition.frame(atPosition: 0))
    let fileOpening = index.packet(ofFrame: 0)
    var hasUnsafeKeyframes = false
    var plan = try CutPlan(splicing: composition, index: index) { packet, isInFirstStretch in
      try cancellation.check()
      let entry = try pictures.reader(atPacket: packet).next().map { splicer.entry(at: $0.packet) } ?? .unsafe
      // With nothing before it in the output, a keyframe does as well as it does after a seek.
      if entry == .unsafe, isInFirstStretch, packet == opening, onlyCopies || packet == fileOpening { return .open }
      hasUnsafeKeyframes = hasUnsafeKeyframes || entry == .unsafe
      return entry
    }
    if plan.copiedFrames == 0, hasUnsafeKeyframes {
      throw SpliceRefusal(reason: "its keyframes are open, so a copy cannot resume at any of them")
    }
    if !mayKeepCodec(of: format) { plan.notice = "few players take \(codec) in \(container.name)" }
    guard plan.isSpliced else { return (plan, hasUnsafeKeyframes) }
    guard format.codec.isSpliceable else { throw SpliceRefusal(reason: "\(codec) cannot be spliced") }
    if !container.storesDisplayTimes(of: format.codec), index.reorderDepth > 0 {
      throw SpliceRefusal(reason: "\(container.name) cannot store the display times that a splice needs")
    }
    return (plan, hasUnsafeKeyframes)
  }
}
