import Capture
import Drawing
import EditModel
import Editor
import Media
import Playback
import Support

/// Keeps the live source and the cells' players in step with the board. Owned by the UI thread.
final class BoardWorkers {
  /// Numbers tell the reports of an earlier source or player from the current ones.
  enum Message: Sendable {
    case capture(CaptureEvent, number: Int)
    case cell(CellEvent, cell: Int, number: Int)
    case examined(BoardEvent)
  }

  private struct Player {
    let edit: Edit
    let number: Int
    let player: CellPlayer
  }

  private let inbox: Inbox<Session.Message>
  private let store: EditStore
  private let cache: PreviewCache?
  private let takeFolder: FilePath?
  private var devices: CaptureDevices = CaptureDevices()
  private var live: (source: CaptureSource, number: Int, capture: LiveCapture)?
  private var players: [Int: Player] = [:]
  /// The number of the newest source or player.
  private var count: Int = 0
  private var isFinished: Bool = false

  init(
    inbox: Inbox<Session.Message>, store: EditStore, cache: PreviewCache?, takeFolder: FilePath?, hidesScreen: Bool
  ) {
    self.cache = cache
    self.inbox = inbox
    self.store = store
    self.takeFolder = takeFolder
    devices.hidesScreen = hidesScreen
  }

  /// Blocks until a take is complete on disk, so it is for the last moment before the program ends.
  func finish() {
    isFinished = true
    players = [:]
    live?.capture.close()
    LiveCapture.waitForTakes()
  }

  func perform(_ action: Board.Action, for screen: BoardEditor) {
    updateSource(for: screen)
    switch action {
    case .startTake: live?.capture.startTake(in: takeFolder)
    case .pauseTake(let isPaused): live?.capture.setTakePaused(isPaused)
    case .stopTake: live?.capture.stopTake()
    }
  }

  func examine(_ path: FilePath, inCell cell: Int) {
    WorkerPool.run("list") { [inbox, store] in
      let listing = try? FolderListing(of: path, withFolders: false, files: FileKind.video.includes)
      if let files = listing?.entries.map(\.path), !files.isEmpty {
        return inbox.post(.board(.examined(.cellHoldsFolder(cell, path, files: files))))
      }
      inbox.post(.board(.examined(.foundEdit(store.record(ofVideoAt: path).edit, cell: cell))))
    }
  }

  func update(_ pictures: inout Pictures, for editor: Editor) {
    guard !isFinished else { return }
    let before = live?.number
    updateSource(for: editor.board)
    pictures.live = live?.capture.takePicture() ?? (live?.number == before ? pictures.live : nil)
    switch editor.screen {
    case .board: updateCells(of: editor.board, gain: editor.context.audio.gain, pictures: &pictures)
    case .trim:
      players = [:]
      pictures.cells = [:]
    }
  }

  /// Nil for what is stale, or the editor need not hear. New pictures are fetched by `update`.
  func event(for message: Message) -> EditorEvent? {
    switch message {
    case .examined(let event): return .board(event)
    case .capture(let event, let number): return number == live?.number ? Self.event(for: event) : nil
    case .cell(let event, let cell, let number):
      guard let player = players[cell], player.number == number else { return nil }
      switch event {
      case .opened(let length, let hasAudio):
        return .board(.changed(.learned(cell, player.edit.paths[0], .opened(length: length, hasAudio: hasAudio))))
      case .failed(let failure):
        inbox.post(.warning(failure.description))
        return .board(.changed(.learned(cell, player.edit.paths[0], .failed(failure))))
      case .ended(let run): return .board(.changed(.playedThrough(cell, run: run)))
      case .pictureReady: return nil
      }
    }
  }

  private static func event(for event: CaptureEvent) -> EditorEvent? {
    switch event {
    case .pictureReady: nil
    case .noCamera: .board(.feedTroubled(.noCamera))
    case .failed(let failure): .board(.feedTroubled(.failed(failure)))
    case .takeBegan(let path): .board(.changed(.takeBegan(path)))
    case .takeProgressed(let elapsed): .board(.changed(.takeProgressed(elapsed)))
    case .takeEnded(let path, let notices, let failure):
      .board(.takeEnded(path: path, notices: notices, failure: failure))
    case .noticed(let text): .noticed(Notice(text.sentenceCased, isProblem: true))
    }
  }

  private func updateCells(of screen: BoardEditor, gain: Double, pictures: inout Pictures) {
    let board = screen.board
    let cells = board.cells
    let size = screen.layout.cellSize
    players = players.filter { cells.indices.contains($0.key) && cells[$0.key] != nil }
    pictures.cells = pictures.cells.filter { cells.indices.contains($0.key) && board.file(of: $0.key) != nil }
    for (cell, clip) in cells.enumerated() {
      if board.take?.cell == cell {
        players[cell] = nil
        // The last live picture stands in until the take's own poster has come.
        pictures.cells[cell] = pictures.live ?? pictures.cells[cell]
      } else if let clip, let player = player(of: clip, in: cell, size: size) {
        let run = board.status(of: cell) == .playing ? CellPlayback(number: board.run, isPaused: board.isPaused) : nil
        player.want(size: size, run: run, gain: clip.isMuted ? 0 : gain)
        pictures.cells[cell] = player.takePicture() ?? pictures.cells[cell]
      }
    }
  }

  /// A take that is being finished keeps the source open, so that a new preview need not wait for a busy device.
  private func updateSource(for screen: BoardEditor) {
    let feed = screen.feed
    if live?.source != feed.source || (!screen.board.showsSource && screen.board.take == nil) { live = nil }
    if live == nil, screen.board.showsSource {
      count += 1
      let capture = LiveCapture(
        source: feed.source, recordsAudio: feed.recordsAudio, previewSize: screen.layout.cellSize, devices: devices
      ) {
        [inbox, count] in inbox.post(.board(.capture($0, number: count)))
      }
      live = (feed.source, count, capture)
    }
    live?.capture.setPreviewSize(screen.layout.cellSize)
    live?.capture.setRecordsAudio(feed.recordsAudio)
  }

  /// Nil until the clip's edit is known.
  private func player(of clip: BoardClip, in cell: Int, size: PixelSize) -> CellPlayer? {
    if players[cell]?.edit != clip.edit {
      count += 1
      players[cell] = clip.edit.map { edit in
        let player = CellPlayer(edit, size: size, cache: cache) { [inbox, count] in
          inbox.post(.board(.cell($0, cell: cell, number: count)))
        }
        return Player(edit: edit, number: count, player: player)
      }
    }
    return players[cell]?.player
  }
}
