import EditModel
import GestureModel
import Support

/// A panel over the window. While one is open it takes the pointer and the keys.
package enum Sheet: Equatable, Sendable {
  case help(ListPlace)
  case colour(ColourPicker)
  case queue(ListPlace)
  case browser(Browser)
  /// What can be done with ranges. It stands on this point.
  case menu(ListPlace, at: Point)
  case export(ListPlace)
  /// Asks before a quit cancels an export.
  case quitting

  package enum Kind: String, Sendable {
    case help
    case colour
    case queue
    case browser
    case menu
    case export
    case quitting

    package var title: String {
      switch self {
      case .help: "Gestures and keys"
      case .colour: "Background colour"
      case .queue: "Queue"
      case .browser: "Open a file"
      case .menu: "Ranges"
      case .export: "Export options"
      case .quitting: "An export is still running"
      }
    }
  }

  package var kind: Kind {
    switch self {
    case .help: .help
    case .colour: .colour
    case .queue: .queue
    case .browser: .browser
    case .menu: .menu
    case .export: .export
    case .quitting: .quitting
    }
  }

  /// Whether it acts on the open file, so that the queue must wait for it.
  var concernsClip: Bool {
    switch self {
    case .menu, .export: true
    case .browser(let browser): browser.purpose.kind != .video
    case .help, .colour, .queue, .quitting: false
    }
  }

  /// Whether a key that the sheet does not use may act on the window. Nothing is edited or left out of sight.
  func lets(_ command: Command) -> Bool {
    switch (kind, command) {
    case (_, .cancel), (_, .toggleFullscreen), (_, .togglePlay), (.colour, _), (.queue, _), (.menu, _): true
    case (.export, .toggleSheet(let other)): other == .export
    case (.export, .quit), (.export, .toggleBoard), (.export, .stepFile): false
    case (.export, _), (_, .toggleSheet), (_, .quit): true
    default: false
    }
  }

  /// Where the user is in the sheet's list, if it has one.
  var place: ListPlace? {
    get {
      switch self {
      case .help(let place), .queue(let place), .menu(let place, _), .export(let place): place
      case .browser(let browser): browser.place
      case .colour, .quitting: nil
      }
    }
    set {
      guard let newValue else { return }
      switch self {
      case .help: self = .help(newValue)
      case .queue: self = .queue(newValue)
      case .menu(_, let point): self = .menu(newValue, at: point)
      case .export: self = .export(newValue)
      case .browser(var browser):
        browser.place = newValue
        self = .browser(browser)
      case .colour, .quitting: break
      }
    }
  }
}

package struct ListPlace: Equatable, Sendable {
  /// The item that the keys act on.
  package var cursor: Int = 0
  var topRow: Int = 0
}

/// One folder's files and subfolders.
package struct Browser: Equatable, Sendable {
  /// What becomes of the chosen file.
  package enum Purpose: Equatable, Sendable {
    case open
    case enqueue
    /// Nil for the first free one.
    case cell(Int?)
    case watermark
    case rangeList

    var kind: FileKind { self == .watermark ? .picture : self == .rangeList ? .rangeList : .video }
  }

  /// Nil until the first listing arrives.
  package var folder: FilePath?
  package var entries: [FolderEntry] = []
  /// Shown in place of the entries.
  package var message: String?
  package let purpose: Purpose
  package var place: ListPlace = ListPlace()
}

/// A part of a sheet that can be clicked or dragged.
package enum SheetPart: Hashable, Sendable {
  case close
  case item(Int)
  case remove(Int)
  case choice(row: Int, Int)
  /// The sheet's main button.
  case primary
  case secondary
  case colourField
  case hue
  case opacity
  case hex
}

/// What is drawn of the open sheet.
package struct SheetScene: Equatable, Sendable {
  package let sheet: Sheet
  package let layout: SheetLayout
  package let highlighted: SheetPart?
  package let queue: PlayQueue
  package let help: [HelpLine]
  package let menu: [MenuItem]
  package let form: FormScene?
}

package struct HelpLine: Equatable, Sendable {
  package let input: String
  package let meaning: String
}
