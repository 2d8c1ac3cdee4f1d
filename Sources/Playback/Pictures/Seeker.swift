import Media
import Support

/// The thread that decodes at full quality: the wanted frame first, then whatever is likely to be wanted next.
///
/// It has two decoders. One stays at the playhead, ready to play on, while the other runs errands: it looks back, or
/// waits where playback will jump to or enter the next file.
final class Seeker {
  /// How long playing stays in a hurry after a frame was only just in time.
  private static let strainLength: Duration = .seconds(1)
  /// A decoder cannot be stopped in the middle of a frame, so after a jump among large ones it waits for the next.
  private static let pauseAfterJump: Duration = .milliseconds(50)
  /// How long other jobs give way after each step towards a frame that is needed now.
  private static let claimLength: Duration = .milliseconds(50)

  private let source: PictureSource
  private let store: Monitor<FrameStore>
  private let coder: ProxyFrameCoder = ProxyFrameCoder()
  private let converter: PictureConverter = PictureConverter()
  private var main: DecodeCursor?
  private var spare: DecodeCursor?
  /// A playhead that damage keeps the decoders from stopping near.
  private var parkedAt: Int?
  private var lastDemand: PictureDemand?

  init(source: PictureSource, store: Monitor<FrameStore>) {
    self.source = source
    self.store = store
  }

  func run() throws {
    defer { store.update { $0.isSeekerBusy = false } }
    _ = store.wait {
      ($0.hasPresented && $0.hasLookedForTrack) || $0.isClosed || $0.lacksFullFrame($0.target) ? true : nil
    }
    while let task = nextTask() {
      let looksBack = task.reason == .walking || task.reason == .lookingBack
      if looksBack, let held = store.withLock({ $0.full[task.goal.frame] }) {
        try keepScaled(held)
      } else if let frame = try decode(for: task) {
        try keep(frame, for: task)
      }
    }
  }

  /// One packet's worth of work.
  private func decode(for task: SeekTask) throws -> VideoFrame? {
    let (isPlaying, deblockSkipping, isUrgent) = store.withLock {
      ($0.demand.rate > 0, $0.deblockSkipping(at: .now), $0.isUrgent(task))
    }
    if isUrgent { WorkerPool.claimProcessor(for: Self.claimLength) }
    if !isPlaying { for cursor in cursors { cursor.resumeDeblocking() } }
    let cursor = cursor(for: task)
    cursor.deblockSkipping = isPlaying && task.reason == .playing ? deblockSkipping : .none
    let step = try cursor.surviving(toward: task.goal.frame, in: store) { try cursor.step(toward: task.goal) }
    if let lost = step?.lost, !lost.isEmpty { store.update { $0.markLost(lost) } }
    return step?.frame
  }

  private func keep(_ frame: VideoFrame, for task: SeekTask) throws {
    let isGoal = frame.number == task.goal.frame
    let isDense = isGoal || task.goal.dense.contains(frame.number)
    let (needsScaled, needsProxy) = store.update { store in
      if task.reason == .playing, store.isLate(frame.number) { store.strainedUntil = .now + Self.strainLength }
      let isNear = abs(frame.number - store.target) < store.fullCapacity
      let isWanted = isGoal && task.reason != .lookingBack && (task.reason != .walking || frame.number >= store.target)
      if task.reason == .playing || isNear || isWanted { store.keep(frame) }
      if task.reason == .parking, frame.number > store.target + store.fullCapacity { parkedAt = store.target }
      guard task.reason != .playing, task.reason != .landing else { return (false, false) }
      // A jump is not delayed for the frames that it passes on the way, and a drag needs no more than every few.
      let isJump = task.reason == .waiting && .now >= store.motion.movingUntil
      let needsProxy =
        (isDense || !isJump) && store.lacksProxy(frame.number, within: isDense ? 0 : FrameStore.closeEnough)
        && store.distanceFromUser(frame.number) <= store.proxies.reach
      return (isDense && !frame.isRough && store.wantsScaled(frame.number, at: .now), needsProxy)
    }
    if task.goal.isLast, isGoal {
      _ = store.wait(until: .now + Self.pauseAfterJump) {
        $0.isClosed || $0.target != frame.number || $0.demand.rate != 0 ? true : nil
      }
      return
    }
    if needsScaled { try keepScaled(frame) }
    if needsProxy {
      let proxy = try coder.proxy(of: frame)
      store.update { $0.keep(proxy) }
    }
  }

