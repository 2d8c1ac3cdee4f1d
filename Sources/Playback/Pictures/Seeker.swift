import Media
import Support

/// The thread that decodes at full quality: the wanted frame first, then whatever is likely to be wanted next.
///
/// It has two decoders. One stays at the playhead, ready to play on, while the other runs errands: it looks back, or
/// waits where playback will jump to.
final class Seeker {
  private let file: MediaFile
  private let index: VideoIndex
  private let store: Monitor<FrameStore>
  private let coder: SmallCopyCoder = SmallCopyCoder()
  private var main: DecodeCursor?
  private var spare: DecodeCursor?
  /// A playhead that damage keeps the decoders from stopping near.
  private var parkedAt: Int?

  init(file: MediaFile, index: VideoIndex, store: Monitor<FrameStore>) {
    self.file = file
    self.index = index
    self.store = store
  }

  func run() throws {
    defer { store.update { $0.isSeekerBusy = false } }
    _ = store.wait { $0.hasPresented || $0.isClosed || $0.lacksFullFrame($0.target) ? true : nil }
    while let task = nextTask() {
      let (frame, lost) = try cursor(for: task).step(toward: task.goal)
      if !lost.isEmpty { store.update { $0.markLost(lost) } }
      guard let frame else { continue }
      let isWorthCopying = store.update { store in
        let isNear = abs(frame.number - store.target) < store.fullCapacity
        if task.reason == .playing || isNear || frame.number == task.goal.frame { store.keep(frame) }
        if task.reason == .parking, frame.number > store.target + store.fullCapacity { parkedAt = store.target }
        guard task.reason != .playing, task.reason != .landing else { return false }
        // Of the frames that are only passed on the way, a drag needs no more than every few.
        let tolerance =
          task.goal.dense.contains(frame.number) || frame.number == task.goal.frame ? 0 : FrameStore.closeEnough
        return store.lacksCopy(frame.number, within: tolerance)
          && store.distanceFromUser(frame.number) <= store.copies.reach
      }
      guard isWorthCopying else { continue }
      let copy = try coder.copy(of: frame)
      store.update { $0.keep(copy) }
    }
  }

  /// Sleeps until there is something to do. Nil once the store is closed.
  private func nextTask() -> SeekTask? {
    while true {
      let now = Duration.now
      let (task, demand, movingUntil, isClosed) = store.withLock {
        ($0.seekTask(at: now) ?? landingTask($0) ?? parkingTask($0, at: now), $0.demand, $0.movingUntil, $0.isClosed)
      }
      if isClosed { return nil }
      let isBusy = task.map { $0.reason != .playing } ?? (movingUntil > now)
      if store.withLock({ $0.isSeekerBusy != isBusy }) { store.update { $0.isSeekerBusy = isBusy } }
      if let task { return task }
      if !isBusy, demand.rate == 0, store.withLock({ $0.copies.isFillingUp }) { spare = nil }
      _ = store.wait(until: isBusy ? movingUntil : nil) { $0.isClosed || $0.demand != demand ? true : nil }
    }
  }

  private var cursors: [DecodeCursor] { [main, spare].compactMap(\.self) }

  private func landingTask(_ store: FrameStore) -> SeekTask? {
    guard store.demand.rate > 0, let jump = store.demand.jump, jump.from.count > store.fullCapacity,
      let first = jump.to.first(where: store.lacksFullFrame), abs(store.target - first) > store.fullCapacity,
      first - index.frames.keyframe(atOrBefore: first) > 4, !cursors.contains(where: { $0.distance(to: first) == 0 }),
      !store.upcoming.contains(jump.to.lowerBound)
    else { return nil }
    // With the frame before it skipped, the decoder could not stop just short of it.
    return SeekTask(goal: Goal(frame: first, dense: first - 1...Int.max), reason: .landing)
  }

  /// After looking ahead, brings a decoder back to the playhead, so that playing starts sharp.
  private func parkingTask(_ store: FrameStore, at now: Duration) -> SeekTask? {
    let ahead = store.target...store.target + store.fullCapacity
    guard store.demand.rate == 0, now >= store.movingUntil, parkedAt != store.target,
      let next = ahead.first(where: store.lacksFullFrame), !cursors.contains(where: { ahead.contains($0.position) })
    else { return nil }
    return SeekTask(goal: Goal(frame: next, dense: ahead), reason: .parking)
  }

  /// The decoder that is nearest on its way to the goal or, if neither is, the one whose job this is.
  private func cursor(for task: SeekTask) throws -> DecodeCursor {
    let isErrand = task.reason == .prefetch || task.reason == .landing
    let distances = [main, spare].map { $0?.distance(to: task.goal.frame) ?? .max }
    if distances[1] < distances[0], !isErrand { swap(&main, &spare) }
    let usesSpare = isErrand && distances[1] <= distances[0]
    let cursor = try (usesSpare ? spare : main) ?? DecodeCursor(file: file, index: index, purpose: .exact)
    if usesSpare { spare = cursor } else { main = cursor }
    return cursor
  }
}
