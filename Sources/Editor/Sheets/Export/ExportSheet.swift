import EditModel
import GestureModel
import Support
import TimelineModel

/// The export's options. It stands beside the picture, on which the crop is dragged.
struct ExportSheet: ListSheet {
  static let kind: Sheet = .export
  static let title: String = "Export options"
  static let icon: Icon = .chevron

  var list: ListState = ListState()
  private(set) var form: ExportForm
  /// For the latest draft that has one. It stays while the next is worked out, so that nothing flickers.
  private var forecast: (draft: ExportOrder, result: Result<ExportForecast, Failure>)?
  /// For the latest path that has been checked. The success says whether the name is taken.
  private var destination: (path: FilePath, result: Result<Bool, Failure>)?
  /// The export that was asked for. It starts once its path has been checked, unless it is edited meanwhile.
  private var confirmed: FilePath?
  private var cropDrag: CropFrame.Drag?
  /// The crop that the clip had after the last event. A difference from it tells who has changed the crop since.
  private var knownCrop: PixelRect?
  private(set) var isFolded: Bool = false
  private(set) var showsMore: Bool = false
  /// The settings that have a row.
  private(set) var settings: [ExportForm.Setting] = []

  init?(in context: SheetContext) {
    guard let info = context.screen.clip?.info else { return nil }
    form = ExportForm(info.export, for: info, in: context.options)
    chooseRows(in: context)
    _ = exchangeCrop(in: context)
  }

  /// Opens on a preset, or with nil on the crop's shapes.
  init?(offering preset: ExportPreset?, in context: SheetContext) {
    self.init(in: context)
    if let number = preset.flatMap(ExportPreset.allCases.firstIndex(of:)) {
      form.choose(number, of: .preset)
    } else {
      setShowsMore(true, in: context)
      focus(on: .crop, in: context)
      focus(on: .shape, in: context)
    }
  }

  var traits: SheetTraits { .concernsClip }
  var sidebar: TrimLayout.Sidebar? {
    TrimLayout.Sidebar(rotation: form.options.rotation, isFolded: isFolded, crops: true)
  }

  var focusedField: TextField? {
    get { focus.flatMap { form.fields[$0] } }
    set { if let focus, let newValue { form.edit(focus, to: newValue) } }
  }

  private var focus: ExportForm.Setting? {
    !isFolded && settings.indices.contains(list.cursor) ? settings[list.cursor] : nil
  }

  // MARK: Input

  mutating func appear(in context: SheetContext) -> [Action] {
    [.perform(.revealControls)] + (context.screen.clip?.isIndexed == false ? [.run(.requireIndex)] : [])
  }

  /// Every change holds at once, however the sheet is closed afterwards.
  mutating func settle(in context: SheetContext) -> [Action] {
    chooseRows(in: context)
    let isChanged = form.choices != context.screen.clip?.info.export
    let saving: [Action] = exchangeCrop(in: context) + (isChanged ? [.setExportChoices(form.choices)] : [])
    if confirmed != form.path { confirmed = nil }
    guard confirmed != nil, let destination, destination.path == confirmed else { return saving }
    confirmed = nil
    guard case .success = destination.result, form.mistake == nil else { return saving }
    if forecast?.draft == order(in: context), case .failure = forecast?.result { return saving }
    return saving + [.closeSheet, .perform(.export(to: nil))]
  }

  /// The ranges can be edited beside it, but nothing may take the file from under it.
  func lets(_ command: Command) -> Bool {
    switch command {
    case .toggleSheet(let kind): kind == .export
    case .quit, .toggleBoard, .toggleJoin, .effect(.arm), .stepFile, .stepFileOrNeighbour: false
    default: true
    }
  }

