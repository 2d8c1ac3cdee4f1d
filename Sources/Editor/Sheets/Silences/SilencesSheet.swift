import EditModel
import FindModel
import GestureModel
import Support
import TimelineModel

/// Sets what counts as a silence, while the timeline shows what that would cut out.
struct SilencesSheet: SheetContent {
  static let kind: Sheet = .silences
  static let title: String = "Cut out silences"
  static let icon: Icon = .scissors
  /// In points.
  private static let rowHeight: Double = 44
  private static let summaryHeight: Double = 48
  private static let buttonHeight: Double = 34

  /// The one that the arrow keys move.
  private var focus: SilenceSlider = .threshold

  init?(in context: SheetContext) {
    guard context.screen.clip != nil else { return nil }
  }

  var traits: SheetTraits { .concernsClip }
  var sidebar: TrimLayout.Sidebar? { TrimLayout.Sidebar() }

  // MARK: Input

  mutating func appear(in context: SheetContext) -> [Action] { [.perform(.revealControls)] }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    switch part {
    case .primary: [.closeSheet, .perform(.find(.cutSilences))]
    case .secondary: [.perform(.find(.setSilenceRule(SilenceRule())))]
    default: []
    }
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    guard chord.modifiers.isEmpty else { return nil }
    switch chord.key {
    case .enter: return activate(.primary, in: context)
    case .up, .down, .tab:
      focus = focus == .threshold ? .leastLength : .threshold
      return []
    case .left, .right:
      return set(focus.notch(of: context.screen.findings.silenceRule) + (chord.key == .left ? -1 : 1), in: context)
    default: return nil
    }
  }

  mutating func drag(_ part: SheetPart, to point: Point, in context: SheetContext) -> [Action] {
    guard let slider = SilenceSlider.allCases.first(where: { $0.part == part }),
      let track = track(of: slider, in: layout(in: context))
    else { return [] }
    focus = slider
    let share = ((point.x - track.x) / max(1, track.width)).clamped(to: 0...1)
    return set(Int((share * Double(slider.lastNotch)).rounded()), in: context)
  }

  private func set(_ notch: Int, in context: SheetContext) -> [Action] {
    let old = context.screen.findings.silenceRule
    let new = focus.setting(old, toNotch: notch)
    return new == old ? [] : [.perform(.find(.setSilenceRule(new)))]
  }

  // MARK: Layout and scene

  func layout(in context: SheetContext) -> SheetLayout {
    let theme = context.theme
    let height = SheetLayout.chromeHeight + 2 * Self.rowHeight + Self.summaryHeight + Self.buttonHeight
    let width = TrimLayout.Sidebar.width(in: context.window, theme: theme)
    // It stands on the panel, close to the waveform.
    let top = max(10, context.screen.panel.y / theme.scale - height - 10)
    var layout = SheetLayout(width: width, height: height, .docked(top: top), in: context)
    if context.screen.findings.silenceRule != SilenceRule() { layout.addHeadingButton(.secondary, width: 60) }
    let body = layout.body
    for (row, slider) in SilenceSlider.allCases.enumerated() {
      let y = body.y + theme.px(Double(row) * Self.rowHeight + 18)
      layout.parts[slider.part] = Rect(x: body.x, y: y, width: body.width, height: theme.px(22))
    }
    let buttonHeight = theme.px(Self.buttonHeight)
    layout.parts[.primary] = Rect(x: body.x, y: body.maxY - buttonHeight, width: body.width, height: buttonHeight)
    return layout
  }

  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    let theme = context.theme
    let body = painter.layout.body
    let top = body.y + theme.px(2 * Self.rowHeight)
    let area = Rect(x: body.x, y: top, width: body.width, height: max(0, body.maxY - theme.px(Self.buttonHeight) - top))
    let style = TextStyle(size: theme.bodyFont, isBold: true, maximumWidth: area.width)
    return painter.heading(Self.title) + painter.button(.secondary, "Reset")
      + SilenceSlider.allCases.flatMap { widgets(of: $0, painter, in: context) }
      + [.paragraphs([Paragraph(summary(in: context), style, theme.text)], in: area)]
      + painter.button(.primary, "Cut them out")
  }

  private func track(of slider: SilenceSlider, in layout: SheetLayout) -> Rect? {
    layout.parts[slider.part].map {
      Rect(centre: $0.centre, width: max(1, $0.width - layout.theme.px(14)), height: layout.theme.px(4))
    }
  }

  private func widgets(of slider: SilenceSlider, _ painter: SheetPainter, in context: SheetContext) -> [Widget] {
    guard let track = track(of: slider, in: painter.layout) else { return [] }
    let theme = context.theme
    let findings = context.screen.findings
    let body = painter.layout.body
    let x = (track.x + track.width * Double(slider.notch(of: findings.silenceRule)) / Double(slider.lastNotch))
      .rounded()
    let style = TextStyle(size: theme.smallFont)
    let y = track.midY - theme.px(19)
    let value = slider.text(of: findings, at: context.screen.clip?.timeline.time ?? .zero)
    return [
      .label(Label(slider.title, style, slider == focus ? theme.text : theme.mutedText, x: body.x, y: y)),
      .label(Label(value, style, theme.text, x: body.maxX, y: y, .right)),
      .box(track, theme.track, radius: theme.px(2)),
      .box(track.spanning(track.x, x), theme.accent, radius: theme.px(2)),
      .disc(Point(x: x, y: track.midY), slider == focus ? theme.accent : theme.text, radius: theme.px(7)),
    ]
  }

  private func summary(in context: SheetContext) -> String {
    let findings = context.screen.findings
    guard let timeline = context.screen.clip?.timeline, let levels = findings.levels.value else {
      return findings.levels.failure == nil
        ? "Finding the pauses \(Int((findings.levels.progress ?? 0) * 100))%" : "The sound cannot be searched"
    }
    let silences = timeline.silences(among: findings.silences)
    guard !silences.isEmpty else { return levels.hasAudio ? "No silences" : "This video has no sound" }
    let length = silences.reduce(Time.zero) { $0 + timeline.keptLength(of: $1) }
    return "\(counted(silences.count, "silence")) · \(length.lengthText) in all"
  }
}
