import EditModel
import GestureModel

/// A panel over the window. While one is open it takes the pointer and the keys.
///
/// This file is the one list of sheets. Each is a `SheetContent` in a folder of its own.
package enum Sheet: Sendable {
  case help(HelpSheet)
  case colour(ColourSheet)
  case queue(QueueSheet)
  case ranges(RangesSheet)
  case transcript(TranscriptSheet)
  case silences(SilencesSheet)
  case browser(BrowserSheet)
  case menu(MenuSheet)
  case export(ExportSheet)
  case quitting(QuittingSheet)

  /// Names a sheet for keys and buttons. The raw value is its name on the control socket.
  package enum Kind: String, CaseIterable, Sendable {
    case help
    case colour
    case queue
    case ranges
    case transcript
    case silences
    case browser
    case menu
    case export
    case quitting

    /// For the tooltip of its button.
    var title: String { content.title }
    package var icon: Icon { content.icon }

    var content: any SheetContent.Type {
      switch self {
      case .help: HelpSheet.self
      case .colour: ColourSheet.self
      case .queue: QueueSheet.self
      case .ranges: RangesSheet.self
      case .transcript: TranscriptSheet.self
      case .silences: SilencesSheet.self
      case .browser: BrowserSheet.self
      case .menu: MenuSheet.self
      case .export: ExportSheet.self
      case .quitting: QuittingSheet.self
      }
    }
  }

  package var kind: Kind { type(of: content).kind }

  var content: any SheetContent {
    switch self {
    case .help(let sheet): sheet
    case .colour(let sheet): sheet
    case .queue(let sheet): sheet
    case .ranges(let sheet): sheet
    case .transcript(let sheet): sheet
    case .silences(let sheet): sheet
    case .browser(let sheet): sheet
    case .menu(let sheet): sheet
    case .export(let sheet): sheet
    case .quitting(let sheet): sheet
    }
  }
}
