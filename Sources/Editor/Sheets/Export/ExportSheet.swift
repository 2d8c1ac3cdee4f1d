import EditModel
import GestureModel
import Support
import TimelineModel

/// The export's options. It stands beside the picture, on which the crop is dragged.
package struct ExportSheet: ListSheet {
  static let kind: Sheet.Kind = .export
  static let title: String = "Export options"
  static let icon: Icon = .chevron

  var list: ListState = ListState()
  private var form: ExportForm
  /// For the latest draft that has one. It stays while the next is worked out, so that nothing flickers.
  private var forecast: (draft: ExportOrder, result: Result<ExportForecast, Failure>)?
  private var cropDrag: CropFrame.Drag?

  init?(in context: SheetContext) {
    guard let clip = context.screen.clip else { return nil }
    form = ExportForm(output: clip.info.output, options: context.options.export)
  }

  var asSheet: Sheet { .export(self) }
  var traits: SheetTraits { [.concernsClip, .isRemembered] }
  var sidebar: TrimLayout.Sidebar? { TrimLayout.Sidebar(rotation: form.options.rotation) }

  // MARK: Input

  mutating func appear(in context: SheetContext) -> [Action] {
    list = ListState()
    return [.perform(.revealControls)] + (context.screen.clip?.isIndexed == false ? [.run(.requireIndex)] : [])
  }

  /// The ranges can be edited beside it, but nothing may take the file from under it.
  func lets(_ command: Command) -> Bool {
    switch command {
    case .toggleSheet(let kind): kind == .export
    case .quit, .toggleBoard, .stepFile: false
    default: true
    }
  }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    let rows = rows(in: context)
    switch part {
    case .primary:
      guard let order = order(in: context) else { break }
      if forecast?.draft == order, case .failure = forecast?.result { break }
      return [.closeSheet, .export(order)]
    case .secondary: return [.openSheet(.browser(BrowserSheet(for: .watermark)))]
    case .item(let row): moveCursor(to: row, in: context)
    case .remove(let row) where rows.indices.contains(row): form.fields[rows[row].setting] = TextField("")
    case .choice(let row, let choice) where rows.indices.contains(row) && rows[row].applies:
      moveCursor(to: row, in: context)
      form.choose(choice, of: rows[row].setting)
    default: break
    }
    return []
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    let rows = rows(in: context)
    let cursor = min(list.cursor, rows.count - 1)
    guard rows.indices.contains(cursor) else { return nil }
    let row = rows[cursor]
    if row.applies, form.fields[row.setting]?.handle(chord, text: text) == true { return [] }
    if chord.key == .enter || chord == KeyChord("e", .control) { return activate(.primary, in: context) }
    switch chord.key {
    case .up, .down, .tab:
      let isBackwards = chord.key == .up || chord == KeyChord(.tab, .shift)
      moveCursor(to: (cursor + rows.count + (isBackwards ? -1 : 1)) % rows.count, in: context)
      return []
    case .left, .right:
      let choice = row.chosen.map { $0 + (chord.key == .left ? -1 : 1) } ?? 0
      return activate(.choice(row: cursor, choice), in: context)
    default: return nil
    }
  }

  mutating func accept(dropped paths: [FilePath], in context: SheetContext) -> [Action]? {
    guard let picture = paths.first(where: FileKind.picture.includes) else { return nil }
    form.fill(.watermark, with: picture)
    focus(on: .watermark, in: context)
    return []
  }

  mutating func handle(_ event: SheetEvent, in context: SheetContext) {
    guard case .forecast(let draft, let result) = event, draft == demand(in: context).draft else { return }
    forecast = (draft, result)
  }

  mutating func grabPicture(at point: Point, in context: SheetContext) -> Bool {
    cropDrag = cropFrame(in: context)?.drag(from: point)
    if cropDrag != nil { focus(on: .crop, in: context) }
    return cropDrag != nil
  }

  mutating func drag(_ part: SheetPart, to point: Point, in context: SheetContext) -> [Action] {
    if let cropDrag, let frame = cropFrame(in: context) { form.crop = frame.crop(after: cropDrag, to: point) }
    return []
  }

  mutating func endDrag(isKept: Bool) {
    if let drag = cropDrag.take(), !isKept { form.crop = drag.cropBefore }
  }

  private mutating func focus(on setting: ExportForm.Setting, in context: SheetContext) {
    if let row = rows(in: context).firstIndex(where: { $0.setting == setting }) { moveCursor(to: row, in: context) }
  }

  // MARK: What follows from the state

  func demand(in context: SheetContext) -> SheetDemand {
    SheetDemand(draft: context.screen.clip?.isIndexed == true ? order(in: context) : nil)
  }

  func layout(in context: SheetContext) -> SheetLayout { view(in: context).layout(in: context) }
  func widgets(_ painter: SheetPainter, in context: SheetContext) -> [Widget] { view(in: context).widgets(painter) }

  func cursor(at point: Point, in context: SheetContext) -> Cursor? {
    if let cropDrag { return cropDrag.grip.cursor }
    return layout(in: context).frame.contains(point) ? nil : cropFrame(in: context)?.drag(from: point)?.grip.cursor
  }

  func pictureWidgets(in context: SheetContext) -> [Widget] {
    guard let frame = cropFrame(in: context) else { return [] }
    var watermark: Rect?
    if case .success(let forecast) = forecast?.result, form.options.watermark != nil {
      watermark = frame.watermarkRect(of: form.options, size: forecast.watermark)
    }
    return frame.widgets(isHeld: cropDrag != nil, watermark: watermark)
  }

  private func view(in context: SheetContext) -> FormView {
    let summary = FormSummary(form, forecast: forecast?.result, isIndexed: context.screen.clip?.isIndexed == true)
    return FormView(rows: rows(in: context), summary: summary, list: list)
  }

  /// Only the settings that this file has a use for.
  private func rows(in context: SheetContext) -> [FormRow] {
    guard let clip = context.screen.clip else { return [] }
    let settings = ExportForm.Setting.allCases.filter { setting in
      switch setting {
      case .files: clip.timeline.ranges.count > 1
      case .sound, .soundAlone: !clip.info.soundTracks.isEmpty
      default: true
      }
    }
    return settings.map { FormRow($0, of: form) }
  }

  /// Nil while a field cannot be read.
  private func order(in context: SheetContext) -> ExportOrder? {
    guard form.mistake == nil, let clip = context.screen.clip else { return nil }
    var options = form.options
    if clip.timeline.ranges.count == 1 { options.isSeparate = false }
    return ExportOrder(subject: .clip(ClipEdit(clip)), path: form.path, options: options)
  }

  /// Nil when the export has no picture.
  private func cropFrame(in context: SheetContext) -> CropFrame? {
    guard form.applies(.crop), let size = context.screen.clip?.info.size else { return nil }
    return CropFrame(
      crop: form.crop, source: size, rotation: form.options.rotation, video: context.screen.video, theme: context.theme)
  }
}
