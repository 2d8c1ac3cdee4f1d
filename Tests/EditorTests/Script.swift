import EditModel
import Export
import GestureModel
import Support
import TimelineModel

@testable import Editor

/// An editor in virtual time, whose files open and whose pictures arrive at once.
///
/// Files last 20 s at 30 fps, and those named `bad…` fail. Folders named `/missing…` are.
/// The picture is 1280x720, under a title bar that is 40 high.
struct Script {
  static let index = FrameIndex(frameCount: 600, framesPerSecond: 30, keyframes: [250, 500])!

  var editor: Editor
  var effects: [WorkerEffect] = []
  var shellEffects: [ShellEffect] = []
  /// Of single videos.
  var stored: [FilePath: Edit] = [:]
  /// Unsaved joins, and saved edits.
  var edits: [EditOrigin: Edit] = [:]
  var playheads: [FilePath: Time] = [:]
  var storedChoices: [FilePath: ExportChoices] = [:]
  private(set) var now = Duration.seconds(100)
  private var shown: Int?

  init(files: [String] = ["a.mp4"], isEstimate: Bool = false, _ configure: (inout EditorOptions) -> Void = { _ in }) {
    var options = EditorOptions()
    options.isPaused = true
    options.formats = OutputFormat.all
    options.home = FilePath("/home/me")
    configure(&options)
    editor = Editor(options: options, size: PixelSize(width: 1280, height: 960))
    send(.commanded(.open(files.map(FilePath.init))), isEstimate: isEstimate)
  }

  var timeline: TrimTimeline { editor.trim.clip!.timeline }
  var frames: [Range<Int>] { timeline.ranges.map(\.selection.frames) }
  var orders: [ExportOrder] { effects.compactMap { if case .export(let order) = $0 { order } else { nil } } }
  var notice: String? { editor.scene.messages.notice?.notice.text }
  var tip: String? { editor.scene.messages.tip }
  var isPlaying: Bool { editor.trim.player.transport.isPlaying }
  var bounds: Rect { Rect(editor.context.size) }
  var showsBoard: Bool { boardScene != nil }
  var isHolding: Bool { editor.trim.isHolding || editor.board.isHolding || editor.heldSheetPart != nil }
  var trimScene: TrimScene { TrimScene(editor.trim, in: editor.context) }
  var boardScene: BoardScene? { if case .board(let scene) = editor.scene.screen { scene } else { nil } }

  /// The open sheet's widgets, with those in groups taken out.
  var sheetWidgets: [Widget] {
    (editor.scene.sheet?.widgets ?? []).flatMap(\.leaves)
  }

  var sheetLabels: [Label] { sheetWidgets.compactMap { if case .label(let label) = $0 { label } else { nil } } }

  var cardLabels: [String] {
    editor.scene.messages.card.flatMap(\.leaves).compactMap {
      if case .label(let label) = $0 { label.paragraph.text } else { nil }
    }
  }

  /// The sheet's field that has the caret.
  var field: TextField? { editor.sheets.content?.focusedField }

  /// The text under the export sheet's rows.
  var summary: [String] {
    sheetWidgets.flatMap { if case .paragraphs(let lines, _) = $0 { lines.map(\.text) } else { [String]() } }
  }

  /// Where a frame starts on the strip, across the window.
  func x(ofFrame frame: Int) -> Double {
    editor.trim.layout.strip.x + timeline.viewport.x(of: timeline.index.start(of: frame))
  }

  mutating func send(_ event: EditorEvent, isEstimate: Bool = false) {
    let new = editor.handle(event, at: now)
    shellEffects += new.forShell
    for effect in new.forWorkers {
      effects.append(effect)
      answerForStore(effect)
      if case .storePlayhead(let time, let path) = effect { playheads[path] = time }
      if case .storeExportChoices(let choices, let path) = effect { storedChoices[path] = choices }
      if case .examineCell(let cell, let path) = effect {
        send(.board(.foundEdit(video(at: path).stored, cell: cell)))
      }
      guard case .load(let path?) = effect else { continue }
      shown = nil
      if let time = playheads[path] { send(.trim(.foundPlayhead(time))) }
      let opened = video(at: path, isEstimate: isEstimate)
      send(.trim(path.text.contains("bad") ? .openFailed(Failure(path, "is bad")) : .opened(opened)))
    }
    if let path = editor.sheetDemand.destination {
      let isMissing = path.text.hasPrefix("/missing")
      send(.sheet(.destinationChecked(path, isMissing ? .failure(Failure(path, "no such folder")) : .success(false))))
    }
    if let frame = editor.trim.clip?.timeline.frame, frame != shown || editor.trim.clip?.shownFrame == nil {
      shown = frame
      send(.trim(.pictureShown(frame: frame, aspect: 16.0 / 9)))
    }
  }