  mutating func activate(_ part: SheetPart, in context: SheetContext) -> [Action] {
    switch part {
    case .primary where isFolded: isFolded = false
    case .primary:
      confirmed = form.path
      // The folder may have been made since it was found missing.
      if case .failure = destination?.result { destination = nil }
    case .secondary:
      if let info = context.screen.clip?.info { form = ExportForm(ExportChoices(), for: info, in: context.options) }
      let burns = context.screen.clip?.edit.burnsSubtitles == true
      return [.perform(.effect(.setLoudness(nil)))] + (burns ? [.perform(.find(.toggleBurning))] : [])
    case Self.button(of: .more): setShowsMore(!showsMore, in: context)
    case Self.button(of: .watermark): return [.perform(.browse(.watermark))]
    case Self.button(of: .folder): return [.perform(.browse(.exportFolder))]
    case Self.button(of: .crop): isFolded = true
    case .remove(let row) where settings.indices.contains(row): form.edit(settings[row], to: TextField(""))
    case .choice(let row, let choice) where settings.indices.contains(row):
      moveCursor(to: row, in: context)
      form.choose(choice, of: settings[row])
      if settings[row] == .loudness { return [.perform(.effect(.setLoudness(form.loudness)))] }
      if settings[row] == .subtitles, form.burnsSubtitles != context.screen.clip?.edit.burnsSubtitles {
        return [.perform(.find(.toggleBurning))]
      }
    default: break
    }
    return []
  }

  mutating func handle(_ chord: KeyChord, text: String, in context: SheetContext) -> [Action]? {
    if isFolded { return chord.key == .enter || chord.key == .escape ? activate(.primary, in: context) : nil }
    if focusedField?.handle(chord, text: text) == true { return [] }
    if chord == KeyChord(.enter) || chord == KeyChord("e", .control) { return activate(.primary, in: context) }
    guard let focus else { return nil }
    switch chord.key {
    case .up, .down, .tab:
      let isBackwards = chord.key == .up || chord == KeyChord(.tab, .shift)
      moveCursor(to: (list.cursor + settings.count + (isBackwards ? -1 : 1)) % settings.count, in: context)
      return []
    case .left where focus == .more, .right where focus == .more, " " where focus == .more:
      setShowsMore(chord.key == " " ? !showsMore : chord.key == .right, in: context)
      return []
    case .left, .right:
      let choice = form.labels(of: focus).chosen.map { $0 + (chord.key == .left ? -1 : 1) } ?? 0
      return activate(.choice(row: list.cursor, choice), in: context)
    default: return nil
    }
  }

  mutating func accept(dropped paths: [FilePath], in context: SheetContext) -> [Action]? {
    guard let picture = paths.first(where: FileKind.picture.includes) else { return nil }
    form.fill(.watermark, with: picture)
    setShowsMore(true, in: context)
    focus(on: .watermark, in: context)
    return []
  }

  mutating func handle(_ event: SheetEvent, in context: SheetContext) {
    if case .destinationChecked(let path, let result) = event, path == form.path { destination = (path, result) }
    guard case .forecast(let draft, let result) = event, draft == demand(in: context).draft else { return }
    forecast = (draft, result)
  }

  mutating func grabPicture(at point: Point, in context: SheetContext) -> Bool {
    cropDrag = cropFrame(in: context)?.drag(from: point)
    if cropDrag != nil { focus(on: .crop, in: context) }
    return cropDrag != nil
  }

  mutating func drag(_ part: SheetPart, to point: Point, in context: SheetContext) -> [Action] {
    if case .item(let row) = part { moveCursor(to: row, in: context) }
    if let cropDrag, let frame = cropFrame(in: context) { form.dragCrop(to: frame.crop(after: cropDrag, to: point)) }
    return []
  }

  mutating func endDrag(isKept: Bool) {
    if let drag = cropDrag.take(), !isKept { form.dragCrop(to: drag.cropBefore) }
  }

  /// A crop that was typed or dragged goes to the clip. One that undo or the playhead has brought comes from there.
  private mutating func exchangeCrop(in context: SheetContext) -> [Action] {
    guard cropDrag == nil, let clip = context.screen.clip else { return [] }
    defer { knownCrop = form.crop }
    guard form.crop == knownCrop else {
      return [.perform(.effect(.setCrop(form.crop)))]
    }
    if clip.crop != knownCrop { form.setCrop(clip.crop) }
    return []
  }

  /// The rows that come are scrolled into view. A field that cannot be read is never folded away.
  private mutating func setShowsMore(_ wanted: Bool, in context: SheetContext) {
    showsMore = wanted || form.mistake?.setting.isBasic == false
    chooseRows(in: context)
    list.cursor = settings.firstIndex(of: .more) ?? 0
    list.topRow = showsMore ? list.cursor : 0
  }

  private mutating func focus(on setting: ExportForm.Setting, in context: SheetContext) {
    if !isFolded, let row = settings.firstIndex(of: setting) { moveCursor(to: row, in: context) }
  }

