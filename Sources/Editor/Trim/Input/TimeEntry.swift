import EditModel
import Support
import TimelineModel

/// A time in the window that can be clicked and typed.
package enum TimeLabel: Hashable, Sendable {
  case edge(SelectionEdge)
  case playhead
}

/// A time that is being typed.
package struct TimeEntry: Equatable, Sendable {
  /// What a key does to the typing.
  enum Outcome: Equatable {
    case goesOn
    case ended
    /// The key is a shortcut, which is still to be performed.
    case endedByCommand
    case movesOn(to: TimeLabel)
  }

  package let label: TimeLabel
  var field: TextField
  /// What the field began with.
  private let shown: String
  private var isWrong: Bool = false

  init(_ label: TimeLabel, in timeline: TrimTimeline, format: TimeFormat) {
    self.label = label
    shown = format.text(of: timeline.time(of: label), in: timeline.index)
    field = TextField(shown, isSelected: true)
  }

  package var scene: FieldScene { FieldScene(field: field, isWrong: isWrong) }

  mutating func handle(_ chord: KeyChord, text: String, player: inout Player, in context: inout Context) -> Outcome {
    if field.handle(chord, text: text) {
      isWrong = false
      return .goesOn
    }
    if chord.key == .escape { return .ended }
    let confirms = chord.key == .enter || chord == KeyChord(.tab)
    guard confirms || KeyMap.command(for: chord) != nil, commit(to: &player, in: &context) else { return .goesOn }
    guard confirms else { return .endedByCommand }
    return chord.key == .tab && label == .edge(.start) ? .movesOn(to: .edge(.end)) : .ended
  }

  /// False if the text cannot be used, and then a notice says why.
  @discardableResult
  mutating func commit(to player: inout Player, in context: inout Context) -> Bool {
    guard let problem = apply(to: &player, in: &context) else { return true }
    isWrong = true
    context.show(Notice(problem, isProblem: true))
    return false
  }

  /// Returns what is wrong, if anything is.
  private func apply(to player: inout Player, in context: inout Context) -> String? {
    // The shown time is rounded, so taking it back unchanged could move the edge.
    guard let before = player.clip?.timeline, field.text != shown else { return nil }
    if let doubt = AmbiguousNumber(inTyped: field.text) { return doubt.description }
    guard let position = TimeFormat.position(of: field.text, in: before.index) else {
      return "Write a time like 90.5, 1:30, 1m30s or 2715f"
    }
    guard case .edge(let edge) = label else {
      player.seek(to: position, in: &context)
      return nil
    }
    let index = before.index
    var moved = before
    do {
      let changes = try moved.move(edge, to: position)
      let isIgnored = moved.ranges == before.ranges && moved.ranges.count > 1
      if isIgnored, index.frame(at: position) != index.frame(at: moved.selection.time(of: edge)) {
        return "Another range is in the way"
      }
      player.trimInView(in: &context) { timeline in
        timeline = moved
        return changes
      }
      return nil
    } catch {
      return error == .startPastEndOfClip ? "The video ends at \(index.duration.clockText)" : "That leaves no frame"
    }
  }
}

extension TrimTimeline {
  fileprivate func time(of label: TimeLabel) -> Time {
    if case .edge(let edge) = label { selection.time(of: edge) } else { time }
  }
}
