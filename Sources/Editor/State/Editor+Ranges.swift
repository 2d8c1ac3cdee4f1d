import Support
import TimelineModel

/// Editing, storing and loading the clip's ranges.
extension Editor {
  mutating func editRanges(_ command: Command) {
    guard let before = clip?.timeline else { return }
    var refusal: String?
    switch command {
    case .addRange:
      editTimeline { $0.addRange() }
      refusal = "No room for another range"
    case .removeRange:
      editTimeline { $0.removeRange() }
    case .splitRange:
      editTimeline { $0.splitRange() }
      refusal = "Nothing to split here"
    case .invertRanges:
      editTimeline { $0.invertRanges() }
      refusal =
        before.keptLength == before.index.duration ? "Nothing would be left" : "That would break the length limits"
    case .stepRange(let step):
      editTimeline { $0.activateRange($0.activeRange + step) + $0.seek(toEdge: .start) }
    default:
      break
    }
    if let refusal, clip?.timeline.ranges == before.ranges { flash(refusal) }
    revealPlayhead()
  }

  /// A drag is stored when it ends.
  mutating func storeRangesIfDue() {
    guard let clip, clip.hasUnstoredEdit, clip.timeline.draggedPart == nil, let current = queue.current else { return }
    self.clip?.hasUnstoredEdit = false
    let path = queue.entries[current].path
    queue.entries[current].ranges = clip.sketches
    if let cell = board.cell(holding: path, preferring: trimmed?.cell) {
      send(.learned(cell, path, .ranges(clip.sketches)))
    }
    effects.append(.storeRanges(clip.sketches, of: path))
  }

  mutating func readRangeList(_ path: FilePath) {
    guard !isLoading else {
      waitingList = path
      return
    }
    guard clip != nil else {
      return show(Notice("Open the video first, then drop its list of ranges", isProblem: true))
    }
    effects.append(.readRangeList(path))
  }

  mutating func adoptList(_ sketches: [RangeSketch], notices: [String]) {
    guard let index = clip?.timeline.index else { return }
    cancelInteraction()
    let ranges = sketches.compactMap { $0.range(in: index) }
    if !ranges.isEmpty { editTimeline { $0.setRanges(ranges) + $0.seek(toEdge: .start) } }
    effects += notices.map(Effect.report)
    show(Notice("Loaded \(counted(ranges.count, "range"))", details: notices))
    if let timeline = clip?.timeline { reportLosses(of: sketches, in: timeline, adding: notices) }
  }

  /// Says so if the timeline could not take the ranges as they were named.
  mutating func reportLosses(of sketches: [RangeSketch], in timeline: TrimTimeline, adding notices: [String] = []) {
    let found = sketches.compactMap { $0.range(in: timeline.index)?.selection }
    let (outside, length) = (sketches.count - found.count, timeline.index.duration.lengthText)
    let isTidy = zip(found, found.dropFirst()).allSatisfy { $0.end <= $1.start }
    let losses = [
      outside > 0 ? "Left out \(counted(outside, "range")) with no frame of these \(length)" : nil,
      isTidy ? nil : "The ranges were put in order, and joined where they overlap",
    ].compactMap(\.self)
    guard let first = losses.first else { return }
    show(Notice(first, details: losses.dropFirst() + notices, isProblem: true))
    effects += losses.map(Effect.report)
  }
}

extension TrimTimeline {
  var keptLength: Time { ranges.map(\.selection.length).reduce(.zero, +) }
}
