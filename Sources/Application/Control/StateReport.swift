import Drawing
import EditModel
import Editor
import GestureModel
import Support
import TimelineModel

/// The answer to `state`. The members' names are the JSON's; times are seconds, and areas are window pixels.
struct StateReport: Encodable {
  struct Span: Encodable {
    let start: Double
    let end: Double
    var name: String?
  }

  /// One file of the timeline.
  struct Source: Encodable {
    let file: String
    let start: Double
    let end: Double
    let missing: Bool?
  }

  struct Effect: Encodable {
    let kind: String
    var start: Double?
    var end: Double?
    var box: String?
    /// A speed's factor, a fade's seconds, or the loudness in LUFS.
    var value: Double?
  }

  struct Queue: Encodable {
    let files: [String]
    let current: Int?
  }

  struct Rewind: Encodable {
    let origin: Double
    let time: Double
    let frame: Int
    let secondsPerPixel: Double
  }

  struct Export: Encodable {
    let status: String
    var progress: Double?
    var path: String?
    var error: String?
    /// How many more wait for their turn.
    var queued: Int?
  }

  struct Cell: Encodable {
    let status: String
    let file: String?
    let muted: Bool?
  }

  struct Take: Encodable {
    let elapsed: Double
    let paused: Bool
  }

  /// `[x, y, width, height]`, or a list of such.
  enum Area: Encodable {
    case one(Rect)
    case several([Rect])

    func encode(to encoder: any Encoder) throws {
      switch self {
      case .one(let rect): try [rect.x, rect.y, rect.width, rect.height].map { Int($0) }.encode(to: encoder)
      case .several(let rects): try rects.map(Area.one).encode(to: encoder)
      }
    }
  }

  private(set) var status: String = "ready"
  private(set) var error: String?
  let file: String?
  let duration: Double?
  let time: Double?
  let frame: Int?
  /// The share of the file scanned, until its index is exact.
  private(set) var indexing: Double?
  /// The share of the file's time that its preview track holds.
  let prepared: Double?
  let playing: Bool
  let rate: Double
  let volume: Double
  let muted: Bool
  let brightness: Double
  let background: String
  let fullscreen: Bool
  let controlsVisible: Bool
  let selection: Span?
  let ranges: [Span]?
  let sources: [Source]?
  let effects: [Effect]?
  /// Of the result, with its effects.
  let length: Double?
  let queue: Queue
  private(set) var gesture: String = "none"
  let sheet: String?
  private(set) var rewind: Rewind?
  let export: Export?
  private(set) var cells: [Cell]?
  private(set) var take: Take?
  private(set) var layout: [String: Area] = [:]

  init(_ editor: Editor, pictures: Pictures) {
    let context = editor.context
    let trim = editor.trim
    let timeline = trim.clip?.timeline
    file = trim.queue.currentFile?.text
    duration = timeline?.index.duration.seconds
    time = timeline?.time.seconds
    frame = timeline?.frame
    let preparedLength = pictures.prepared.reduce(Time.zero) { $0 + $1.length }
    prepared = timeline.map { preparedLength / $0.index.duration }
    playing = trim.player.transport.isPlaying
    rate = trim.player.transport.rate
    volume = context.audio.volume
    muted = context.audio.isMuted
    brightness = context.look.brightness
    background = context.look.background.hexText
    fullscreen = context.isFullscreen
    controlsVisible = trim.controls.areVisible
    selection = timeline.map { Span(start: $0.selection.start.seconds, end: $0.selection.end.seconds) }
    ranges = timeline?.rangesInPlayingOrder.map {
      Span(start: $0.selection.start.seconds, end: $0.selection.end.seconds, name: $0.name.isEmpty ? nil : $0.name)
    }
    sources = trim.clip.map { clip in
      zip(clip.files, clip.join.parts).map { file, part in
        Source(
          file: file.path.text, start: part.start.seconds, end: part.span.upperBound.seconds,
          missing: file.isMissing ? true : nil)
      }
    }
    effects = trim.clip.map { Self.describe($0.effects) }
    length = trim.clip?.composition.length.seconds
    queue = Queue(files: trim.queue.entries.map(\.path.text), current: trim.queue.current)
    sheet = editor.sheet?.kind.rawValue
    export = editor.exports.status.map { state in
      switch state {
      case .running(let progress, let path):
        Export(status: "running", progress: progress, path: path.text, queued: editor.exports.waitingCount)
      case .done(let path): Export(status: "done", progress: 1, path: path.text)
      case .failed(let failure): Export(status: "failed", error: failure.description)
      }
    }
    switch editor.screen {
    case .trim(let screen): describe(screen)
    case .board(let screen): describe(screen)
    }
    if editor.heldSheetPart == .picture { gesture = "crop" }
    add(["notice": editor.cardLayout?.frame])
    for (part, rect) in editor.cardLayout?.parts ?? [:] { add([part.rawValue: rect]) }
    guard let sheetLayout = editor.sheetLayout else { return }
    add(["sheet": sheetLayout.frame])
    for case (.named(let name), let rect) in sheetLayout.parts { add([name: rect]) }
  }