  private func keepScaled(_ frame: VideoFrame) throws {
    let size = store.withLock { $0.scaled.size }
    let copy = try converter.copy(of: frame, forDrawingAt: size)
    store.update { $0.keep(scaled: copy, madeFor: size) }
  }

  /// Sleeps until there is something to do. Nil once the store is closed.
  private func nextTask() -> SeekTask? {
    while true {
      let now = Duration.now
      let (task, demand, motion, drops, isClosed) = store.withLock { store in
        let task = store.seekTask(at: now) ?? landingTask(store) ?? parkingTask(store, at: now)
        return (task, store.demand, store.motion, store.stored.dropCount, store.isClosed)
      }
      if isClosed { return nil }
      if exchange(&lastDemand, with: demand) != demand { _ = store.withLock { $0.takeDistantScaledFrames() } }
      let isBusy = task.map { $0.reason != .playing } ?? (motion.movingUntil > now)
      if store.withLock({ $0.isSeekerBusy != isBusy }) { store.update { $0.isSeekerBusy = isBusy } }
      if let task { return task }
      if !isBusy, demand.rate == 0, store.withLock({ $0.proxies.isFillingUp }) { spare = nil }
      _ = store.wait(until: demand.rate == 0 ? motion.nextChange(after: now) : isBusy ? motion.movingUntil : nil) {
        $0.isClosed || $0.demand != demand || $0.stored.dropCount != drops ? true : nil
      }
    }
  }

  private var cursors: [DecodeCursor] { [main, spare].compactMap(\.self) }

  private func landingTask(_ store: FrameStore) -> SeekTask? {
    guard store.demand.rate > 0, let ahead = store.framesAfterBreak,
      let first = ahead.first(where: store.lacksFullFrame),
      !store.upcoming.contains(ahead.lowerBound)
    else { return nil }
    let isParked = cursors.contains { $0.distance(to: first) == 0 }
    if store.join.part(ofFrame: first).frames.contains(store.target) {
      guard !isParked, store.demand.jump?.from.count ?? 0 > store.fullCapacity,
        abs(store.target - first) > store.fullCapacity, first - store.index.keyframe(atOrBefore: first) > 4
      else { return nil }
    } else if isParked, first > ahead.lowerBound {
      // A new decoder takes several frames' time over its first, so it rests only once that is out.
      return nil
    }
    // With the frame before it skipped, the decoder could not stop just short of it.
    return SeekTask(goal: Goal(frame: first, dense: first - 1...Int.max), reason: .landing)
  }

  /// After looking ahead, brings a decoder back to the playhead, so that playing starts sharp.
  private func parkingTask(_ store: FrameStore, at now: Duration) -> SeekTask? {
    // The next file has a decoder of its own once playing starts.
    let lastOfFile = store.join.part(ofFrame: store.target).frames.upperBound - 1
    let ahead = store.target...min(lastOfFile, store.target + store.fullCapacity)
    guard store.demand.rate == 0, now >= max(store.motion.movingUntil, store.motion.skimmingUntil),
      !store.isGoingBackSlowly(at: now), parkedAt != store.target,
      let next = ahead.first(where: store.lacksFullFrame),
      !cursors.compactMap(\.position).contains(where: ahead.contains)
    else { return nil }
    return SeekTask(goal: Goal(frame: next, dense: ahead), reason: .parking)
  }

  /// The decoder that is nearest on its way to the goal or, if neither is, the one whose job this is.
  private func cursor(for task: SeekTask) -> DecodeCursor {
    let isErrand = [.prefetch, .lookingBack, .landing, .skimming].contains(task.reason)
    let distances = [main, spare].map { $0?.distance(to: task.goal.frame) ?? .max }
    if distances[1] < distances[0], !isErrand { swap(&main, &spare) }
    let usesSpare = task.reason == .skimming || (isErrand && distances[1] <= distances[0])
    let cursor = (usesSpare ? spare : main) ?? DecodeCursor(source, purpose: .exact)
    if usesSpare { spare = cursor } else { main = cursor }
    return cursor
  }
}
