import Support
import TimelineModel

/// The two ways to cut a mistake out.
extension Player {
  /// After two splits in a row the part between them has the handles, so that Delete removes just that.
  mutating func split(in context: inout Context) {
    guard let before = clip else { return }
    editInView(orSay: "Nothing to split here", in: &context) { timeline in
      let changes = timeline.splitRange()
      guard !changes.isEmpty, timeline.ranges[timeline.activeRange - 1].selection.start == before.openSplit else {
        return changes
      }
      let head = timeline.activeRange - 1
      timeline.activateRange(head)
      return [.selectionChanged(start: timeline.selection.start, end: timeline.selection.end), .rangesChanged]
    }
    guard let after = clip, after.revision != before.revision else { return }
    let selection = after.timeline.selection
    let isBracketed = [selection.start, selection.end].contains(before.openSplit)
    clip?.openSplit = after.timeline.index.start(of: after.timeline.frame)
    context.flash(isBracketed ? "Delete cuts this part out" : "Split")
  }

  mutating func cutOut(_ frames: Range<Int>, in context: inout Context) {
    guard let before = clip else { return }
    edit(in: &context) { $0.cutOut(frames) }
    if let after = clip, after.revision != before.revision {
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
}
