import EditModel
import Support
import TimelineModel

/// Making other ranges: the two ways to cut a mistake out, inverting, and loading a list.
extension Player {
  /// After two splits in a row the part between them has the handles, so that Delete removes just that.
  mutating func split(in context: inout Context) {
    guard let before = clip else { return }
    let isSplit = replaceRanges(orSay: "Nothing to split here", in: &context) { timeline in
      let changes = timeline.splitRange()
      guard !changes.isEmpty, timeline.ranges[timeline.activeRange - 1].selection.start == before.openSplit else {
        return changes
      }
      let head = timeline.activeRange - 1
      timeline.activateRange(head)
      return [.selectionChanged(start: timeline.selection.start, end: timeline.selection.end), .rangesChanged]
    }
    guard isSplit, let after = clip else { return }
    let selection = after.timeline.selection
    let isBracketed = [selection.start, selection.end].contains(before.openSplit)
    clip?.openSplit = after.timeline.index.start(of: after.timeline.frame)
    context.flash(isBracketed ? "Delete cuts this part out" : "Split")
  }

  mutating func cutOut(_ frames: Range<Int>, in context: inout Context) {
    guard let before = clip else { return }
    if replaceRanges(in: &context, { $0.cutOut(frames) }), let after = clip {
      let length = before.composition.length - after.composition.length
      return context.flash("Cut out \(length.lengthText)")
    }
    let kept = before.timeline.ranges.map(\.selection.frames)
    if !kept.contains(where: frames.overlaps) {
      context.flash("That part is left out already")
    } else if kept.allSatisfy({ $0.clamped(to: frames) == $0 }) {
      context.flash("Nothing would be left")
    } else {
      context.flash("That would break the length limits")
    }
  }

  mutating func invertRanges(in context: inout Context) {
    let keptLength = clip?.timeline.ranges.reduce(Time.zero) { $0 + $1.selection.length }
    let refusal =
      keptLength == clip?.timeline.index.duration ? "Nothing would be left" : "That would break the length limits"
    replaceRanges(orSay: refusal, in: &context) { $0.invertRanges() }
  }

  mutating func adoptList(_ sketches: [RangeSketch], notices: [String], in context: inout Context) {
    guard let index = clip?.timeline.index else { return }
    let ranges = sketches.compactMap { $0.range(in: index) }
    if !ranges.isEmpty {
      replaceRanges(in: &context) { $0.setRanges(playing: ranges.forTimeline(of: index)) + $0.seek(toEdge: .start) }
    }
    let outside = sketches.count - ranges.count
    let loss =
      outside > 0 ? "Left out \(counted(outside, "range")) with no frame of these \(index.duration.lengthText)" : nil
    context.show(Notice(loss ?? "Loaded \(counted(ranges.count, "range"))", details: notices, isProblem: loss != nil))
    context.report(lines: notices + [loss].compactMap(\.self))
  }
}
