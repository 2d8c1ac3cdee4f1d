import GestureModel
import Support

/// What fills the window.
package enum Screen: Sendable {
  case trim
  case board
}

/// What `Editor` asks of the screen in front. A screen owns its state, input, layout and scene.
protocol ScreenContent: Sendable {
  var title: String? { get }
  var summary: ScreenSummary { get }
  /// Whether a button is down on something.
  var isHolding: Bool { get }
  /// As `isHolding`, or a press is yet to show which gesture it is.
  var isTracking: Bool { get }

  /// The field that has the caret.
  var focusedField: TextField? { get set }
  var focusedBox: (scene: FieldScene, rect: Rect)? { get }

  /// Derives the layout from the window and the screen as they are now.
  mutating func arrange(in context: inout Context)
  /// Before each event: lets the time since the last one pass.
  mutating func advance(by elapsed: Duration, in context: inout Context)
  /// After each event: brings up to date what depends on the time or the pointer.
  mutating func settle(in context: inout Context)

  /// False for a command that it leaves to `Editor`.
  mutating func perform(_ command: Command, in context: inout Context) -> Bool
  /// True if a field took the key.
  mutating func type(_ chord: KeyChord, text: String, in context: inout Context) -> Bool
  /// False if the press is on the field that is being typed in, and so does nothing.
  mutating func finishTyping(forPressAt point: Point, in context: inout Context) -> Bool
  mutating func press(_ button: PointerButton, at point: Point, in context: inout Context)
  mutating func move(from previous: Point?, to point: Point, in context: inout Context)
  mutating func release(_ button: PointerButton, at point: Point, in context: inout Context)
  mutating func cancelHold(in context: inout Context)
  mutating func scroll(_ scroll: Scroll, in context: inout Context)
  mutating func drop(_ videos: [FilePath], at point: Point?, in context: inout Context)

  func deadline(in context: Context) -> Duration?
  func scene(in context: Context) -> ScreenScene
  func pictureWidgets(in context: Context) -> [Widget]
  func messageScene(in context: Context) -> MessageScene
  /// How far a long press has come, in 0...1.
  func holdProgress(in context: Context) -> Double
  func cursor(in context: Context) -> Cursor
  func exportOrder(to path: FilePath?, in context: Context) -> Result<ExportOrder, Failure>
}

/// For a screen with no fields, gestures or motion of its own.
extension ScreenContent {
  var isTracking: Bool { isHolding }
  var focusedField: TextField? {
    get { nil }
    set {}
  }
  var focusedBox: (scene: FieldScene, rect: Rect)? { nil }
  func pictureWidgets(in context: Context) -> [Widget] { [] }
  mutating func advance(by elapsed: Duration, in context: inout Context) {}
  mutating func type(_ chord: KeyChord, text: String, in context: inout Context) -> Bool { false }
  mutating func finishTyping(forPressAt point: Point, in context: inout Context) -> Bool { true }
  mutating func move(from previous: Point?, to point: Point, in context: inout Context) {}
  mutating func scroll(_ scroll: Scroll, in context: inout Context) {}
  func holdProgress(in context: Context) -> Double { 0 }
}

/// What a sheet may know of the screen under it.
struct ScreenSummary: Sendable {
  var queue: PlayQueue = PlayQueue()
  var clip: Clip?
  var video: Rect = .zero
  var panel: Rect = .zero
  var strip: Rect = .zero
  var menuButton: Rect?
  /// The browser starts in this file's folder.
  var nearbyFile: FilePath?
  var findings: Findings = Findings()
  var isBoard: Bool = false
}

/// Knows which screen is in front, and carries files from one to the other.
///
/// Both are kept: the queue outlasts a visit to the board, and a take may still be closing behind the trim screen.
struct ScreenSwitcher: Sendable {
  var trim: TrimEditor
  var board: BoardEditor
  private(set) var inFront: Screen

  init(in context: Context) {
    trim = TrimEditor(in: context)
    board = BoardEditor(in: context)
    inFront = context.options.board == nil ? .trim : .board
  }

  var front: any ScreenContent {
    get { inFront == .trim ? trim : board }
    set {
      // The changed screen goes back into the property of its type.
      trim = newValue as? TrimEditor ?? trim
      board = newValue as? BoardEditor ?? board
    }
  }

  mutating func toggle(in context: inout Context) {
    switch inFront {
    case .trim:
      inFront = .board
      board.show(offering: trim.hide(in: &context), in: &context)
    case .board:
      inFront = .trim
      board.hide(in: &context)
      trim.show(in: &context)
    }
  }

  mutating func previewLive(in context: inout Context) {
    if inFront == .trim {
      _ = trim.hide(in: &context)
      inFront = .board
    }
    board.previewLive(in: &context)
  }

  mutating func trim(_ clip: BoardClip, ofCell cell: Int, in context: inout Context) {
    guard trim.playlist.setBookmark(on: clip, ofCell: cell) else { return context.flash("The queue is full") }
    toggle(in: &context)
    context.show(Notice("B goes back to the board, with your selection"))
  }
}

/// The trim screen's queue, for the board to take files from.
struct QueueOffer {
  /// Nil for a file that does not open.
  let clips: [BoardClip?]
  let current: Int
  let currentFile: FilePath
}
