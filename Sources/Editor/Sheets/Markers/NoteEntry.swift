import EditModel
import TimelineModel

/// A marker's note while it is typed. Each change goes into the edit at once, so that however the typing ends, nothing
/// is lost. All of it is one step of undo, together with the setting of a new marker.
struct NoteEntry: Sendable {
  let marker: Marker
  var field: TextField
  private var stored: String
  private var hasStep: Bool

  init(_ found: (marker: Marker, isNew: Bool)) {
    marker = found.marker
    field = TextField(marker.name, isSelected: true)
    stored = marker.name
    hasStep = found.isNew
  }

  var scene: FieldScene { FieldScene(field: field, hint: "A note, if you like; Enter ends it") }

  /// What brings the edit up to date with the field.
  mutating func takeChange() -> [Action] {
    guard exchange(&stored, with: field.text) != stored else { return [] }
    return [.perform(.marker(.name(marker.time, stored, continues: exchange(&hasStep, with: true))))]
  }

  /// Nil while the typing goes on. Otherwise it has ended, and these follow.
  mutating func handle(_ chord: KeyChord, text: String) -> [Action]? {
    if chord == KeyChord(.enter) { return [] }
    if chord.key == .escape {
      field = TextField(marker.name)
      return takeChange()
    }
    // Before the first letter, these go on playing and stepping.
    let isForWindow = field.count == 0 && [" ", .left, .right, .home, .end].contains(chord.key)
    if !isForWindow, field.handle(chord, text: text) { return nil }
    return KeyMap.command(for: chord).map { [.perform($0)] }
  }
}
