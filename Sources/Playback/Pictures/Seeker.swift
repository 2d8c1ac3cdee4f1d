import Media
import Support

/// The thread that decodes at full quality: the wanted frame first, then whatever is likely to be wanted next.
///
/// It has two decoders. One stays at the playhead, ready to play on, while the other looks back or waits at the
/// start of the loop.
final class Seeker {
  private let file: MediaFile
  private let index: VideoIndex
  private let store: Monitor<FrameStore>
  private let coder: SmallCopyCoder = SmallCopyCoder()
  private var cursors: [DecodeCursor] = []

  init(file: MediaFile, index: VideoIndex, store: Monitor<FrameStore>) {
    (self.file, self.index, self.store) = (file, index, store)
  }

  func run() throws {
    defer { store.update { $0.isSeekerBusy = false } }
    while let (task, playhead) = nextTask() {
      let (frame, lost) = try cursor(for: task, playhead: playhead).step(toward: task.goal)
      if !lost.isEmpty { store.update { $0.markLost(lost) } }
      guard let frame else { continue }
      let isWorthCopying = store.update { store in
        let isNear = abs(frame.number - store.target) < store.fullCapacity
        if task.reason == .playing || isNear || frame.number == task.goal.frame { store.keep(frame) }
        switch task.reason {
        case .playing, .loopStart: return false
        // The user is waiting, so only as many as a drag needs.
        case .waiting: return store.lacksCopy(frame.number, within: isNear ? 0 : FrameStore.closeEnough)
        case .prefetch:
          return store.lacksCopy(frame.number) && store.distanceFromUser(frame.number) <= store.copies.reach
        }
      }
      guard isWorthCopying else { continue }
      let copy = try coder.copy(of: frame)
      store.update { $0.keep(copy) }
    }
  }

  /// Sleeps until there is something to do. Nil once the store is closed.
  private func nextTask() -> (SeekTask, playhead: Int)? {
    while true {
      let (task, seen) = store.withLock { ($0.seekTask(at: .now) ?? loopStartTask($0), Snapshot($0)) }
      if seen.isClosed { return nil }
      let isBusy = task.map { $0.reason != .playing } ?? (seen.movingUntil > .now)
      if isBusy != seen.isBusy { store.update { $0.isSeekerBusy = isBusy } }
      if let task { return (task, seen.demand.frame) }
      _ = store.wait(until: isBusy ? seen.movingUntil : nil) { $0.isClosed || $0.demand != seen.demand ? true : nil }
    }
  }

  private struct Snapshot {
    let demand: PictureDemand
    let movingUntil: Duration
    let isBusy: Bool
    let isClosed: Bool

    init(_ store: FrameStore) {
      (demand, movingUntil, isBusy, isClosed) = (store.demand, store.movingUntil, store.isSeekerBusy, store.isClosed)
    }
  }

  private func loopStartTask(_ store: FrameStore) -> SeekTask? {
    guard store.demand.rate > 0, let loop = store.demand.loop, loop.count > store.fullCapacity,
      let first = loop.first(where: store.lacksFullFrame), store.target - first > store.fullCapacity,
      first - index.frames.keyframe(atOrBefore: first) > 4, !cursors.contains(where: { $0.distance(to: first) == 0 }),
      !store.upcoming.contains(loop.lowerBound)
    else { return nil }
    return SeekTask(goal: Goal(frame: first, dense: first...Int.max), reason: .loopStart)
  }

  /// The decoder that is nearest to the goal; if neither is on the way, the one that the playhead needs less.
  private func cursor(for task: SeekTask, playhead: Int) throws -> DecodeCursor {
    func isAtPlayhead(_ cursor: DecodeCursor) -> Bool { (playhead...playhead + 8).contains(cursor.position) }
    if let landing = cursors.first(where: \.isLanding), task.reason != .playing { return landing }
    let onTheWay = cursors.compactMap { cursor in cursor.distance(to: task.goal.frame).map { (cursor, $0) } }
    if let (nearest, _) = onTheWay.min(by: { $0.1 < $1.1 }) { return nearest }
    let isErrand = task.reason == .prefetch || task.reason == .loopStart
    if let free = cursors.last(where: { !isAtPlayhead($0) }) ?? (isErrand && cursors.count < 2 ? nil : cursors.last) {
      return free
    }
    let cursor = try DecodeCursor(file: file, index: index, purpose: .exact)
    cursors.append(cursor)
    return cursor
  }
}
