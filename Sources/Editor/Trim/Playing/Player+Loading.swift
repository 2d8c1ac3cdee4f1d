import EditModel
import Support
import TimelineModel

/// Putting ranges from outside on the timeline: those that a file opens with, and those of a list.
extension Player {
  /// The view and a moved playhead carry over from `estimated`.
  mutating func startTimeline(with index: FrameIndex, like estimated: Clip? = nil, in context: inout Context) {
    guard let opening = clip?.opening, let sizes = clip?.timeline.configuration else { return }
    var timeline = opening.timeline(with: index, sized: sizes)
    if let estimated {
      if estimated.hasPlayheadMoved { timeline.seek(to: .time(estimated.timeline.time)) }
      timeline.show(estimated.timeline.viewport)
    }
    clip?.timeline = timeline
    guard clip?.isIndexed == true else { return }
    Self.reportLosses(of: opening.ranges, in: index, in: &context)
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
      return startTimeline(with: index, like: estimated, in: &context)
    }
    edit(in: &context) { $0.refine(index) }
    // Moving edges to real frames is no edit, but edited ranges are saved again as they now are.
    clip?.isEdited = estimated.isEdited
    clip?.revision = estimated.revision + (estimated.isEdited ? 1 : 0)
  }

  mutating func adoptList(_ sketches: [RangeSketch], notices: [String], in context: inout Context) {
    guard let index = clip?.timeline.index else { return }
    let ranges = sketches.compactMap { $0.range(in: index) }
    if !ranges.isEmpty { edit(in: &context) { $0.setRanges(ranges) + $0.seek(toEdge: .start) } }
    context.report(lines: notices)
    context.show(Notice("Loaded \(counted(ranges.count, "range"))", details: notices))
    Self.reportLosses(of: sketches, in: index, adding: notices, in: &context)
  }

  /// Says so if the timeline could not take the ranges as they were named.
  private static func reportLosses(
    of sketches: [RangeSketch], in index: FrameIndex, adding notices: [String] = [], in context: inout Context
  ) {
    let found = sketches.compactMap { $0.range(in: index)?.selection }
    let outside = sketches.count - found.count
    var losses: [String] = []
    if outside > 0 {
      losses.append("Left out \(counted(outside, "range")) with no frame of these \(index.duration.lengthText)")
    }
    if zip(found, found.dropFirst()).contains(where: { $0.end > $1.start }) {
      losses.append("The ranges were put in order, and joined where they overlap")
    }
    guard let first = losses.first else { return }
    context.show(Notice(first, details: losses.dropFirst() + notices, isProblem: true))
    context.report(lines: losses)
  }
}
