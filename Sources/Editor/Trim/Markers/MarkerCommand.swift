import TimelineModel

/// What the user asks of markers. A marker is named by its time on the timeline's clock.
package enum MarkerCommand: Equatable, Sendable {
  /// At the playhead, unless one is there, and then asks for its note.
  case set
  /// 1 is the next, and -1 the previous.
  case step(Int)
  /// Nil is the one at the playhead.
  case remove(Time?)
  /// `continues` makes it a part of the last step of undo, as each further letter of a note is.
  case name(Time, String, continues: Bool)
  /// Whether this clip's exports have them as chapters.
  case toggleChapters
}
