import EditModel
import Media
import Support
import TimelineModel

/// One playing of a cell from its start.
package struct CellPlayback: Equatable, Sendable {
  /// A new number starts again.
  package var number: Int
  package var isPaused: Bool

  package init(number: Int, isPaused: Bool = false) {
    self.number = number
    self.isPaused = isPaused
  }
}

/// What a `CellPlayer` reports, from its own thread.
package enum CellEvent: Equatable, Sendable {
  /// `duration` is that of the edit's result. It comes again if a long file's exact index corrects it.
  case opened(duration: Time, hasAudio: Bool)
  /// `takePicture` has a new one.
  case pictureReady
  /// The run is over, and its last frame stays.
  case ended(run: Int)
  /// Nothing more will come.
  case failed(Failure)
}

/// What the window, the loader, the sound and a cell's own thread tell each other.
struct CellState {
  var size: PixelSize
  var run: CellPlayback?
  var gain: Double = 0
  /// When the run began on the monotonic clock, had it never paused.
  var epoch: Duration = .zero
  var pausedAt: Duration?
  /// Counts starts and resumptions, each of which is a new run to the sound.
  var audioRun: Int = 0
  /// Counts the changes that the cell's thread must wake for.
  var revision: Int = 0
  var loaded: Result<(file: MediaFile, index: VideoIndex), Failure>?
  var picture: Bitmap?
  var isClosed: Bool = false

  var elapsed: Time { Time(seconds: ((pausedAt ?? .now) - epoch).seconds) }
}

/// Shows the poster of one cell of the board, or plays it. It has a decoder and a sound stream only while it plays.
///
/// None of its calls blocks. Its thread ends when it is closed or released.
package final class CellPlayer: Sendable {
  private let state: Monitor<CellState>
  private let cancellation: Cancellation = Cancellation()

  /// The edit has one source. Pictures fit inside `size`. `report` is called from the cell's thread.
  package init(
    _ edit: Edit, size: PixelSize, cache: PreviewCache? = nil,
    report: @escaping @Sendable (CellEvent) -> Void
  ) {
    let path = edit.sources[0].path
    let state = Monitor(CellState(size: size))
    self.state = state
    WorkerPool.run("cell", priority: .belowNormal) { [cancellation] in
      let loader = FileLoader(path, cache: cache) { event in
        state.update { Self.note(event, of: path, until: cancellation, in: &$0) }
      }
      defer { withExtendedLifetime(loader) {} }
      do {
        try CellThread(edit: edit, state: state, report: report).run()
      } catch {
        if !state.withLock({ $0.isClosed }) { report(.failed(Failure(error))) }
      }
    }
  }

  deinit { close() }

  /// The newest picture, once; nil if there has been none since the last call.
  package func takePicture() -> Bitmap? { state.withLock { $0.picture.take() } }

  /// A nil `run` shows the poster. A `gain` of zero is silence. Runs that begin together stay together.
  package func want(size: PixelSize, run: CellPlayback?, gain: Double) {
    guard state.withLock({ ($0.size, $0.run, $0.gain) != (size, run, gain) }) else { return }
    state.update { state in
      let now = Duration.now
      if run?.number != state.run?.number {
        state.epoch = now
        state.pausedAt = nil
      }
      if run != state.run {
        state.epoch += now - (state.pausedAt ?? now)
        state.pausedAt = run?.isPaused == true ? now : nil
        state.audioRun += 1
      }
      state.size = size
      state.run = run
      state.gain = gain
      state.revision += 1
    }
  }

  package func close() {
    state.update { state in
      state.isClosed = true
      state.picture = nil
      state.revision += 1
    }
    cancellation.cancel()
  }

  private static func note(
    _ event: LoadEvent, of path: FilePath, until cancellation: Cancellation, in state: inout CellState
  ) {
    switch event {
    case .opened(let file, let index, _): state.loaded = .success((file.interruptible(by: cancellation), index))
    case .indexed(let index): state.loaded = state.loaded?.map { ($0.file, index) }
    case .folder: state.loaded = .failure(Failure(path, "is a folder, not a video file"))
    case .failed(let failure): state.loaded = .failure(failure)
    case .progressed: return
    }
    state.revision += 1
  }
}