  private mutating func describe(_ trim: TrimEditor) {
    indexing = trim.clip?.indexing
    switch trim.playlist.status {
    case .empty: status = "empty"
    case .ready: status = "ready"
    case .loading(let progress):
      status = "loading"
      indexing = progress
    case .failed(let message):
      status = "failed"
      error = message
    }
    gesture = Self.gestureName(of: trim)
    if let ruler = trim.pointer.gestures.rewind, let index = trim.clip?.timeline.index {
      rewind = Rewind(
        origin: ruler.origin.seconds, time: ruler.time.seconds, frame: index.frame(at: ruler.time),
        secondsPerPixel: ruler.secondsPerPixel)
    }
    if let bars = trim.effectLayout?.bars, !bars.isEmpty { layout["effects"] = .several(bars.map(\.rect)) }
    let controls = trim.layout.controls
    add([
      "video": trim.layout.video, "strip": trim.layout.strip, "startHandle": trim.handleRect(.start),
      "endHandle": trim.handleRect(.end), "preview": rewind == nil ? nil : trim.layout.rewind.card,
      "skim": trim.skim?.picture, "waveform": trim.layout.waveform,
      "play": controls[.play], "progress": controls[.progress], "export": controls[.export],
      "startLabel": controls[.time(.edge(.start))], "endLabel": controls[.time(.edge(.end))],
      "record": trim.clip == nil ? controls[.board] : nil,
    ])
  }

  private mutating func describe(_ screen: BoardEditor) {
    let board = screen.board
    let controls = screen.layout.controls
    add(["play": controls[.pause], "export": controls[.export], "record": controls[.record]])
    layout["cells"] = .several(screen.layout.cells)
    cells = board.cells.enumerated().map { cell, clip in
      Cell(status: board.status(of: cell).rawValue, file: board.file(of: cell)?.text, muted: clip?.isMuted)
    }
    take = board.take.map { Take(elapsed: $0.elapsed.seconds, paused: $0.phase == .paused) }
  }

  private static func describe(_ effects: EditEffects) -> [Effect] {
    let spans = effects.spans.map { effect in
      Effect(
        kind: effect.kind.name, start: effect.span.lowerBound.seconds, end: effect.span.upperBound.seconds,
        box: effect.kind.box?.area.description, value: effect.kind.speed)
    }
    let fades = [("fadeIn", effects.fadeIn), ("fadeOut", effects.fadeOut)].filter { $0.1 > .zero }
    return spans + fades.map { Effect(kind: $0, value: $1.seconds) }
      + [effects.loudness.map { Effect(kind: "loudness", value: $0) }].compactMap(\.self)
  }

  /// What is not on screen is left out.
  private mutating func add(_ areas: [String: Rect?]) {
    for case (let name, let rect?) in areas where rect != .zero { layout[name] = .one(rect) }
  }

  private static func gestureName(of trim: TrimEditor) -> String {
    switch trim.pointer.hold {
    case .timeline: return trim.clip?.timeline.draggedPart == .playhead ? "seek" : "trim"
    case .progressBar: return "seek"
    case .volumeSlider: return "volume"
    case .cut: return "trim"
    case .effect: return "effect"
    case .control, .panelEdge, nil: break
    }
    return switch trim.pointer.gestures.activity {
    case .rewind: "rewind"
    case .seek: "seek"
    case .shuttle: "shuttle"
    case .volume: "volume"
    case .brightness: "brightness"
    case nil: "none"
    }
  }
}
