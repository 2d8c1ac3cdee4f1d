import Application
import Capture
import Drawing
import EditModel
import Editor
import Playback
import Support
import TimelineModel

/// Keeps the live source and the cells' players in step with the board. Owned by the UI thread.
final class BoardWorkers {
  /// Numbers tell the reports of an earlier source or player from the current ones.
  enum Message: Sendable {
    case capture(CaptureEvent, number: Int)
    case cell(CellEvent, cell: Int, number: Int)
  }

  private struct Player {
    let path: FilePath
    let spans: [Range<Time>]
    let number: Int
    let player: CellPlayer
  }

  private let inbox: Inbox<Session.Message>
  private let takeFolder: FilePath?
  private var live: (source: CaptureSource, number: Int, capture: LiveCapture)?
  private var players: [Int: Player] = [:]
  private var count: Int = 0
  private var isFinished: Bool = false

  init(inbox: Inbox<Session.Message>, takeFolder: FilePath?) { (self.inbox, self.takeFolder) = (inbox, takeFolder) }

  /// Blocks until a take is complete on disk, so it is for the last moment before the program ends.
  func finish() {
    (isFinished, players) = (true, [:])
    live?.capture.close()
    LiveCapture.waitForTakes()
  }

  func perform(_ action: Board.Action, for editor: Editor) {
    updateSource(for: editor)
    switch action {
    case .startTake: live?.capture.startTake(in: takeFolder)
    case .pauseTake(let isPaused): live?.capture.setTakePaused(isPaused)
    case .stopTake: live?.capture.stopTake()
    }
  }

  func examine(_ path: FilePath, inCell cell: Int, store: RangeStore?) {
    startThread(named: "list") { [inbox] in
      let files =
        (try? FolderListing(of: path, withFolders: false, files: FileKind.video.includes))?.entries.map(\.path) ?? []
      guard files.isEmpty else { return inbox.post(.editor(.cellHoldsFolder(cell, path, files: files))) }
      inbox.post(.editor(.board(.learned(cell, path, .ranges(store?.load(for: path) ?? [])))))
    }
  }

  func update(_ pictures: inout Pictures, for editor: Editor) {
    guard !isFinished, editor.showsBoard || live != nil || !players.isEmpty else { return }
    let before = live?.number
    updateSource(for: editor)
    pictures.live = live?.capture.takePicture() ?? (live?.number == before ? pictures.live : nil)
    let (board, cells) = (editor.board, editor.showsBoard ? editor.board.cells : [])
    players = players.filter { cells.indices.contains($0.key) && cells[$0.key] != nil }
    pictures.cells = pictures.cells.filter { cells.indices.contains($0.key) && board.file(of: $0.key) != nil }
    for (cell, clip) in cells.enumerated() {
      if board.take?.cell == cell {
        // The last live picture stands in until the take's own cover has come.
        (players[cell], pictures.cells[cell]) = (nil, pictures.live ?? pictures.cells[cell])
      } else if let clip, let player = player(of: clip, in: cell, size: editor.cellSize) {
        let run = board.status(of: cell) == .playing ? CellRun(number: board.run, isPaused: board.isPaused) : nil
        player.want(size: editor.cellSize, run: run, gain: clip.isMuted ? 0 : editor.sound.gain)
        pictures.cells[cell] = player.takePicture() ?? pictures.cells[cell]
      }
    }
  }

  /// Nil for what the editor need not hear. New pictures are fetched by `update`.
  func event(for message: Message) -> EditorEvent? {
    switch message {
    case .capture(let event, let number): return number == live?.number ? Self.event(for: event) : nil
    case .cell(let event, let cell, let number):
      guard let player = players[cell], player.number == number else { return nil }
      switch event {
      case .opened(let length, let hasSound):
        return .board(.learned(cell, player.path, .opened(length: length, hasSound: hasSound)))
      case .failed(let failure):
        Console.warn(failure.description)
        return .board(.learned(cell, player.path, .failed(failure)))
      case .ended(let run): return .board(.playedThrough(cell, run: run))
      case .pictureReady: return nil
      }
    }
  }

  private static func event(for event: CaptureEvent) -> EditorEvent? {
    switch event {
    case .pictureReady: nil
    case .noCamera: .feedTroubled(.noCamera)
    case .failed(let failure): .feedTroubled(.failed(failure))
    case .takeBegan(let path): .board(.takeBegan(path))
    case .takeProgressed(let elapsed): .board(.takeProgressed(elapsed))
    case .takeEnded(let path, let notices, let failure): .takeEnded(path: path, notices: notices, failure: failure)
    case .noticed(let text): .noticed(Notice(text.sentenceCased, isProblem: true))
    }
  }

  /// A take that is being finished keeps the source open, so that a new preview need not wait for a busy device.
  private func updateSource(for editor: Editor) {
    let feed = editor.feed
    if live?.source != feed.source || (!editor.board.showsSource && editor.board.take == nil) { live = nil }
    if live == nil, editor.board.showsSource {
      count += 1
      let capture = LiveCapture(source: feed.source, recordsSound: feed.recordsSound, previewSize: editor.cellSize) {
        [inbox, count] in inbox.post(.board(.capture($0, number: count)))
      }
      live = (feed.source, count, capture)
    }
    live?.capture.setPreviewSize(editor.cellSize)
    live?.capture.setRecordsSound(feed.recordsSound)
  }

  /// Nil until the clip's ranges are known.
  private func player(of clip: BoardClip, in cell: Int, size: PixelSize) -> CellPlayer? {
    if players[cell]?.path != clip.path || players[cell]?.spans != clip.spans {
      count += 1
      players[cell] = clip.spans.map { spans in
        let player = CellPlayer(path: clip.path, spans: spans, size: size) { [inbox, count] in
          inbox.post(.board(.cell($0, cell: cell, number: count)))
        }
        return Player(path: clip.path, spans: spans, number: count, player: player)
      }
    }
    return players[cell]?.player
  }
}

extension Editor {
  fileprivate var cellSize: PixelSize {
    PixelSize(width: Int(layout.cells.first?.width ?? 1), height: Int(layout.cells.first?.height ?? 1))
  }
}
