import EditModel
import GestureModel
import Support
import TimelineModel

/// One sheet's state, input, layout and scene. It reads a `SheetContext` and answers with actions.
///
/// The members up to `widgets` must be written. The rest have defaults that suit a plain dialog.
protocol SheetContent: Sendable {
  static var kind: Sheet { get }
  static var title: String { get }
  /// The sheet as its key or button opens it. Nil if it makes no sense now.
  init?(in context: SheetContext)
  func layout(in context: SheetContext) -> SheetLayout
  /// What is drawn inside the frame, apart from the close button and the scroll bar.
  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget]

  /// For a button that opens it.
  static var icon: Icon { get }
  var traits: SheetTraits { get }
  /// Set if the picture makes room for the sheet. The timeline then stays in use.
  var sidebar: TrimLayout.Sidebar? { get }
  /// The part of the timeline that it is about, which the strip marks.
  var span: Range<Time>? { get }
  /// What Esc, the close button and a click outside do.
  var dismissal: [Action] { get }

  /// The field that has the caret. `Editor` pastes into it and lets the pointer select in it.
  var focusedField: TextField? { get set }

  /// It has just been opened.
  mutating func appear(in context: SheetContext) -> [Action]
  /// After each event: what follows from its state, however that came about.
  mutating func settle(in context: SheetContext) -> [Action]
  /// A part has been clicked.
  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action]
  /// Nil for a key that it leaves to the window.
  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]?
  /// Whether a key that it has taken acts again while it is held.
  func repeats(_ chord: KeyChord) -> Bool
  /// Whether a key that it leaves may act on the window.
  func lets(_ command: Command) -> Bool
  /// A press outside the frame. True if it takes hold of the picture instead of dismissing the sheet.
  mutating func grabPicture(at point: Point, in context: SheetContext) -> Bool
  /// The pointer holds `part`, and has been pressed or has moved.
  mutating func drag(_ part: SheetPart, to point: Point, in context: SheetContext) -> [Action]
  mutating func endDrag(isKept: Bool)
  mutating func scroll(rows: Int, in context: SheetContext)
  /// Nil leaves the files to the screen.
  mutating func accept(dropped paths: [FilePath], in context: SheetContext) -> [Action]?
  mutating func handle(_ event: SheetEvent, in context: SheetContext)

  func demand(in context: SheetContext) -> SheetDemand
  /// The frames whose thumbnails it shows.
  func frames(in context: SheetContext) -> [Int]
  func pictureWidgets(in context: SheetContext) -> [Widget]
  /// Nil for the usual: a hand over its parts, and an arrow elsewhere.
  func cursor(at point: Point, in context: SheetContext) -> Cursor?
}

extension SheetContent {
  static var icon: Icon { .list }
  var traits: SheetTraits { .dimsWindow }
  var sidebar: TrimLayout.Sidebar? { nil }
  var span: Range<Time>? { nil }
  var dismissal: [Action] { [.closeSheet] }
  var focusedField: TextField? {
    get { nil }
    set {}
  }

  func repeats(_ chord: KeyChord) -> Bool { chord.isMovement || (focusedField != nil && chord.isTyping) }
  mutating func settle(in context: SheetContext) -> [Action] { [] }
  mutating func appear(in context: SheetContext) -> [Action] { [] }
  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] { [] }
  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? { nil }
  mutating func grabPicture(at point: Point, in context: SheetContext) -> Bool { false }
  mutating func drag(_ part: SheetPart, to point: Point, in context: SheetContext) -> [Action] { [] }
  mutating func endDrag(isKept: Bool) {}
  mutating func scroll(rows: Int, in context: SheetContext) {}
  mutating func accept(dropped paths: [FilePath], in context: SheetContext) -> [Action]? { nil }
  mutating func handle(_ event: SheetEvent, in context: SheetContext) {}
  func demand(in context: SheetContext) -> SheetDemand { SheetDemand() }
  func frames(in context: SheetContext) -> [Int] { [] }
  func pictureWidgets(in context: SheetContext) -> [Widget] { [] }
  func cursor(at point: Point, in context: SheetContext) -> Cursor? { nil }

  /// Nothing is edited out of sight, behind a dimmed window.
  func lets(_ command: Command) -> Bool {
    switch command {
    case .cancel, .toggleFullscreen, .togglePlay, .toggleSheet, .quit: true
    default: !traits.contains(.dimsWindow)
    }
  }
}

struct SheetTraits: OptionSet, Sendable {
  static let dimsWindow: SheetTraits = SheetTraits(rawValue: 1)
  /// It acts on the open file. The queue waits for it, and it closes with that file.
  static let concernsClip: SheetTraits = SheetTraits(rawValue: 2)
  /// The timeline stays in use beside it, as it does beside a sidebar.
  static let leavesTimeline: SheetTraits = SheetTraits(rawValue: 4)

  let rawValue: UInt8
}

/// What a sheet may know of the window around it.
struct SheetContext {
  let options: EditorOptions
  let look: Look
  let window: Rect
  var screen: ScreenSummary
  /// With the pointer's last press, move or release.
  let heldKeys: Modifiers

  init(_ context: Context, screen: ScreenSummary) {
    options = context.options
    look = context.look
    window = Rect(context.size)
    self.screen = screen
    heldKeys = context.pointer.heldKeys
  }

  var theme: Theme { options.theme }
}

/// What a screen may know of the sheet over it.
struct SheetSummary: Sendable {
  let kind: Sheet
  let concernsClip: Bool
  let sidebar: TrimLayout.Sidebar?
  /// Its left side, if it stands at the right of the window and leaves that undimmed.
  let dockedEdge: Double?
  let span: Range<Time>?
  let frames: [Int]
}

/// What the open sheet wants worked out. Workers chase only the latest.
package struct SheetDemand: Sendable {
  /// The files whose pictures are in view. Nil for a sheet that shows none.
  package var posters: [FilePath]?
  /// The export to estimate.
  package var draft: ExportOrder?
  /// The path to check for writing.
  package var destination: FilePath?
  /// Words whose widths it needs, in the body font. Only the fonts can tell those.
  package var unmeasured: [String] = []
}

/// What workers report to the open sheet.
package enum SheetEvent: Sendable {
  case folderListed(FilePath, Result<[FolderEntry], Failure>)
  case recentFilesListed([FolderEntry])
  case measured(FilePath, length: Time)
  /// In points.
  case wordsMeasured([String: Double])
  /// What the store has for one video.
  case editFound(Edit)
  /// The success says whether the name is taken.
  case destinationChecked(FilePath, Result<Bool, Failure>)
  case forecast(ExportOrder, Result<ExportForecast, Failure>)
}