  /// Only the settings that this file and this format have a use for. The focus stays with its setting.
  private mutating func chooseRows(in context: SheetContext) {
    let focused = focus
    form.loudness = context.screen.clip?.edit.loudness
    form.composition = context.screen.clip?.composition ?? form.composition
    form.hasMarkers = context.screen.clip?.markers.isEmpty == false
    form.cropping.picture = context.screen.clip?.pictureSize ?? form.cropping.picture
    let burns = context.screen.clip?.edit.burnsSubtitles == true
    form.burnsSubtitles =
      burns || context.screen.clip?.edit.captions != nil || context.screen.findings.subtitleNames?.isEmpty == false
      ? burns : nil
    let hasSeveralRanges = (context.screen.clip?.timeline.playingOrder.count ?? 0) > 1
    settings = ExportForm.Setting.allCases.filter {
      ($0.isBasic || showsMore) && form.applies($0) && ($0 != .files || hasSeveralRanges)
    }
    list.cursor = focused.flatMap(settings.firstIndex(of:)) ?? min(list.cursor, settings.count - 1)
  }

  // MARK: What follows from the state

  func demand(in context: SheetContext) -> SheetDemand {
    SheetDemand(
      draft: context.screen.clip?.isIndexed == true ? order(in: context) : nil,
      destination: destination?.path == form.path ? nil : form.path)
  }

  func cursor(at point: Point, in context: SheetContext) -> Cursor? {
    if let cropDrag { return cropDrag.grip.cursor }
    let layout = layout(in: context)
    if case .item(let row) = layout.part(at: point), form.fields[settings[row]] != nil { return .text }
    return layout.frame.contains(point) ? nil : cropFrame(in: context)?.drag(from: point)?.grip.cursor
  }

  func pictureWidgets(in context: SheetContext) -> [Widget] {
    guard let frame = cropFrame(in: context) else { return [] }
    var watermark: Rect?
    if case .success(let forecast) = forecast?.result, form.options.watermark != nil {
      watermark = frame.watermarkRect(of: form.options, size: forecast.watermark)
    }
    return frame.widgets(isHeld: cropDrag != nil, watermark: watermark)
  }

  /// Such as "With music, 2 levels and 4 crossfades". Nil if the export has none of these.
  func finishText(in context: SheetContext) -> String? {
    guard let clip = context.screen.clip else { return nil }
    let isHeard = form.content != .animation && form.options.audio != .drop
    let gains = isHeard ? clip.effects.spans.count { $0.kind.gain != nil } : 0
    let crossfades = form.options.isSeparate ? 0 : clip.composition.crossfades.count
    let parts = [
      isHeard && clip.effects.music != nil ? "music" : nil, gains > 0 ? counted(gains, "level") : nil,
      isHeard && !clip.composition.effects.audioDelays.isEmpty ? "moved sound" : nil,
      crossfades > 0 ? counted(crossfades, "crossfade") : nil,
    ].compactMap(\.self)
    guard let last = parts.last else { return nil }
    return "With " + (parts.count > 1 ? parts.dropLast().joined(separator: ", ") + " and " : "") + last
  }

  func summary(in context: SheetContext) -> FormSummary {
    let refusal = context.screen.clip.flatMap { $0.refusal(for: $0.composition.sources) }
    return FormSummary(
      form, forecast: refusal.map { .failure($0) } ?? forecast?.result, destination: destination?.result,
      isIndexed: context.screen.clip?.isIndexed == true, finish: finishText(in: context))
  }

  /// Nil while a field cannot be read.
  private func order(in context: SheetContext) -> ExportOrder? {
    guard form.mistake == nil, let clip = context.screen.clip else { return nil }
    let subtitles = context.screen.findings.subtitles
    return try? ExportOrder.of(clip, choices: form.choices, subtitles: subtitles, options: context.options).get()
  }

  /// Nil when the export has no picture.
  private func cropFrame(in context: SheetContext) -> CropFrame? {
    guard form.applies(.crop), let size = context.screen.clip?.pictureSize else { return nil }
    return CropFrame(
      crop: form.crop, source: size, rotation: form.options.rotation, video: context.screen.video, theme: context.theme,
      shape: form.cropping.shape)
  }
}
