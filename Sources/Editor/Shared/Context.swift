import GestureModel
import Support

/// What the screens share: the window, the time, the pointer and the user's levels. It is also their one way out,
/// through `run` for effects and `request` for actions.
package struct Context: Sendable {
  package internal(set) var options: EditorOptions
  package internal(set) var size: PixelSize
  package internal(set) var isFullscreen: Bool = false
  package internal(set) var look: Look
  package internal(set) var audio: SpeakerVolume
  /// In points, as the user wants it. A low window shows less.
  package internal(set) var waveformHeight: Double
  /// The time of the event being handled.
  var now: Duration = .zero
  var pointer: PointerState = PointerState()
  var messages: Messages = Messages()
  /// `Editor` keeps these three up to date, and the screens only read them.
  var sheet: SheetSummary?
  var exportButton: ExportButton = ExportButton()
  var showsCard: Bool = false
  private var effects: Effects = Effects()
  private var actions: [Action] = []

  init(options: EditorOptions, size: PixelSize) {
    self.options = options
    self.size = size
    look = options.look
    audio = options.audio
    waveformHeight = options.waveformHeight ?? options.theme.waveformHeight
  }

  package var theme: Theme { options.theme }
  var showsNotice: Bool { messages.showsNotice(at: now) }
  var drawsPointer: Bool { options.showsPointer || messages.caption != nil }

  mutating func run(_ effect: WorkerEffect) { effects.forWorkers.append(effect) }
  mutating func run(_ effect: ShellEffect) { effects.forShell.append(effect) }
  mutating func request(_ action: Action) { actions.append(action) }
  mutating func request(_ more: [Action]) { actions += more }

  /// A short word on what a key just did.
  mutating func flash(_ text: String) { messages.flash(text, at: now) }
  mutating func show(_ notice: Notice) { messages.show(notice, at: now) }
  mutating func dismissNotice() { messages.endNotice(at: now) }

  /// Shows a notice, and writes it (or `message`) to standard error.
  mutating func report(_ notice: Notice, as message: String? = nil) {
    show(notice)
    run(.report(message ?? notice.text))
  }

  mutating func report(_ failure: Failure, as title: String) {
    report(Notice(title, details: [failure.description], isProblem: true), as: failure.description)
  }

  mutating func report(lines: [String]) {
    for line in lines { run(.report(line)) }
  }

  mutating func takeAction() -> Action? { actions.isEmpty ? nil : actions.removeFirst() }
  mutating func takeEffects() -> Effects { exchange(&effects, with: Effects()) }
}

/// The pointer as it was last seen.
struct PointerState: Sendable {
  struct Press: Sendable {
    let button: PointerButton
    let time: Duration
    let origin: Point
  }

  /// From one release to the next. The first click has acted already, so a generous time costs nothing.
  static let doubleClickTime: Duration = .milliseconds(400)

  /// Nil while it is outside the window.
  var position: Point?
  var heldKeys: Modifiers = []
  var press: Press?
  /// The part of a notch that a touchpad has scrolled since the last whole one.
  var scrollRemainder: Double = 0
}
