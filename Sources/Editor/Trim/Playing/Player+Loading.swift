import EditModel
import Support
import TimelineModel

/// Putting ranges from outside on the timeline: those that a file opens with, and those of a list.
extension Player {
  /// The view and a moved playhead carry over from `estimated`.
  mutating func startTimeline(like estimated: Clip? = nil, in context: inout Context) {
    guard let opening = clip?.opening, let join = clip?.join, let sizes = clip?.timeline.configuration else { return }
    let index = join.index
    var timeline = opening.timeline(in: join, sized: sizes)
    if let estimated {
      if estimated.hasPlayheadMoved { timeline.seek(to: .time(estimated.timeline.time)) }
      timeline.show(estimated.timeline.viewport)
    }
    clip?.timeline = timeline
    guard clip?.isIndexed == true else { return }
    Self.reportLosses(among: opening.ranges(in: join), in: index, keepsOverlaps: opening.keepsOverlaps, in: &context)
    let lostEffects = opening.typedEffects(in: join).count { $0 == nil }
    if lostEffects > 0 {
      let text = "Left out \(counted(lostEffects, "effect")) outside the picture or these \(index.duration.lengthText)"
      context.report(Notice(text, isProblem: true))
    }
    // Limits in different units can only be compared now.
    if let minimum = timeline.configuration.minimumLength, let maximum = timeline.configuration.maximumLength,
      min(minimum, index.duration) > maximum
    {
      context.report(Notice("--min-length is more than --max-length in this file; the maximum holds", isProblem: true))
    }
  }

  /// Swaps the estimate for the exact index.
  mutating func refine(_ index: FrameIndex, in context: inout Context) {
    guard let estimated = clip, !estimated.isIndexed else { return }
    clip?.indexing = nil
    clip?.join = Join(index)
    clip?.shownFrame = nil
    transport.cue()
    guard estimated.isEdited || estimated.timeline.draggedPart != nil else {
      return startTimeline(like: estimated, in: &context)
    }
    edit(in: &context) { $0.refine(index) }
    // Moving edges to real frames is no edit, but edited ranges are saved again as they now are.
    clip?.isEdited = estimated.isEdited
    clip?.revision = estimated.revision + (estimated.isEdited ? 1 : 0)
  }

  mutating func adoptList(_ sketches: [RangeSketch], notices: [String], in context: inout Context) {
    guard let index = clip?.timeline.index else { return }
    let named = sketches.map { $0.range(in: index) }
    let ranges = named.compactMap(\.self)
    if !ranges.isEmpty { edit(in: &context) { $0.setRanges(playing: ranges) + $0.seek(toEdge: .start) } }
    context.report(lines: notices)
    context.show(Notice("Loaded \(counted(ranges.count, "range"))", details: notices))
    Self.reportLosses(among: named, in: index, adding: notices, in: &context)
  }

  /// Says so if the timeline could not take the ranges as they were named. Nil stands for one outside the clip.
  private static func reportLosses(
    among named: [KeptRange?], in index: FrameIndex, keepsOverlaps: Bool = false, adding notices: [String] = [],
    in context: inout Context
  ) {
    let found = Set(named.compactMap { $0?.selection }).sorted { $0.start < $1.start }
    let outside = named.count { $0 == nil }
    var losses: [String] = []
    if outside > 0 {
      losses.append("Left out \(counted(outside, "range")) with no frame of these \(index.duration.lengthText)")
    }
    if !keepsOverlaps, zip(found, found.dropFirst()).contains(where: { $0.end > $1.start }) {
      losses.append("The ranges were joined where they overlap")
    }
    guard let first = losses.first else { return }
    context.show(Notice(first, details: losses.dropFirst() + notices, isProblem: true))
    context.report(lines: losses)
  }
}
