import EditModel
import GestureModel
import Support
import TimelineModel

/// The whole state of the window. Events go in and effects come out; it reads no clock and touches no file.
///
/// It only routes: input goes to the open sheet or the screen in front, and a worker's report to the part that asked
/// for it. These children cannot see each other. What they need from one another they request as an `Action`.
///
/// Owned by the UI thread. What to draw, decode and sound is derived from it after each event.
package struct Editor: Sendable {
  package internal(set) var context: Context
  package internal(set) var exports: ExportQueue = ExportQueue()
  var screens: ScreenSwitcher
  var sheets: SheetHost = SheetHost()
  /// Whether the key that is down began as a command, so that its repeats never type into a field that it opened.
  var isCommandHeld: Bool = false
  var lastFieldClick: (character: Int, time: Duration)?

  package init(options: EditorOptions, size: PixelSize) {
    context = Context(options: options, size: size)
    screens = ScreenSwitcher(in: context)
  }

  package mutating func handle(_ event: EditorEvent, at now: Duration) -> Effects {
    let elapsed = now - context.now
    context.now = now
    screens.front.advance(by: elapsed, in: &context)
    applyActions()
    route(event)
    screens.front.arrange(in: &context)
    applyActions()
    context.request(withSheet({ $0.settle(in: $1) }) ?? [])
    applyActions()
    repeat { screens.front.settle(in: &context) } while applyActions()
    context.messages.settle(at: now, theme: context.theme)
    let cardLayout = cardLayout
    exports.card?.settle(layout: cardLayout, in: context)
    context.showsCard = exports.card?.isShown == true
    return context.takeEffects()
  }

  // MARK: What follows from the state

  package var screen: Screen { screens.inFront }
  /// A screen keeps its state while the other is in front.
  package var trim: TrimEditor { screens.trim }
  package var board: BoardEditor { screens.board }
  package var sheet: Sheet? { sheets.content.map { type(of: $0).kind } }
  package var sheetLayout: SheetLayout? { sheets.content?.layout(in: sheetContext) }
  package var heldSheetPart: SheetPart? { sheets.heldPart }
  /// Where the notice of the last export is. It makes way for sheets, and for gestures on the screen.
  package var cardLayout: ExportCard.Layout? {
    guard let card = exports.card, card.isVisible(at: context.now), sheet == nil, !screens.front.isHolding else {
      return nil
    }
    return card.layout(in: screens.front.messageScene(in: context), theme: context.theme)
  }
  /// What the open sheet needs from the workers.
  package var sheetDemand: SheetDemand { sheets.content?.demand(in: sheetContext) ?? SheetDemand() }
  /// What Export would write now.
  package var likelyExport: ExportOrder? { try? screens.front.exportOrder(to: nil, in: context).get() }
  package var title: String? { context.options.title?.printable ?? screens.front.title }

  /// When `.tick` is next due. Nil while nothing moves, so that an idle window never wakes.
  package var deadline: Duration? {
    let now = context.now
    return [
      screens.front.deadline(in: context), context.messages.deadline(after: now), exports.card?.deadline(after: now),
    ]
    .compactMap(\.self).min()
  }

  package var scene: Scene {
    let front = screens.front
    let sheetContext = sheetContext
    var messages = front.messageScene(in: context)
    if let cardLayout { exports.card?.add(to: &messages, layout: cardLayout, in: context) }
    let sheetWidgets = sheets.content?.pictureWidgets(in: sheetContext) ?? []
    return Scene(
      size: context.size, theme: context.theme, screen: front.scene(in: context),
      pictureWidgets: front.pictureWidgets(in: context) + sheetWidgets, messages: messages,
      sheet: sheets.scene(pointer: context.pointer.position, in: sheetContext),
      pointer: PointerScene(in: context, hold: front.holdProgress(in: context)))
  }

  package var cursor: Cursor {
    if let overCard = cardLayout.flatMap({ exports.card?.cursor(layout: $0, in: context) }) { return overCard }
    let overSheet = screens.front.isHolding ? nil : sheets.cursor(at: context.pointer.position, in: sheetContext)
    return overSheet ?? screens.front.cursor(in: context)
  }

  /// What a plain export would make. A nil path is the usual one. The failure says why there can be none now.
  package func exportOrder(to path: FilePath?) -> Result<ExportOrder, Failure> {
    screens.front.exportOrder(to: path, in: context).flatMap(exports.admitting)
  }

  var sheetContext: SheetContext { SheetContext(context, screen: screens.front.summary) }
  private var hasUnreviewedDoubts: Bool {
    screen == .trim && trim.readyClip?.composition.unreviewedDoubts.isEmpty == false
  }
  /// Whether a button is down on something.
  var isHolding: Bool { sheets.heldPart != nil || exports.card?.isHeld == true || screens.front.isHolding }
  /// As `isHolding`, or a press is yet to show which gesture it is.
  private var isTracking: Bool { isHolding || screens.front.isTracking }

  /// Nil while no sheet is open.
  mutating func withSheet<Answer>(_ tell: (inout any SheetContent, SheetContext) -> Answer?) -> Answer? {
    guard var sheet = sheets.content else { return nil }
    defer { sheets.content = sheet }
    return tell(&sheet, sheetContext)
  }

  // MARK: Events

  private mutating func route(_ event: EditorEvent) {
    switch event {
    case .pointer(let event, let held):
      context.pointer.heldKeys = held
      route(event)
    case .pointerLeft: context.pointer.position = nil
    case .scrolled(var scroll):
      scroll.countSteps(carrying: &context.pointer.scrollRemainder)
      if sheets.takesPointer(at: scroll.point, in: sheetContext) {
        withSheet { $0.scroll(rows: scroll.rows, in: $1) }
      } else if !isHolding {
        screens.front.scroll(scroll, in: &context)
      }
    case .keyPressed(let chord, let text, let isRepeat): route(chord, text: text, isRepeat: isRepeat)
    case .fieldPointed(let character, let isDrag): pointInField(at: character, isDrag: isDrag)
    case .pasted(let bytes): paste(bytes)
    case .dropped(let paths, let point): drop(paths, at: point)
    case .commanded(let command): perform(command)
    case .resized(let size): context.size = size
    case .scaleChanged(let scale):
      cancelHold()
      context.options.theme.scale = scale
    case .fullscreenChanged(let isOn): context.isFullscreen = isOn
    case .tick: break
    case .trim(let event): screens.trim.handle(event, in: &context)
    case .board(let event): screens.board.handle(event, in: &context)
    case .sheet(let event): withSheet { $0.handle(event, in: $1) }
    case .exportProgressed(let progress): exports.advance(to: progress)
    case .exportEnded(let result):
      exports.finish(with: result, in: &context)
      if !exports.isUnderWay, sheet == .quitting { sheets.close() }
      if result == .failure(ExportOrder.doubtsFailure), hasUnreviewedDoubts { context.request(.showSheet(.doubts)) }
    case .noticed(let notice): context.show(notice)
    case .captioned(let words): context.messages.caption = words
    }
  }

  private mutating func route(_ event: PointerEvent) {
    switch event {
    case .pressed(let button, let point):
      context.pointer.position = point
      // The same button again means that its release was lost. Any other is ignored until the first is up.
      if context.pointer.press?.button == button { cancelHold() }
      guard !isTracking else { return }
      context.pointer.press = PointerState.Press(button: button, time: context.now, origin: point)
      guard screens.front.finishTyping(forPressAt: point, in: &context) else { return }
      if sheets.takesPointer(at: point, in: sheetContext) {
        if button == .left { context.request(sheets.press(at: point, in: sheetContext)) }
      } else if let cardLayout, cardLayout.frame.contains(point) {
        if button == .left { exports.card?.press(at: point, layout: cardLayout) }
      } else {
        screens.front.press(button, at: point, in: &context)
      }
    case .moved(let point):
      let previous = exchange(&context.pointer.position, with: point)
      screens.front.move(from: previous, to: point, in: &context)
      if sheets.heldPart != nil { context.request(sheets.drag(to: point, in: sheetContext)) }
      exports.card?.move(to: point, in: &context)
    case .released(let button, let point):
      if context.pointer.press?.button == button { context.pointer.press = nil }
      if button == .left, sheets.heldPart != nil {
        context.request(sheets.release(at: point, in: sheetContext))
      } else if button == .left, exports.card?.isHeld == true {
        let cardLayout = cardLayout
        exports.card?.release(at: point, layout: cardLayout, in: &context)
      } else {
        screens.front.release(button, at: point, in: &context)
      }
    case .cancelled: cancelHold()
    case .tick: break
    }
  }

  private mutating func drop(_ all: [FilePath], at point: Point?) {
    // Last, because they are for any video that comes with them.
    defer { all.first(where: FileKind.subtitles.includes).map { context.request(.perform(.find(.loadSubtitles($0)))) } }
    let paths = all.filter { !FileKind.subtitles.includes($0) }
    if let actions = withSheet({ $0.accept(dropped: paths, in: $1) }) { return context.request(actions) }
    let videos = paths.filter { !FileKind.rangeList.includes($0) }
    if !videos.isEmpty {
      sheets.close()
      screens.front.drop(videos, at: point, in: &context)
    }
    if let list = paths.first(where: FileKind.rangeList.includes) { perform(.loadRangeList(list)) }
  }

  // MARK: Actions and commands

  /// False if the children had requested none.
  @discardableResult
  private mutating func applyActions() -> Bool {
    var hasApplied = false
    while true {
      context.sheet = sheet != nil ? sheets.summary(in: sheetContext) : nil
      context.exportButton = exports.button
      context.showsCard = exports.card?.isShown == true
      guard let action = context.takeAction() else { return hasApplied }
      apply(action)
      hasApplied = true
    }
  }

  private mutating func apply(_ action: Action) {
    switch action {
    case .perform(let command): perform(command)
    case .run(let effect): context.run(effect)
    case .show(let notice): context.show(notice)
    case .quit: context.run(.quit)
    case .openSheet(let sheet): context.request(sheets.open(sheet, in: sheetContext))
    case .showSheet(let kind): if let sheet = kind.content.init(in: sheetContext) { apply(.openSheet(sheet)) }
    case .closeSheet: sheets.close()
    case .exportDespiteDoubts: exports.add(exportOrder(to: nil), in: &context)
    case .drop(let paths): drop(paths, at: nil)
    case .setBackground(let colour): context.look.background = colour
    case .setExportChoices(let choices): screens.trim.setExportChoices(choices, in: &context)
    case .clipClosed: if context.sheet?.concernsClip == true { sheets.close() }
    case .trimCell(let cell, let clip):
      sheets.close()
      screens.trim(clip, ofCell: cell, in: &context)
    case .editStored(let edit, let cell): screens.board.adopt(edit, preferring: cell, in: &context)
    }
  }

  /// The commands that mean the same on every screen end here.
  mutating func perform(_ command: Command) {
    if command == .cancel { return cancel() }
    if screens.front.perform(command, in: &context) { return }
    switch command {
    case .export(nil) where hasUnreviewedDoubts: context.request(.showSheet(.doubts))
    case .export(let path):
      let order = exportOrder(to: path).map { path == nil && screen == .trim ? $0.stoppingAtDoubts : $0 }
      exports.add(order.flatMap(exports.admitting), in: &context)
    case .exportQueue(let isSeparate): exportQueue(as: isSeparate ? .each : .reel)
    case .exportKept: exportQueue(as: .kept)
    case .offerExport(let preset):
      if let sheet = ExportSheet(offering: preset, in: sheetContext) { context.request(.openSheet(sheet)) }
    case .cancelExport: exports.cancelRunning(in: &context)
    case .restartExport: exports.restart(in: &context)
    case .playExport, .showExport, .copyExport: exports.handOver(command, in: &context)
    case .compareExport: exports.compareLast(isOnBoard: screen == .board, in: &context)
    case .paste: context.run(.paste)
    case .previewLive:
      sheets.close()
      screens.previewLive(in: &context)
    case .changeVolume(let steps):
      context.audio = context.audio.changed(bySteps: steps)
      context.flash(context.audio.text)
    case .setVolume(let volume): context.audio = SpeakerVolume(volume: volume)
    case .toggleMute:
      context.audio.isMuted.toggle()
      context.flash(context.audio.text)
    case .toggleFullscreen: context.run(.setFullscreen(!context.isFullscreen))
    case .dequeue(let entry): screens.trim.dequeue(entry, in: &context)
    case .toggleBoard:
      sheets.close()
      screens.toggle(in: &context)
    case .toggleSheet(let kind):
      cancelHold()
      context.request(sheet == kind ? .closeSheet : .showSheet(kind))
    case .browse(let purpose): context.request(.openSheet(BrowserSheet(for: purpose)))
    case .quit:
      let asksFirst = exports.isUnderWay && sheet != .quitting
      context.request(asksFirst ? .perform(.toggleSheet(.quitting)) : .quit)
    default: break  // It belongs to the other screen.
    }
  }

  private mutating func exportQueue(as arrangement: ExportOrder.Arrangement) {
    let order = ExportOrder.of(trim.queue, clip: trim.readyClip, as: arrangement, options: context.options)
    exports.add(order.flatMap(exports.admitting), in: &context)
  }

  /// Esc ends one thing at a time, the most immediate first. It never ends an export, which is too much work to lose.
  private mutating func cancel() {
    if isTracking { return cancelHold() }
    if let sheet = sheets.content { return context.request(sheet.dismissal) }
    if screens.front.perform(.cancel, in: &context) { return }
    if context.isFullscreen { return context.run(.setFullscreen(false)) }
    if context.showsNotice { return context.dismissNotice() }
    if exports.card?.isShown == true {
      exports.card?.dismiss(in: context)
    } else if exports.isUnderWay {
      context.flash("\(KeyMap.label(for: .cancelExport) ?? ""), or the cross on the button, cancels the export")
    }
  }

  /// Backs out of whatever the pointer is doing, and puts things as they were.
  private mutating func cancelHold() {
    context.pointer.press = nil
    sheets.cancelHold()
    exports.card?.cancelHold()
    screens.front.cancelHold(in: &context)
  }
}
