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
  package private(set) var context: Context
  package private(set) var exports: ExportQueue = ExportQueue()
  private var screens: ScreenSwitcher
  private var sheets: SheetHost = SheetHost()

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
    applyActions()
    repeat { screens.front.settle(in: &context) } while applyActions()
    context.messages.settle(at: now, theme: context.theme)
    return context.takeEffects()
  }

  // MARK: What follows from the state

  package var screen: Screen { screens.screen }
  /// A screen keeps its state while the other is in front.
  package var trim: TrimEditor { screens.trim }
  package var board: BoardEditor { screens.board }
  package var sheet: Sheet? { sheets.current }
  package var sheetLayout: SheetLayout? { sheets.layout(in: sheetContext) }
  package var heldSheetPart: SheetPart? { sheets.heldPart }
  /// What the open sheet needs from the workers.
  package var sheetDemand: SheetDemand { sheets.demand(in: sheetContext) }
  /// What Export would write now.
  package var likelyExport: ExportOrder? { try? screens.front.exportOrder(to: nil, in: context).get() }
  package var title: String? { context.options.title?.printable ?? screens.front.title }

  /// When `.tick` is next due. Nil while nothing moves, so that an idle window never wakes.
  package var deadline: Duration? {
    [screens.front.deadline(in: context), context.messages.deadline(after: context.now)].compactMap(\.self).min()
  }

  package var scene: Scene {
    let front = screens.front
    let sheetContext = sheetContext
    return Scene(
      size: context.size, theme: context.theme, screen: front.scene(in: context),
      pictureWidgets: sheets.pictureWidgets(in: sheetContext), messages: front.messageScene(in: context),
      sheet: sheets.scene(pointer: context.pointer.position, in: sheetContext),
      pointer: PointerScene(in: context, hold: front.holdProgress(in: context)))
  }

  package var cursor: Cursor {
    let overSheet = screens.front.isHolding ? nil : sheets.cursor(at: context.pointer.position, in: sheetContext)
    return overSheet ?? screens.front.cursor(in: context)
  }

  /// What a plain export would make. A nil path is the usual one. The failure says why there can be none now.
  package func exportOrder(to path: FilePath?) -> Result<ExportOrder, Failure> {
    screens.front.exportOrder(to: path, in: context).flatMap(exports.admitting)
  }

  private var sheetContext: SheetContext { SheetContext(context, screen: screens.front.summary) }
  /// Whether a button is down on something.
  private var isHolding: Bool { sheets.heldPart != nil || screens.front.isHolding }
  /// As `isHolding`, or a press is yet to show which gesture it is.
  private var isTracking: Bool { sheets.heldPart != nil || screens.front.isTracking }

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
        sheets.scroll(rows: scroll.rows, in: sheetContext)
      } else if !isHolding {
        screens.front.scroll(scroll, in: &context)
      }
    case .keyPressed(let chord, let text): route(chord, text: text)
    case .dropped(let paths, let point): drop(paths, at: point)
    case .commanded(let command): perform(command)
    case .resized(let size):
      context.size = size
      screens.front.arrange(in: &context)
    case .fullscreenChanged(let isOn):
      context.isFullscreen = isOn
      screens.front.arrange(in: &context)
    case .tick: break
    case .trim(let event): screens.trim.handle(event, in: &context)
    case .board(let event): screens.board.handle(event, in: &context)
    case .sheet(let event): sheets.handle(event, in: sheetContext)
    case .exportProgressed(let progress): exports.advance(to: progress)
    case .exportEnded(let result):
      exports.finish(with: result, in: &context)
      if !exports.isUnderWay, sheet?.kind == .quitting { sheets.close() }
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
      context.pointer.press = PointerState.Press(button: button, time: context.now)
      guard screens.front.finishTyping(forPressAt: point, in: &context) else { return }
      if sheets.takesPointer(at: point, in: sheetContext) {
        if button == .left { context.request(sheets.press(at: point, in: sheetContext)) }
      } else {
        screens.front.press(button, at: point, in: &context)
      }
    case .moved(let point):
      let previous = exchange(&context.pointer.position, with: point)
      screens.front.move(from: previous, to: point, in: &context)
      if sheets.heldPart != nil { context.request(sheets.drag(to: point, in: sheetContext)) }
    case .released(let button, let point):
      if context.pointer.press?.button == button { context.pointer.press = nil }
      if button == .left, sheets.heldPart != nil {
        context.request(sheets.release(at: point, in: sheetContext))
      } else {
        screens.front.release(button, at: point, in: &context)
      }
    case .cancelled: cancelHold()
    case .tick: break
    }
  }

  private mutating func route(_ chord: KeyChord, text: String) {
    if !isHolding {
      if screens.front.type(chord, text: text, in: &context) { return }
      if let actions = sheets.handle(chord, text: text, in: sheetContext) { return context.request(actions) }
    }
    guard let command = KeyMap.command(for: chord), sheets.lets(command) else { return }
    // While the pointer holds something, other keys would fight it.
    if !isHolding || command == .cancel || command == .quit { perform(command) }
  }

  private mutating func drop(_ paths: [FilePath], at point: Point?) {
    if let actions = sheets.accept(dropped: paths, in: sheetContext) { return context.request(actions) }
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
      context.sheet = sheets.summary
      context.exportButton = exports.button
      guard let action = context.takeAction() else { return hasApplied }
      apply(action)
      hasApplied = true
    }
  }

  private mutating func apply(_ action: Action) {
    switch action {
    case .perform(let command): perform(command)
    case .run(let effect): context.run(effect)
    case .quit: context.run(.quit)
    case .openSheet(let sheet): context.request(sheets.open(sheet, in: sheetContext))
    case .showSheet(let kind): context.request(sheets.show(kind, in: sheetContext))
    case .closeSheet: sheets.close()
    case .drop(let paths): drop(paths, at: nil)
    case .setBackground(let colour): context.look.background = colour
    case .export(let order): exports.add(exports.admitting(order), in: &context)
    case .clipClosed: sheets.forgetClip()
    case .trimCell(let cell, let clip):
      sheets.close()
      screens.trim(clip, ofCell: cell, in: &context)
    case .rangesSaved(let ranges, let path, let cell):
      screens.board.adopt(ranges, of: path, preferring: cell, in: &context)
    }
  }

  /// The commands that mean the same on every screen end here.
  private mutating func perform(_ command: Command) {
    if command == .cancel { return cancel() }
    if screens.front.perform(command, in: &context) { return }
    switch command {
    case .export(let path): exports.add(exportOrder(to: path), in: &context)
    case .cancelExport: exports.cancelRunning(in: &context)
    case .changeVolume(let steps):
      context.sound = context.sound.changed(bySteps: steps)
      context.flash(context.sound.text)
    case .toggleMute:
      context.sound.isMuted.toggle()
      context.flash(context.sound.text)
    case .toggleFullscreen: context.run(.setFullscreen(!context.isFullscreen))
    case .dequeue(let entry): screens.trim.dequeue(entry, in: &context)
    case .toggleBoard:
      sheets.close()
      screens.toggle(in: &context)
    case .toggleSheet(let kind):
      cancelHold()
      context.request(sheet?.kind == kind ? .closeSheet : .showSheet(kind))
    case .quit:
      let asksFirst = exports.isUnderWay && sheet?.kind != .quitting
      context.request(asksFirst ? .perform(.toggleSheet(.quitting)) : .quit)
    default: break  // It belongs to the other screen.
    }
  }

  /// Esc ends one thing at a time, the most immediate first.
  private mutating func cancel() {
    if isTracking { return cancelHold() }
    if sheet != nil { return context.request(sheets.dismissal) }
    if screens.front.perform(.cancel, in: &context) { return }
    if exports.isUnderWay { return exports.cancelRunning(in: &context) }
    if context.showsNotice { return context.dismissNotice() }
    if context.isFullscreen { context.run(.setFullscreen(false)) }
  }

  /// Backs out of whatever the pointer is doing, and puts things as they were.
  private mutating func cancelHold() {
    context.pointer.press = nil
    sheets.cancelHold()
    screens.front.cancelHold(in: &context)
  }
}
