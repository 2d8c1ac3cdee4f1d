import TimelineModel

/// The owner of an edit: it alone changes it, and it has the one undo history and knows what is stored.
package struct Document: Sendable {
  /// What a change is to the history.
  package enum Step: Sendable {
    case new
    /// A part of the last step, as each notch of a scroll is.
    case continued
    /// What a drag has come to so far. It is neither undone nor stored, and the next change takes its place.
    case draft
    /// No work of the user's, but what follows from opening it, such as the command line's part. It is not stored.
    case implied
  }

  private static let undoDepth: Int = 100

  /// Without any draft.
  package private(set) var committed: Edit
  /// Whether it is the user's work in this window. What was only opened or typed as an option is not stored.
  package private(set) var isEdited: Bool = false
  /// For one video: what the store had when this window last read or wrote it. All else there is another window's.
  package private(set) var stored: Edit?
  /// Why it must not be exported until the user has edited it.
  package var objection: String?
  private var draft: Edit?
  private var isDueToStore: Bool = false
  private var history: UndoHistory<Edit> = UndoHistory()

  package init(_ edit: Edit) { committed = edit }

  package var edit: Edit { draft ?? committed }

  /// `change` gets the edit without any draft.
  package mutating func apply(_ step: Step = .new, _ change: (inout Edit) -> Void) {
    var changed = committed
    change(&changed)
    draft = step == .draft ? changed : nil
    guard step != .draft, changed != committed else { return }
    if step == .implied {
      committed = changed
      return
    }
    if step == .new { history.record(committed, depth: Self.undoDepth) }
    commit(changed)
  }

  package mutating func undo() { if draft == nil, let earlier = history.undo(from: committed) { commit(earlier) } }
  package mutating func redo() { if draft == nil, let later = history.redo(from: committed) { commit(later) } }

  /// For what is no step of the user's, such as the exact length of a file. It changes the whole history alike.
  package mutating func rebase(_ transform: (Edit) -> Edit) {
    committed = transform(committed)
    draft = draft.map(transform)
    history.update(transform)
  }

  /// Tells it, once, what the store has for its one video.
  package mutating func noteStored(_ found: Edit) {
    guard stored == nil else { return }
    stored = found
    // A part of a join or a cell's edit is about to take the place of the video's own.
    apply(.implied) { edit in
      edit.addRedactions(of: found.sources[0], toSource: 0)
      edit.sources[0].markers = edit.sources[0].markers.uniting(found.sources[0].markers)
      edit.sources[0].corrections = edit.sources[0].corrections.uniting(
        found.sources[0].delayed(by: edit.sources[0].audioDelay).corrections)
    }
  }

  /// Makes it the user's work, as it is now.
  package mutating func markEdited() { commit(committed) }

  /// The edit with what the store had before, once after each change.
  package mutating func takeDueSave() -> (edit: Edit, replacing: Edit?)? {
    guard exchange(&isDueToStore, with: false) else { return nil }
    // A video that has been joined to others is stored elsewhere, and its own record stays as it is.
    defer { if stored?.paths == committed.paths { stored = committed } }
    return (committed, stored)
  }

  private mutating func commit(_ changed: Edit) {
    // A marker mends nothing.
    if changed == committed || changed.withoutMarkers != committed.withoutMarkers { objection = nil }
    committed = changed
    isEdited = true
    isDueToStore = true
  }
}
