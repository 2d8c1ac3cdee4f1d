import EditModel
import GestureModel
import Support

/// The notice of an export that has ended, with what can be done next. It stays until it is dismissed.
package struct ExportCard: Sendable {
  /// The raw value is its name on the control socket.
  package enum Part: String, Sendable {
    case icon = "noticeIcon"
    case play = "noticePlay"
    case folder = "noticeFolder"
    case copy = "noticeCopy"
    case compare = "noticeCompare"
    case restart = "noticeRestart"
    case close = "noticeClose"
  }

  /// In whole window pixels.
  package struct Layout: Sendable {
    package let frame: Rect
    package let parts: [Part: Rect]
    /// The lines under the headline that there is room for.
    let details: [String]
  }

  /// In points.
  private static let lineHeight: Double = 17
  private static let mostDetails: Int = 5
  /// About as many characters fit on a line of the narrow card.
  fileprivate static let shortLine: Int = 46

  let headline: String
  /// Each is one line or two, and is shown whole or not at all.
  private let details: [[String]]
  /// None for an export that was cancelled.
  private let files: [FilePath]
  private var isComparable: Bool = false
  private var held: (part: Part, origin: Point)?
  private var isCarryingFiles: Bool = false
  private var hover: Hover<Part> = Hover()
  private var fade: Fade = Fade(isOn: false)

  init(saved report: ExportReport, in context: Context) {
    files = report.files
    isComparable = report.lineup != nil
    let first = files.first ?? FilePath("")
    let folder = context.options.spelling(ofFolder: first.folder)
    let current = report.upToDate.count
    let skipped = "\(counted(current, "file")) \(current == 1 ? "is" : "are") up to date"
    let facts =
      report.paths.isEmpty
      ? ["\(skipped) in \(folder)"] : ["\(report.bytes.sizeText) in \(folder)"] + (current > 0 ? [skipped] : [])
    headline =
      report.paths.isEmpty
      ? "Nothing new to export" : "Saved \(first.name)" + (files.count > 1 ? " and \(files.count - 1) more" : "")
    details = facts.map { [$0] } + report.notices.map(\.asPlainFact.brokenAtColon)
    fade.set(true, at: context.now, theme: context.theme)
  }

  init(cancelled order: ExportOrder, in context: Context) {
    headline = "Export cancelled"
    details = [["\(order.path.name) was not written"]]
    files = []
    fade.set(true, at: context.now, theme: context.theme)
  }

  var isShown: Bool { fade.isOn }
  var isHeld: Bool { held != nil }

  func isVisible(at now: Duration) -> Bool { isShown || fade.value(at: now) > 0 }
  func deadline(after now: Duration) -> Duration? { [fade.deadline(after: now), hover.deadline].earliest(after: now) }

  // MARK: Input

  mutating func dismiss(in context: Context) { fade.set(false, at: context.now, theme: context.theme) }

  mutating func settle(layout: Layout?, in context: Context) {
    hover.update(to: isHeld ? nil : context.pointer.position.flatMap { layout?.parts.innermost(at: $0) }, in: context)
  }

  mutating func press(at point: Point, layout: Layout) { held = layout.parts.innermost(at: point).map { ($0, point) } }

  mutating func move(to point: Point, in context: inout Context) {
    guard let held, held.part == .icon, !isCarryingFiles, held.origin.distance(to: point) > context.theme.px(4) else {
      return
    }
    isCarryingFiles = true
    context.run(.dragFiles(files))
  }

  mutating func release(at point: Point, layout: Layout?, in context: inout Context) {
    defer { cancelHold() }
    guard let part = held?.part, layout?.parts.innermost(at: point) == part else { return }
    if part == .close { return dismiss(in: context) }
    if let command = Self.meaning(of: part).command { context.request(.perform(command)) }
  }

  mutating func cancelHold() {
    held = nil
    isCarryingFiles = false
  }

  // MARK: Layout and scene

  private func lines(atMost limit: Int) -> [String] {
    guard details.joined().count > limit else { return Array(details.joined()) }
    let shown = details.indices.prefix { details[...$0].joined().count < limit }.count
    return details[..<shown].joined() + ["\(counted(details.count - shown, "more note")) on standard error"]
  }

  /// At the right, over the Export button.
  func layout(in messages: MessageScene, theme: Theme) -> Layout {
    let padding = theme.px(12)
    let bareHeight = theme.px(80)
    let room = Int((messages.noticeBottom - theme.px(8) - bareHeight) / theme.px(Self.lineHeight))
    let lines = lines(atMost: max(2, min(Self.mostDetails, room)))
    let width = min(
      theme.px(lines.contains { $0.count > Self.shortLine } ? 520 : isComparable ? 420 : 380),
      messages.stage.width - 2 * padding)
    let height = bareHeight + Double(lines.count) * theme.px(Self.lineHeight)
    let margin = min(theme.px(theme.margin), ((messages.stage.width - width) / 2).rounded())
    let frame = Rect(
      x: messages.stage.maxX - margin - width, y: max(0, messages.noticeBottom - height), width: width, height: height)
    let side = theme.px(26)
    var parts: [Part: Rect] = [
      .close: Rect(x: frame.maxX - side - theme.px(6), y: frame.y + theme.px(6), width: side, height: side)
    ]
    if !files.isEmpty {
      parts[.icon] = Rect(x: frame.x + padding, y: frame.y + padding, width: theme.px(44), height: theme.px(44))
    }
    var x = textLeft(in: frame, theme: theme)
    // A narrow window loses the last buttons.
    for button in buttons where x + theme.px(button.width) <= frame.maxX {
      parts[button.part] = Rect(x: x, y: frame.maxY - theme.px(40), width: theme.px(button.width), height: theme.px(28))
      x += theme.px(button.width + 6)
    }
    return Layout(frame: frame, parts: parts, details: lines)
  }

  /// Nil away from it.
  func cursor(layout: Layout, in context: Context) -> Cursor? {
    if isCarryingFiles { return .grabbing }
    if let part = held?.part ?? hover.control { return part == .icon ? .grab : .hand }
    return context.pointer.position.map(layout.frame.contains) == true ? .arrow : nil
  }

  /// A passing notice moves up to make room for it.
  func add(to messages: inout MessageScene, layout: Layout, in context: Context) {
    messages.card = [.faded(fade.value(at: context.now), widgets(layout: layout, theme: context.theme))]
    messages.noticeBottom = layout.frame.y - context.theme.px(6)
    guard hover.showsTooltip(at: context.now), let part = hover.control, var anchor = layout.parts[part] else { return }
    // Above the notice, so that it hides none of it.
    anchor.y = layout.frame.y
    let meaning = Self.meaning(of: part)
    messages.tooltip = Tooltip(meaning.tip, commands: [meaning.command].compactMap(\.self), anchor: anchor)
  }

  /// Widths are points.
  private var buttons: [(part: Part, title: String, width: Double)] {
    files.isEmpty
      ? [(.restart, "Start again", 100)]
      : [(.play, "Play", 58), (.folder, "Show in folder", 118), (.copy, "Copy", 60)]
        + (isComparable ? [(.compare, "Compare", 84)] : [])
  }

  private static func meaning(of part: Part) -> (tip: String, command: Command?) {
    switch part {
    case .icon: ("Drag into a browser, a chat or a folder", nil)
    case .play: ("Play it in your player", .playExport)
    case .folder: ("Show it in the file manager", .showExport)
    case .copy: ("Copy the file", .copyExport)
    case .compare: ("Show it beside its source", .compareExport)
    case .restart: ("Export it after all", .restartExport)
    case .close: ("Dismiss", .cancel)
    }
  }

  private func textLeft(in frame: Rect, theme: Theme) -> Double { frame.x + theme.px(files.isEmpty ? 14 : 68) }

  private func widgets(layout: Layout, theme: Theme) -> [Widget] {
    let frame = layout.frame
    let lit = held?.part ?? hover.control
    let radius = theme.px(theme.sheetRadius - 2)
    let x = textLeft(in: frame, theme: theme)
    let room = frame.maxX - theme.px(12) - x
    let title = TextStyle(size: theme.bodyFont, isBold: true, maximumWidth: room - theme.px(22))
    var widgets: [Widget] = [
      .box(frame, theme.panel.opacity(0.97), radius: radius),
      .outline(frame, theme.hover, width: theme.px(1), radius: radius),
      .label(Label(headline, title, theme.text, x: x, y: frame.y + theme.px(21))),
    ]
    for (line, words) in layout.details.enumerated() {
      let y = frame.y + theme.px(40) + Double(line) * theme.px(Self.lineHeight)
      widgets.append(
        .label(Label(words, TextStyle(size: theme.smallFont, maximumWidth: room), theme.mutedText, x: x, y: y)))
    }
    if let icon = layout.parts[.icon] {
      widgets.append(.box(icon, theme.accent.opacity(lit == .icon ? 0.3 : 0.16), radius: theme.px(8)))
      widgets.append(.icon(.film, at: icon.centre, theme.accent, size: 1.25))
    }
    if let close = layout.parts[.close] {
      widgets.append(.icon(.close, at: close.centre, lit == .close ? theme.text : theme.mutedText))
    }
    return widgets
      + buttons.compactMap { button in
        layout.parts[button.part].map { .button(button.title, $0, isPrimary: false, isLit: lit == button.part) }
      }
  }
}

extension String {
  /// What follows a colon gets a line of its own, since a line that is too long loses its middle.
  fileprivate var brokenAtColon: [String] {
    let parts = split(separator: ": ", maxSplits: 1).map(String.init)
    return parts.count == 2 && count > ExportCard.shortLine ? [parts[0] + ":", parts[1]] : [self]
  }

  /// An export's notices read "what is done: why". The why tells of something that cannot be done, and beside an
  /// export that works it would sound like a failure, so the window leaves it to standard error. Why a file of a
  /// join is encoded is something that the user can change, so that stays.
  var asPlainFact: String {
    guard !contains(" encoded to match ") else { return self }
    let fact = split(separator: ": ").first.map(String.init) ?? self
    return (fact.contains(" is ") || fact.contains(" are ") ? fact : self).sentenceCased
  }
}
