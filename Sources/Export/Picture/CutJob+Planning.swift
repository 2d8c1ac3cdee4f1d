import EditModel
import Media
import Support
import TimelineModel

extension CutJob {
  private var onlyCopies: Bool { options.mode == .keyframe }

  /// The plan that comes nearest to the mode. Its notice says what the user should know about the difference.
  ///
  /// An excerpt is planned as a part of its `whole`, so that its own ends do not count as cuts.
  func plan(_ asked: Composition, partOf whole: Composition? = nil, mayRewriteSlices: Bool = true) throws -> CutPlan {
    // Elsewhere a typed time inside a frame shortens that frame.
    let composition = container.hasFixedRate ? inWholeFrames(asked) : asked
    if container.content != .film || options.mode == .encode || redraws {
      return CutPlan(encoding: schedule(of: composition))
    }
    do {
      if onlyCopies, let obstacle = foreignObstacle(in: composition) { throw SpliceRefusal(reason: obstacle) }
      return try splicePlan(
        onlyCopies ? widenedToKeyframes(composition) : composition, partOf: whole ?? composition,
        mayRewriteSlices: mayRewriteSlices)
    } catch let refusal as SpliceRefusal {
      guard !onlyCopies else { throw Failure(path, "the video cannot be copied: \(refusal.reason)") }
      return CutPlan(encoding: schedule(of: composition), because: refusal.reason)
    }
  }

  private func splicePlan(_ composition: Composition, partOf whole: Composition, mayRewriteSlices: Bool) throws
    -> CutPlan
  {
    let format = videoFormat(for: composition)
    let codec = file.video.codec.title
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
    if model.traits.isCropped, ![.quickTime, .matroska].contains(container.family) {
      throw SpliceRefusal(reason: "\(container.name) cannot store its crop")
    }
    if file.hasSeparateAlpha, container.family != .matroska {
      throw SpliceRefusal(reason: "\(container.name) cannot store its transparency")
    }
    if container.family == .ogg, videoTimeBase(for: composition) != file.video.timeBase {
      throw SpliceRefusal(reason: "Ogg cannot store the times of its frames")
    }

    var (plan, hasUnsafeKeyframes) = try copyingPlan(
      schedule(of: composition), partOf: whole, mayRewriteSlices: mayRewriteSlices)
    if plan.copiedFrames == 0, hasUnsafeKeyframes {
      throw SpliceRefusal(reason: "its keyframes are open, so a copy cannot resume at any of them")
    }
    if !mayKeepCodec(of: format) { plan.notice = "few players take \(codec) in \(container.name)" }
    if plan.encodedFrames > 0, onlyCopies || hasUnsafeKeyframes {
      let reason =
        hasUnsafeKeyframes
        ? "a copy cannot resume at their open keyframes" : "they depend on frames that the source hides"
      plan.notice = "\(plan.encodedFrames - plan.touchedFrames) frames are encoded: \(reason)"
    }
    guard plan.isSpliced else { return plan }
    guard format.takesEdges, !file.firstFrame.hasPalette else {
      throw SpliceRefusal(reason: "\(codec) cannot be spliced")
    }
    if !container.storesDisplayTimes(of: format.codec), reorderDepth > 0 {
      throw SpliceRefusal(reason: "\(container.name) cannot store the display times that a splice needs")
    }
    return plan
  }

  private func copyingPlan(_ schedule: FrameSchedule, partOf whole: Composition, mayRewriteSlices: Bool) throws -> (
    CutPlan, hasUnsafeKeyframes: Bool
  ) {
    var barred: [SourceID: [Range<Int>]] = [:]
    let passages = try schedule.passages { source in
      barred[source] = try barred[source] ?? barredFrames(of: source, in: whole)
      return barred[source] ?? []
    }
    var splicers: [SourceID: Splicer] = [:]
    var hasUnsafeKeyframes = false
    let plan = try CutPlan(splicing: schedule, passages: passages, sources: sources) { packet, passage in
      try cancellation.check()
      let source = try source(passage.source)
      let splicer = splicers[source.id] ?? makeSplicer(for: source.contents.videoFormat(), container: container)
      splicers[source.id] = splicer
      let entry = try source.pictures.reader(atPacket: packet).next().map { splicer.entry(at: $0.packet) } ?? .unsafe
      // With nothing before it in the output, a keyframe does as well as it does after a seek.
      let opens = passage.position == 0 && packet == source.index.packet(ofFrame: passage.frames.lowerBound)
      guard entry == .unsafe || entry == .recoveryPoint else { return entry }
      if opens, onlyCopies || passage.frames.lowerBound == 0 { return .open }
      if entry == .recoveryPoint, mayRewriteSlices { return entry }
      hasUnsafeKeyframes = true
      return .unsafe
    }
    return (plan, hasUnsafeKeyframes)
  }

  private func inWholeFrames(_ composition: Composition) -> Composition {
    let segments = composition.segments.map { segment in
      segment.retiming == nil ? self.segment(like: segment, frames: segment.selection.frames) : segment
    }
    return Composition(segments, effects: composition.effects)
  }

  /// The fewest whole GOPs that show all of the segments. Those that only now overlap become one.
  private func widenedToKeyframes(_ composition: Composition) -> Composition {
    var widened: [Segment] = []
    for (number, segment) in composition.segments.enumerated() {
      let frames = sources[segment.source].index.wholeGOPs(around: segment.selection.frames)
      guard let last = widened.last, last.source == segment.source,
        composition.segments[number - 1].selection.end <= segment.selection.start,
        frames.lowerBound < last.selection.frames.upperBound
      else {
        widened.append(self.segment(like: segment, frames: frames))
        continue
      }
      let both = last.selection.frames.lowerBound..<max(last.selection.frames.upperBound, frames.upperBound)
      widened[widened.count - 1] = self.segment(like: last, frames: both)
    }
    return Composition(widened, effects: composition.effects)
  }

  private func segment(like other: Segment, frames: Range<Int>) -> Segment {
    Segment(
      source: other.source, selection: sources[other.source].index.frames.selection(of: frames), name: other.name,
      continuesRange: other.continuesRange, isTail: other.isTail)
  }
}

extension VideoIndex {
  fileprivate func wholeGOPs(around wanted: Range<Int>) -> Range<Int> {
    let first = frames.keyframe(atOrBefore: wanted.lowerBound)
    var limit = wanted.upperBound
    let lastNeeded = wanted.suffix(64).map(packet(ofFrame:)).max() ?? 0
    for number in packet(ofFrame: first)..<packets.count {
      if number > lastNeeded, packets[number].isKeyframe { break }
      limit = max(limit, (packets[number].frame ?? 0) + 1)
    }
    return first..<limit
  }
}
