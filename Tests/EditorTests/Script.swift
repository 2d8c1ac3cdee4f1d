import Editor
import GestureModel
import Support
import TimelineModel

/// An editor in virtual time, whose files open and whose pictures arrive at once.
///
/// Files last 20 s at 30 fps, and those named `bad…` fail. The picture is 1280x720 at the window's top left.
struct Script {
  static let index = FrameIndex(frameCount: 600, framesPerSecond: 30, keyframes: [250, 500])!

  var editor: Editor
  var effects: [Effect] = []
  var stored: [FilePath: [RangeSketch]] = [:]
  private(set) var now = Duration.seconds(100)
  private var shown: Int?

  init(files: [String] = ["a.mp4"], isEstimate: Bool = false, _ configure: (inout EditorOptions) -> Void = { _ in }) {
    var options = EditorOptions()
    options.isPaused = true
    configure(&options)
    editor = Editor(options: options, size: PixelSize(width: 1280, height: 870))
    send(.commanded(.open(files.map(FilePath.init))), isEstimate: isEstimate)
  }

  var timeline: TrimTimeline { editor.clip!.timeline }
  var frames: [Range<Int>] { timeline.ranges.map(\.selection.frames) }
  var orders: [ExportOrder] { effects.compactMap { if case .export(let order) = $0 { order } else { nil } } }
  var notice: String? { editor.scene.stage.notice?.notice.text }
  var isPlaying: Bool { editor.transport.isPlaying }

  mutating func send(_ event: EditorEvent, isEstimate: Bool = false) {
    for effect in editor.handle(event, at: now) {
      effects.append(effect)
      if case .storeRanges(let ranges, let path) = effect { stored[path] = ranges }
      if case .examineCell(let cell, let path) = effect {
        send(.board(.learned(cell, path, .ranges(stored[path] ?? []))))
      }
      guard case .load(let path?) = effect else { continue }
      shown = nil
      let info = ClipInfo(
        aspect: 16.0 / 9, size: PixelSize(width: 1920, height: 1080), output: path.addingToStem("-trim"),
        details: "1280×720", soundTracks: ["AAC", "Opus"])
      send(
        path.text.hasPrefix("bad")
          ? .openFailed(Failure(path, "is bad"))
          : .opened(info, Self.index, isEstimate: isEstimate, stored: stored[path] ?? []))
    }
    if let frame = editor.clip?.timeline.frame, frame != shown {
      shown = frame
      send(.pictureShown(frame: frame, aspect: 16.0 / 9))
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

  mutating func key(_ keys: String..., with modifiers: Modifiers = []) {
    for key in keys { send(.keyPressed(KeyChord(key, modifiers), text: key.count == 1 ? key : "")) }
  }

  mutating func type(_ text: String) { for character in text { key(String(character)) } }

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

  mutating func click(_ control: Control) { click(editor.layout.controls[control]!) }
}
