/// Names a panel over the window, for keys and buttons. The raw value is its name on the control socket.
///
/// This is the one list of sheets. Each is a `SheetContent` in a folder of its own.
package enum Sheet: String, CaseIterable, Sendable {
  case help
  case colour
  case queue
  case ranges
  case markers
  case note
  case transcript
  case silences
  case browser
  case menu
  case export
  case doubts
  case quitting

  /// For its button, and the tooltip of that.
  package var icon: Icon { content.icon }
  var title: String { content.title }

  var content: any SheetContent.Type {
    switch self {
    case .help: HelpSheet.self
    case .colour: ColourSheet.self
    case .queue: QueueSheet.self
    case .ranges: RangesSheet.self
    case .markers: MarkersSheet.self
    case .note: NoteSheet.self
    case .transcript: TranscriptSheet.self
    case .silences: SilencesSheet.self
    case .browser: BrowserSheet.self
    case .menu: MenuSheet.self
    case .export: ExportSheet.self
    case .doubts: DoubtsSheet.self
    case .quitting: QuittingSheet.self
    }
  }
}
