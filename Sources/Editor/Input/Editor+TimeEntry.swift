import TimelineModel

/// A time in the window that can be clicked and typed.
package enum TimeLabel: Hashable, Sendable {
  case edge(SelectionEdge)
  case playhead
}

/// A time that is being typed.
package struct TimeEntry: Equatable, Sendable {
  package let label: TimeLabel
  package var field: TextField
  package var isWrong: Bool = false
}

extension Editor {
  mutating func beginTyping(_ label: TimeLabel) {
    guard let timeline = clip?.timeline, layout.controls[.time(label)] != nil else { return }
    pause()
    revealControls()
    timeEntry = TimeEntry(label: label, field: TextField(timeline.time(of: label).clockText, isSelected: true))
  }

  /// False for keys that are left to the window. They end the typing.
  mutating func handleTypingKey(_ chord: KeyChord, text: String) -> Bool {
    guard var entry = timeEntry else { return false }
    if entry.field.handle(chord, text: text) {
      entry.isWrong = false
      timeEntry = entry
    } else if chord.key == "Escape" {
      timeEntry = nil
    } else if chord.key == "Return" || chord.key == "Tab" {
      if commitTyping(), chord.key == "Tab", entry.label == .edge(.start) { beginTyping(.edge(.end)) }
    } else if KeyMap.command(for: chord) != nil {
      return !commitTyping()
    }
    return true
  }

  /// False if the text names no place; the field then stays, and a notice says why.
  @discardableResult
  mutating func commitTyping() -> Bool {
    guard let entry = timeEntry, let problem = apply(entry) else {
      timeEntry = nil
      return true
    }
    timeEntry?.isWrong = true
    show(Notice(problem, isProblem: true))
    return false
  }

  private mutating func apply(_ entry: TimeEntry) -> String? {
    // The shown time is rounded, so taking it back unchanged could move the edge.
    guard var timeline = clip?.timeline, entry.field.text != timeline.time(of: entry.label).clockText else {
      return nil
    }
    guard let position = Position(entry.field.text) else { return "Write a time like 90.5, 1:30, 1m30s or 2715f" }
    guard case .edge(let edge) = entry.label else {
      seek(to: position)
      return nil
    }
    do {
      let changes = try timeline.move(edge, to: position)
      let isIgnored = timeline.ranges == clip?.timeline.ranges && timeline.ranges.count > 1
      if isIgnored, timeline.index.frame(at: position) != timeline.index.frame(at: timeline.selection.time(of: edge)) {
        return "Another range is in the way"
      }
      editTimeline {
        $0 = timeline
        return changes
      }
      revealPlayhead()
      return nil
    } catch {
      return error == .startPastEndOfClip
        ? "The video ends at \(timeline.index.duration.clockText)" : "That leaves no frame"
    }
  }
}

extension TrimTimeline {
  fileprivate func time(of label: TimeLabel) -> Time {
    if case .edge(let edge) = label { selection.time(of: edge) } else { time }
  }
}
