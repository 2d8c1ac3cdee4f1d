import EditModel
import Media
import Support

/// Shows one live source and records takes of it. Its calls come from one thread, and none of them blocks.
///
/// Four threads share the work, so that none of it can delay the reading of the source: one reads pictures, one
/// scales the newest for the window, one reads sound, and one encodes and writes the take.
package final class LiveCapture: Sendable {
  private struct State {
    var previewSize: PixelSize
    var newest: VideoFrame?
    var picture: Bitmap?
    var microphone: Microphone?
    /// The latest take, which may be over.
    var take: Take?
    /// Why the source gives no more pictures.
    var failure: Failure?
  }

  private let state: Monitor<State>
  private let closing: Cancellation = Cancellation()
  private let preview: LatestWorker<VideoFrame>
  private let devices: CaptureDevices
  private let report: @Sendable (CaptureEvent) -> Void

  /// Opens the source. `report` is called from the capture's threads.
  package init(
    source: CaptureSource, recordsAudio: Bool, previewSize: PixelSize, devices: CaptureDevices = CaptureDevices(),
    report: @escaping @Sendable (CaptureEvent) -> Void
  ) {
    let state = Monitor(State(previewSize: previewSize))
    self.state = state
    self.devices = devices
    self.report = report
    let converter = PictureConverter(quality: .moving)
    var pool = BitmapPool()
    var hasFailed = false
    preview = LatestWorker(named: "preview") { frame, _ in
      let bitmap = pool.take(size: state.withLock { $0.previewSize }.fitting(aspect: frame.traits.aspect))
      do { try converter.draw(frame, into: bitmap) } catch {
        if !exchange(&hasFailed, with: true) { report(.noticed("the preview cannot be drawn: \(error)")) }
        return
      }
      state.withLock { $0.picture = bitmap }
      report(.pictureReady)
    }
    setRecordsAudio(recordsAudio)
    WorkerPool.run("capture") { [preview, closing] in
      Self.read(source, devices: devices, state: state, preview: preview, until: closing, report: report)
    }
  }

  deinit { close() }

  /// For quitting: waits until every take that has been stopped or closed is complete on disk. False if time ran out.
  @discardableResult
  package static func waitForTakes(atMost patience: Duration = .seconds(10)) -> Bool {
    Take.waitForAll(until: .now + patience)
  }

  /// The newest picture, once; nil if there has been none since the last call.
  package func takePicture() -> Bitmap? { state.withLock { $0.picture.take() } }

  /// Pictures fit inside `size`.
  package func setPreviewSize(_ size: PixelSize) {
    state.withLock { if exchange(&$0.previewSize, with: size) != size { preview.replace(with: $0.newest) } }
  }

  /// Opens or closes the sound input. A running take is silent while it is closed; one begun so has no sound track.
  package func setRecordsAudio(_ isOn: Bool) {
    state.withLock { state in
      guard !closing.isCancelled, state.failure == nil, isOn != (state.microphone != nil) else { return }
      state.microphone?.close()
      state.microphone = isOn ? Microphone(server: devices.audioServer) : nil
      state.take?.listen(to: state.microphone)
    }
  }

  /// Records from the next picture on, into `folder` or else the user's Videos folder. Ignored while a take runs.
  package func startTake(in folder: FilePath?) {
    state.withLock { state in
      guard !closing.isCancelled, state.take?.isRunning != true else { return }
      // An input may have been plugged in since.
      if state.microphone?.failure != nil, state.failure == nil {
        state.microphone = Microphone(server: devices.audioServer)
      }
      state.take = Take(folder: folder, microphone: state.microphone, after: state.take, report: report)
      if let failure = state.failure { state.take?.stop(because: failure) }
    }
  }

  package func setTakePaused(_ isPaused: Bool) { state.withLock { $0.take }?.setPaused(isPaused) }

  package func stopTake() { state.withLock { $0.take }?.stop() }

  /// Releases the source. A running take is finished, and still reports its end.
  package func close() {
    closing.cancel()
    state.withLock { state in
      state.take?.stop()
      state.microphone?.close()
      preview.replace(with: nil)
      state.newest = nil
      state.picture = nil
    }
  }

  private static func read(
    _ source: CaptureSource, devices: CaptureDevices, state: Monitor<State>, preview: LatestWorker<VideoFrame>,
    until closing: Cancellation, report: (CaptureEvent) -> Void
  ) {
    do {
      let input = try PictureInput(source, devices: devices, cancellation: closing)
      while true {
        let picture = try input.next()
        let take = state.withLock { state in
          state.newest = picture.frame
          preview.replace(with: picture.frame)
          return state.take
        }
        take?.add(picture)
      }
    } catch {
      let failure = error is NoCamera ? Failure("no camera was found") : Failure(error)
      let take = state.withLock { state in
        state.failure = failure
        state.microphone?.close()
        return state.take
      }
      guard !closing.isCancelled else { return }
      take?.stop(because: failure)
      take?.waitUntilEnded()
      report(error is NoCamera ? .noCamera : .failed(failure))
    }
  }
}
