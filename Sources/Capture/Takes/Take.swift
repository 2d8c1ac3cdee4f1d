import Media
import Support
import TimelineModel

/// One recording: a short queue of pictures, and the thread that writes them. Any thread may call it.
final class Take: Sendable {
  private struct State {
    var microphone: Microphone?
    var clock: TakeClock = TakeClock()
    var queue: [(picture: LivePicture, slot: TakeClock.Slot)] = []
    /// Pictures that found the queue full.
    var refused: Int = 0
    var isPaused: Bool = false
    var isStopped: Bool = false
    var sourceFailure: Failure?
    var hasEnded: Bool = false

    var dropped: Int { refused + clock.dropped }
  }

  /// What waits in the queue is lost in a crash, so a writer that falls further behind drops pictures instead.
  private static let longestWait: Duration = .milliseconds(600)
  private static let mostQueuedBytes: Int = 128 << 20
  private static let audioPatience: Duration = .milliseconds(300)
  private static let unfinished: Monitor<Int> = Monitor(0)

  private let state: Monitor<State>
  private let report: @Sendable (CaptureEvent) -> Void

  /// It reports nothing before `previous` has reported its end.
  init(
    folder: FilePath?, microphone: Microphone?, after previous: Take?,
    report: @escaping @Sendable (CaptureEvent) -> Void
  ) {
    state = Monitor(State(microphone: microphone))
    self.report = report
    let earlier = previous?.state
    Self.unfinished.update { $0 += 1 }
    WorkerPool.run("take") { [self] in
      _ = earlier?.wait { $0.hasEnded ? true : nil }
      report(record(in: folder))
      state.update {
        $0.hasEnded = true
        $0.microphone = nil
      }
      Self.unfinished.update { $0 -= 1 }
    }
  }

  static func waitForAll(until deadline: Duration) -> Bool {
    unfinished.wait(until: deadline) { $0 == 0 ? true : nil } ?? false
  }

  var isRunning: Bool { state.withLock { !$0.isStopped } }

  func add(_ picture: LivePicture) {
    state.update { state in
      guard !state.isStopped, !state.isPaused,
        let slot = state.clock.slot(at: picture.moment, step: .seconds(picture.step.time(1).seconds))
      else { return }
      if let oldest = state.queue.first?.slot.number,
        picture.step.time(Int64(slot.number - oldest)).seconds > Self.longestWait.seconds
          || state.queue.count * picture.frame.byteCount > Self.mostQueuedBytes
      {
        state.refused += 1
      } else {
        state.queue.append((picture, slot))
      }
    }
  }

  func listen(to microphone: Microphone?) {
    state.withLock { if !$0.isStopped { $0.microphone = microphone } }
  }

  func setPaused(_ isPaused: Bool) {
    state.withLock { state in
      if isPaused { state.clock.interrupt() }
      state.isPaused = isPaused
    }
  }

  /// What is in the queue is still written.
  func stop(because failure: Failure? = nil) {
    state.update { state in
      guard !state.isStopped else { return }
      state.isStopped = true
      state.sourceFailure = failure
    }
  }

  func waitUntilEnded() { _ = state.wait { $0.hasEnded ? true : nil } }

  /// Returns the last event.
  private func record(in folder: FilePath?) -> CaptureEvent {
    var file: TakeFile?
    var failure: Failure?
    var notices: [String] = []
    do {
      _ = state.wait { $0.queue.isEmpty && !$0.isStopped ? nil : true }
      if let first = state.withLock({ $0.queue.first }) {
        let created = try TakeFile(in: folder ?? videosFolder())
        file = created
        do {
          try write(to: created, like: first.picture, notices: &notices)
        } catch let rejection as Muxer.Rejection {
          throw Failure(created.path, "cannot be written: \(rejection.reason)")
        }
      }
    } catch {
      failure = Failure(error)
    }
    let (dropped, sourceFailure) = state.update { state in
      state.isStopped = true
      state.queue = []
      return (state.dropped, state.sourceFailure)
    }
    if dropped > 0 { notices.append(dropped == 1 ? "1 frame was dropped" : "\(dropped) frames were dropped") }
    if failure != nil, file?.removeUnlessPlayable() == true { file = nil }
    return .takeEnded(path: file?.path, notices: notices, failure: failure ?? sourceFailure)
  }

  private func write(to file: TakeFile, like first: LivePicture, notices: inout [String]) throws {
    let input = state.withLock { $0.microphone }
    input?.waitForAnswer(until: .now + Self.audioPatience)
    let refusal = input?.failure
    let writer = try TakeWriter(file, like: first, hasAudio: input != nil && refusal == nil)
    report(.takeBegan(file.path))
    func notice(_ text: String) {
      notices.append(text)
      report(.noticed(text))
    }
    if let refusal { notice("no sound input (\(refusal)), so the take has only the picture") }
    writer.notice.map(notice)

    var hasToldOfLostAudio = false
    var tenths = -1
    var hasToldOfDrops = false
    while let (picture, slot) = try next(meanwhile: writer) {
      let (microphone, dropped) = state.withLock { ($0.microphone, $0.dropped) }
      try writer.add(picture.frame, in: slot, hearing: microphone)
      if writer.hasAudio, !hasToldOfLostAudio, let reason = microphone?.failure {
        hasToldOfLostAudio = true
        notice("the sound input was lost (\(reason)), so the take is silent from \(writer.length.lengthText) on")
      }
      if dropped > 0, !hasToldOfDrops {
        hasToldOfDrops = true
        report(.noticed("frames are being dropped"))
      }
      guard Int(writer.length.seconds * 10) > tenths else { continue }
      tenths = Int(writer.length.seconds * 10)
      report(.takeProgressed(elapsed: writer.length))
    }
    try writer.finish()
    try file.checkStored()
  }

  /// Nil once the take has been stopped and the queue is empty.
  private func next(meanwhile writer: TakeWriter) throws -> (LivePicture, TakeClock.Slot)? {
    // During a pause the last pictures must not go on waiting for their sound.
    while state.wait(until: .now + .milliseconds(100), for: { $0.queue.isEmpty && !$0.isStopped ? nil : true }) == nil {
      try writer.writeWhatIsReady()
    }
    return state.withLock { $0.queue.isEmpty ? nil : $0.queue.removeFirst() }
  }
}
