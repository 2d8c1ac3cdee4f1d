import Media
import Support

/// Adds frames to a preview track, and says which to decode for it next. Owned by the filler.
final class TrackBuilder {
  /// Showing a frame means decoding its run up to it, at a third of a millisecond a frame.
  private static let runLength: Int = 12
  /// Where GOPs are short, this many frames are done in one go, which saves seeks and keeps runs whole.
  private static let shortestBatch: Int = 96
  /// On battery, how far from the user frames are prepared.
  static let batteryReach: Int = 900

  var isOnBattery: Bool = false
  private let track: PreviewTrack
  private let store: Monitor<FrameStore>
  private let background: BackgroundThread
  private let encoder: CopyRunEncoder = CopyRunEncoder()
  private var pacer: QualityPacer
  private var rowsRead: Int = 0
  /// Bytes that may be written before the budget is looked at again.
  private var credit: Int = 0
  /// What is left of the frames that are being worked through, and all that have been.
  private var batch: Range<Int> = 0..<0
  private var visited: Swift.RangeSet<Int> = Swift.RangeSet()
  private var knownDrops: Int = 0

  /// Hands the track, with all that it holds already, to the store.
  init(_ track: PreviewTrack, file: MediaFile, store: Monitor<FrameStore>, background: BackgroundThread) {
    self.track = track
    self.store = store
    self.background = background
    let frameCount = store.withLock { $0.index.frameCount }
    pacer = QualityPacer(sourceBytes: file.source.size, frameCount: frameCount, budget: track.cache.budget)
    var table = RunTable(frameCount: frameCount)
    for run in track.runs(from: &rowsRead) { table.insert(run) }
    store.update { store in
      store.track = track
      swap(&store.stored, &table)
    }
  }

  /// The frames that have been added, and are not on disk yet.
  var pending: Range<Int> { encoder.frames }

  func lacks(_ frame: Int, _ store: FrameStore) -> Bool {
    store.exists(frame) && !store.stored.has(frame) && !pending.contains(frame)
  }

  /// Throws when the track can take no more.
  func add(_ frame: VideoFrame) throws {
    if !encoder.canAppend(frame) { try flush() }
    try background.run { try self.encoder.append(frame, quality: self.pacer.quality) }
    // Runs end at the same frames in every window, so that one's run spares the other its own.
    if (frame.number + 1).isMultiple(of: Self.runLength) { try flush() }
  }

  /// Throws when the track can take no more.
  func flush() throws {
    guard let run = encoder.finish() else { return }
    takeNewRuns()
    if store.withLock({ run.frames.allSatisfy($0.stored.has) }) { return }
    try reserve(run.bytes.count + StoredRun.rowLength)
    guard let written = track.append(run), takeNewRuns().contains(written) else {
      throw Failure("the preview track cannot be written")
    }
    let missing = store.withLock { $0.index.frameCount - $0.stored.frames.ranges.map(\.count).reduce(0, +) }
    pacer.note(
      runBytes: run.bytes.count, frames: run.frames.count, trackBytes: track.byteCount, missingFrames: missing)
  }

  /// The next frame to decode, going outward from the user a batch at a time. Nil when there is nothing to do.
  func nextFrame(_ store: FrameStore) -> Int? {
    if store.stored.dropCount != knownDrops {
      knownDrops = store.stored.dropCount
      visited = Swift.RangeSet()
    }
    while true {
      if let frame = batch.first(where: { lacks($0, store) }) {
        batch = frame..<batch.upperBound
        return frame
      }
      batch = nextBatch(store) ?? 0..<0
      guard !batch.isEmpty else { return nil }
      visited.insert(contentsOf: batch)
    }
  }

  /// Whole GOPs, from that of the missing frame nearest to the user and on away from them.
  private func nextBatch(_ store: FrameStore) -> Range<Int>? {
    let index = store.index
    let missing = Swift.RangeSet(0..<index.frameCount).subtracting(store.stored.frames).subtracting(visited)
    let candidates = ([store.demand.frame] + store.demand.anchors).compactMap { centre in
      missing.nearest(to: centre).map { (frame: $0, isBehind: $0 < centre) }
    }
    guard let nearest = candidates.min(by: { store.distanceFromUser($0.frame) < store.distanceFromUser($1.frame) }),
      !isOnBattery || store.distanceFromUser(nearest.frame) <= Self.batteryReach
    else { return nil }
    let first = index.keyframe(atOrBefore: nearest.frame - (nearest.isBehind ? Self.shortestBatch - 1 : 0))
    let end = index.keyframe(after: max(nearest.frame, first + Self.shortestBatch - 1)) ?? index.frameCount
    // A screen recording can be a single GOP.
    return first..<min(end, nearest.frame + Self.batteryReach)
  }

  /// Those of this window and of any other.
  @discardableResult
  private func takeNewRuns() -> [StoredRun] {
    let runs = track.runs(from: &rowsRead)
    if !runs.isEmpty { store.update { store in for run in runs { store.stored.insert(run) } } }
    return runs
  }

  /// Room is made for many runs at once, and as much again for what another window may be writing meanwhile.
  private func reserve(_ bytes: Int) throws {
    if credit < bytes {
      credit = max(bytes, min(8 << 20, track.cache.budget / 32))
      guard track.cache.makeRoom(for: 2 * credit) else { throw Failure("the preview cache is full") }
    }
    credit -= bytes
  }
}
