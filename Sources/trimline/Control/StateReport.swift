import Editor
import GestureModel
import TimelineModel

/// The answer to `state`. The members' names are the JSON's; times are seconds, and places are window pixels.
struct StateReport: Encodable {
  struct Span: Encodable {
    let start: Double
    let end: Double
    var name: String?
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
  enum Place: Encodable {
    case one(Rect)
    case several([Rect])

    func encode(to encoder: any Encoder) throws {
      switch self {
      case .one(let rect): try [rect.x, rect.y, rect.width, rect.height].map { Int($0) }.encode(to: encoder)
      case .several(let rects): try rects.map(Place.one).encode(to: encoder)
      }
    }
  }

  let status: String
  private(set) var error: String?
  let file: String?
  let duration: Double?
  let time: Double?
  let frame: Int?
  /// The share of the file scanned, until its index is exact.
  private(set) var indexing: Double?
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
  let queue: Queue
  let gesture: String
  let sheet: String?
  private(set) var rewind: Rewind?
  let export: Export?
  private(set) var cells: [Cell]?
  private(set) var take: Take?
  private(set) var layout: [String: Place]

  init(_ editor: Editor) {
    let timeline = editor.clip?.timeline
    indexing = editor.clip?.indexing
    switch editor.status {
    case .empty: status = editor.showsBoard ? "ready" : "empty"
    case .loading(let progress): (status, indexing) = ("loading", progress)
    case .ready: status = "ready"
    case .failed(let message): (status, error) = ("failed", message)
    }
    file = editor.queue.currentFile?.text
    (duration, time, frame) = (timeline?.index.duration.seconds, timeline?.time.seconds, timeline?.frame)
    (playing, rate) = (editor.transport.isPlaying, editor.transport.rate)
    (volume, muted, brightness) = (editor.sound.volume, editor.sound.isMuted, editor.look.brightness)
    (background, fullscreen, controlsVisible) = (
      editor.look.background.hexText, editor.isFullscreen, editor.controlsAreVisible
    )
    selection = timeline.map { Span(start: $0.selection.start.seconds, end: $0.selection.end.seconds) }
    ranges = timeline?.ranges.map {
      Span(start: $0.selection.start.seconds, end: $0.selection.end.seconds, name: $0.name.isEmpty ? nil : $0.name)
    }
    queue = Queue(files: editor.queue.entries.map(\.path.text), current: editor.queue.current)
    sheet = editor.sheet?.kind.rawValue
    gesture =
      switch editor.interaction {
      case .none, .pressing, .sheet: "none"
      case .cropping: "crop"
      case .timeline: timeline?.draggedPart == .playhead ? "seek" : "trim"
      case .progressBar, .seek: "seek"
      case .volumeSlider, .volume: "volume"
      case .rewind: "rewind"
      case .shuttle: "shuttle"
      case .brightness: "brightness"
      }
    if let ruler = editor.interaction.rewind, let index = timeline?.index {
      rewind = Rewind(
        origin: ruler.origin.seconds, time: ruler.time.seconds, frame: index.frame(at: ruler.time),
        secondsPerPixel: ruler.secondsPerPixel)
    }
    export = editor.exports.status.map { state in
      switch state {
      case .running(let progress, let path):
        Export(status: "running", progress: progress, path: path.text, queued: editor.exports.waitingCount)
      case .done(let path): Export(status: "done", progress: 1, path: path.text)
      case .failed(let failure): Export(status: "failed", error: failure.description)
      }
    }
    let places: [String: Rect?] = [
      "video": editor.layout.video, "strip": editor.layout.strip, "startHandle": editor.handleRect(.start),
      "endHandle": editor.handleRect(.end), "preview": rewind == nil ? nil : editor.layout.preview,
      "play": editor.layout.controls[.play], "progress": editor.layout.controls[.progress],
      "export": editor.layout.controls[.export], "record": editor.layout.controls[.record],
      "startLabel": editor.layout.controls[.time(.edge(.start))],
      "endLabel": editor.layout.controls[.time(.edge(.end))],
      "sheet": editor.sheetLayout?.frame, "colourField": editor.sheetLayout?.parts[.colourField],
      "hue": editor.sheetLayout?.parts[.hue], "opacity": editor.sheetLayout?.parts[.opacity],
    ]
    layout = places.compactMapValues { $0.flatMap { $0 == .zero ? nil : .one($0) } }
    guard editor.showsBoard else { return }
    let board = editor.board
    layout["cells"] = .several(editor.layout.cells)
    cells = board.cells.enumerated().map { cell, clip in
      Cell(status: board.status(of: cell).rawValue, file: board.file(of: cell)?.text, muted: clip?.isMuted)
    }
    take = board.take.map { Take(elapsed: $0.elapsed.seconds, paused: $0.phase == .paused) }
  }
}
