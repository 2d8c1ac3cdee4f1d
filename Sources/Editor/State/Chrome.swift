import GestureModel
import Support
import TimelineModel

/// An opacity that eases out towards 0 or 1.
struct Fade: Sendable {
  private(set) var isOn: Bool
  private var from: Double = 0
  private var span: Range<Duration> = .zero ..< .zero

  init(isOn: Bool) { self.isOn = isOn }

  func value(at now: Duration) -> Double {
    let target = isOn ? 1.0 : 0.0
    guard isMoving(at: now) else { return target }
    let rest = (span.upperBound - now) / (span.upperBound - span.lowerBound)
    return target + (from - target) * rest * rest
  }

  func isMoving(at now: Duration) -> Bool { span.contains(now) }

  mutating func set(_ on: Bool, at now: Duration, theme: Theme) {
    guard on != isOn else { return }
    (from, isOn, span) = (value(at: now), on, now..<now + theme.fadeTime)
  }
}

/// What comes and goes around the picture: controls, tips and notices.
struct Chrome: Sendable {
  var controls: Fade = Fade(isOn: true)
  var rewind: Fade = Fade(isOn: false)
  var noticeFade: Fade = Fade(isOn: false)
  var pointer: Point?
  /// Where the pointer was when the controls went, so that a trembling hand does not bring them back.
  var hiddenAt: Point?
  var lastActivity: Duration = .zero
  var hover: (control: Control, since: Duration)?
  var notice: (content: Notice, until: Duration)?
  /// A short word on what a key just did.
  var flash: (text: String, until: Duration)?
  var caption: String?
  var loadingSince: Duration = .zero
  var exportBegan: Duration = .zero
  /// The press that `--show-pointer` draws.
  var press: (button: PointerButton, since: Duration)?

  func isFading(at now: Duration) -> Bool { [controls, rewind, noticeFade].contains { $0.isMoving(at: now) } }
}

extension Editor {
  /// A file that opens faster than this never shows that it was loading.
  static let loadingDelay: Duration = .milliseconds(250)

  package var controlsAreVisible: Bool { chrome.controls.isOn }

  /// True until the overlay has faded out.
  package var showsRewind: Bool { lastRewind != nil }

  var showsNotice: Bool { chrome.notice.map { $0.until > now } ?? false }

  var drawsPointer: Bool { options.showsPointer || chrome.caption != nil }

  var chromeDeadline: Duration? {
    let ringStep =
      drawsPointer && recognizer.isTracking && recognizer.motion == nil ? now + Self.animationStep : nil
    let loading = clip == nil ? chrome.loadingSince + Self.loadingDelay : nil
    return [
      hideTime, chrome.hover.map { $0.since + theme.tipDelay }, chrome.notice?.until, chrome.flash?.until, loading,
      ringStep,
    ]
    .compactMap(\.self).filter { $0 > now }.min()
  }

  mutating func revealControls() {
    chrome.lastActivity = now
    chrome.controls.set(true, at: now, theme: theme)
  }

  mutating func hideControls() {
    chrome.hiddenAt = chrome.pointer
    chrome.controls.set(false, at: now, theme: theme)
  }

  mutating func flash(_ text: String) { chrome.flash = (text, now + .milliseconds(900)) }

  mutating func show(_ notice: Notice) {
    let lines = 1 + min(notice.details.count, 4)
    chrome.notice = (notice, now + .seconds(notice.isProblem ? 4 : 1) + .seconds(2 * lines))
  }

  /// Shows a notice, and writes it (or `message`) to standard error.
  mutating func report(_ notice: Notice, as message: String? = nil) {
    show(notice)
    effects.append(.report(message ?? notice.text))
  }

  /// Brings everything that depends on the time or the pointer's place up to date.
  mutating func settleChrome() {
    let hovered =
      interaction.isNone && sheet == nil && (controlsAreVisible || clip == nil)
      ? chrome.pointer.flatMap(layout.control(at:)) : nil
    if hovered != chrome.hover?.control { chrome.hover = hovered.map { ($0, now) } }
    if let hideTime, hideTime <= now { hideControls() }
    if let flash = chrome.flash, flash.until <= now { chrome.flash = nil }
    chrome.noticeFade.set(showsNotice, at: now, theme: theme)
    if case .rewind(let ruler, _) = interaction { lastRewind = ruler }
    chrome.rewind.set(interaction.rewind != nil, at: now, theme: theme)
    if chrome.rewind.value(at: now) == 0, interaction.rewind == nil { lastRewind = nil }
  }

  /// The controls' time to hide counts from the last moment that they were in use, or the video was paused.
  mutating func noteActivity() {
    if !transport.isPlaying || controlsAreInUse { chrome.lastActivity = now }
  }

  private var controlsAreInUse: Bool {
    !interaction.isNone || sheet != nil || timeEntry != nil || exports.isUnderWay
      || (chrome.pointer.map(layout.isOverControls) ?? false)
  }

  private var hideTime: Duration? {
    controlsAreVisible && transport.isPlaying && clip != nil && !controlsAreInUse
      ? chrome.lastActivity + theme.controlsLinger : nil
  }
}
