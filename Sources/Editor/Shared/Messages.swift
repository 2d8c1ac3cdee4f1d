/// A passing message in the window.
package struct Notice: Equatable, Sendable {
  package let text: String
  package let details: [String]
  package let isProblem: Bool

  package init(_ text: String, details: [String] = [], isProblem: Bool = false) {
    self.text = text
    self.details = details
    self.isProblem = isProblem
  }
}

/// The words that come and go over either screen.
struct Messages: Sendable {
  private static let flashTime: Duration = .milliseconds(900)

  /// What the demo says.
  var caption: String?
  /// It stays after its end, to be drawn while it fades.
  private var notice: (content: Notice, end: Duration)?
  private var noticeFade: Fade = Fade(isOn: false)
  private var flashed: (content: String, end: Duration)?

  var flashText: String? { flashed?.content }

  func showsNotice(at now: Duration) -> Bool { notice.map { $0.end > now } ?? false }

  func noticeScene(at now: Duration, visibility: Double) -> NoticeScene? {
    let opacity = noticeFade.value(at: now) * visibility
    return opacity > 0 ? notice.map { NoticeScene(opacity: opacity, notice: $0.content) } : nil
  }

  func deadline(after now: Duration) -> Duration? {
    [notice?.end, flashed?.end, noticeFade.deadline(after: now)].earliest(after: now)
  }

  mutating func flash(_ text: String, at now: Duration) { flashed = (content: text, end: now + Self.flashTime) }

  /// It stays for as long as it takes to read.
  mutating func show(_ new: Notice, at now: Duration) {
    let lines = 1 + min(new.details.count, 4)
    notice = (content: new, end: now + .seconds(new.isProblem ? 4 : 1) + .seconds(2 * lines))
  }

  mutating func endNotice(at time: Duration) { notice?.end = time }

  mutating func removeFlash() { flashed = nil }

  /// Without a fade.
  mutating func removeNotice() { notice = nil }

  mutating func settle(at now: Duration, theme: Theme) {
    if let end = flashed?.end, end <= now { flashed = nil }
    noticeFade.set(showsNotice(at: now), at: now, theme: theme)
  }
}
