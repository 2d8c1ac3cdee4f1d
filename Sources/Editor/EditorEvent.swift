import EditModel
import GestureModel
import Support

/// Everything that can happen to the editor, whether it comes from the user, a script or a worker.
package enum EditorEvent: Sendable {
  case pointer(PointerEvent, held: Modifiers = [])
  case pointerLeft
  case scrolled(Scroll)
  /// `text` is what the key types on the user's layout. A held key sends repeats.
  case keyPressed(KeyChord, text: String, isRepeat: Bool = false)
  /// The pointer holds `Editor.heldField` before this character. Only the fonts can tell where that is.
  case fieldPointed(character: Int, isDrag: Bool)
  /// What the clipboard holds: text, or a list of URIs.
  case pasted([UInt8])
  case commanded(Command)
  case resized(PixelSize)
  /// Pixels to a point.
  case scaleChanged(Double)
  case fullscreenChanged(Bool)
  case dropped([FilePath], at: Point? = nil)
  /// `Editor.deadline` has come.
  case tick

  case trim(TrimEvent)
  case board(BoardEvent)
  case sheet(SheetEvent)
  case exportProgressed(Double)
  case exportEnded(Result<ExportReport, Failure>)
  case noticed(Notice)
  /// The demo says what it is showing; nil ends it.
  case captioned(String?)
}