  private func video(at path: FilePath, isEstimate: Bool = false) -> OpenedVideo {
    let size = path.text.hasPrefix("tall") ? PixelSize(width: 720, height: 1280) : PixelSize(width: 1920, height: 1080)
    var info = ClipInfo(
      aspect: size.aspect, size: size, output: path.addingToStem("-trim"), details: "1280×720",
      audioTracks: ["AAC", "Opus"])
    info.kind = size.hashValue
    info.hasLocation = path.text.hasPrefix("phone")
    info.export = storedChoices[path] ?? info.export
    let blank = Edit(sources: [Edit.Source(path, fingerprint: "same")])
    return OpenedVideo(info: info, index: Self.index, isEstimate: isEstimate, stored: stored[path] ?? blank)
  }

  private mutating func answerForStore(_ effect: WorkerEffect) {
    switch effect {
    case .storeEdit(let edit, _, .video(let path)):
      edits[.join([path])] = edit.paths == [path] ? nil : edit
      if edit.paths == [path] { stored[path] = edit }
    case .storeEdit(let edit, _, let origin): edits[origin] = edit
    case .lookForJoin(let paths): if let edit = edits[.join(paths)] { send(.trim(.foundJoin(edit, of: paths))) }
    case .recallEdit(let origin):
      let recalled = edits[origin].map { Recollection.edit($0, isUnsaved: !origin.paths[0].isSavedEdit) }
      send(.trim(.editRecalled(.success(recalled ?? .videos(origin.paths)), of: origin)))
    case .join(let paths):
      shown = nil
      var tried = TriedVideos()
      for path in paths {
        if path.text.contains("bad") {
          tried.failures.append((path, Failure(path, "is bad")))
        } else {
          tried.videos[path] = video(at: path)
        }
      }
      send(.trim(.joined(tried)))
    default: break
    }
  }

  /// Lets time pass with no event at all, as it does in an idle window.
  mutating func skip(_ seconds: Double) { now += .seconds(seconds) }

  /// Lets time pass, with a tick at each deadline.
  mutating func wait(_ seconds: Double, each step: (Editor) -> Void = { _ in }) {
    let end = now + .seconds(seconds)
    while let deadline = editor.deadline, deadline <= end {
      precondition(deadline > now, "a deadline that is already due would spin the loop")
      now = deadline
      send(.tick)
      step(editor)
    }
    now = end
    send(.tick)
  }

  mutating func key(_ keys: Key..., with modifiers: Modifiers = []) {
    for key in keys {
      let text = if case .character(let character) = key { String(character) } else { "" }
      send(.keyPressed(KeyChord(key, modifiers), text: text))
    }
  }

  /// One press, and the repeats of a key that stays down.
  mutating func hold(_ key: Key, with modifiers: Modifiers = [], repeats: Int = 20) {
    let text = if case .character(let character) = key { String(character) } else { "" }
    for press in 0...repeats { send(.keyPressed(KeyChord(key, modifiers), text: text, isRepeat: press > 0)) }
  }

  mutating func type(_ text: String) { for character in text { key(.character(character)) } }

  mutating func drag(from start: (Double, Double), to end: (Double, Double), holding held: Modifiers = []) {
    press(start.0, start.1)
    send(.pointer(.moved(to: Point(x: end.0, y: end.1)), held: held))
    release(end.0, end.1)
  }

  mutating func move(_ x: Double, _ y: Double) { send(.pointer(.moved(to: Point(x: x, y: y)))) }
  mutating func press(_ x: Double, _ y: Double, _ button: PointerButton = .left) {
    send(.pointer(.pressed(button, at: Point(x: x, y: y))))
  }
  mutating func release(_ x: Double, _ y: Double, _ button: PointerButton = .left) {
    send(.pointer(.released(button, at: Point(x: x, y: y))))
  }

  mutating func click(_ rect: Rect) {
    move(rect.midX, rect.midY)
    press(rect.midX, rect.midY)
    release(rect.midX, rect.midY)
  }

  mutating func click(_ control: TrimControl) { click(editor.trim.layout.controls[control]!) }
  mutating func click(onBoard control: BoardControl) { click(editor.board.layout.controls[control]!) }
  /// Unfolds the export sheet, and goes back to its first row.
  mutating func showMore() { key(.up, .right, .up, .up, .up) }
  mutating func click(inSheet part: SheetPart) { click(editor.sheetLayout!.parts[part]!) }
}

extension ExportOrder {
  var edit: Edit { parts[0].edit! }
  var crop: PixelRect? { edit.sources[0].crop }
}

extension Widget {
  /// Itself, or what is visible of its group.
  var leaves: [Widget] {
    if case .faded(let opacity, let inner) = self { opacity > 0 ? inner.flatMap(\.leaves) : [] } else { [self] }
  }
}
