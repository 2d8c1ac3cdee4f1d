import EditModel
import Media
import Support

/// Adds frames to the preview tracks of a join's files, and says which to decode for them next. Owned by the filler.
final class TrackBuilder {
  /// One file's track, and how far its table has been read.
  private struct Entry {
    let track: PreviewTrack
    var pacer: QualityPacer
    var rowsRead: Int = 0
  }

  /// Showing a frame means decoding its run up to it, at a third of a millisecond a frame.
  private static let runLength: Int = 12
  /// Where GOPs are short, this many frames are done in one go, which saves seeks and keeps runs whole.
  private static let shortestBatch: Int = 96
  /// On battery, how far from the user frames are prepared.
  static let batteryReach: Int = 900

  var isOnBattery: Bool = false
  /// The frames of the files that have a track.
  private(set) var tracked: Swift.RangeSet<Int> = Swift.RangeSet()
  private let join: Join
  private var entries: [SourceID: Entry] = [:]
  private let store: Monitor<FrameStore>
  private let background: BackgroundThread
  private let encoder: CopyRunEncoder = CopyRunEncoder()
  /// Bytes that may be written before the budget is looked at again.
  private var credit: Int = 0
  /// What is left of the frames that are being worked through, and all that have been.
  private var batch: Range<Int> = 0..<0
  private var visited: Swift.RangeSet<Int> = Swift.RangeSet()
  private var knownDrops: Int = 0

  /// Hands the tracks, with all that they hold already, to the store. Nil if no file has one.
  init?(_ footage: Footage, store: Monitor<FrameStore>, background: BackgroundThread) {
    join = footage.join
    self.store = store
    self.background = background
    var table = RunTable(frameCount: join.index.frameCount)
    for part in join.parts {
      // An estimate's frame numbers do not last.
      guard let source = footage[part], !source.index.isEstimate, let folder = source.previews,
        let track = PreviewTrack(in: folder, firstFrame: part.firstFrame, frameCount: part.frames.count)
      else { continue }
      let share = Double(part.frames.count) / Double(join.index.frameCount)
      let pacer = QualityPacer(
        sourceBytes: source.file.source.size, frameCount: part.frames.count, budget: Double(track.cache.budget) * share)
      var entry = Entry(track: track, pacer: pacer)
      for run in track.runs(from: &entry.rowsRead) { table.insert(run) }
      entries[part.source] = entry
      tracked.insert(contentsOf: part.frames)
    }
    guard !entries.isEmpty else { return nil }
    store.update { store in
      store.tracks = entries.mapValues(\.track)
      swap(&store.stored, &table)
    }
  }

  /// The frames that have been added, and are not on disk yet.
  var pending: Range<Int> { encoder.frames }

  func lacks(_ frame: Int, _ store: FrameStore) -> Bool {
    store.exists(frame) && !store.stored.has(frame) && !pending.contains(frame) && tracked.contains(frame)
  }

  /// Throws when the track can take no more. A frame that is not `tracked` is passed over.
  func add(_ frame: VideoFrame) throws {
    let part = join.part(ofFrame: frame.number)
    if !encoder.canAppend(frame) { try flush() }
    guard let quality = entries[part.source]?.pacer.quality else { return }
    try background.run { try self.encoder.append(frame, quality: quality) }
    // Runs end at the same frames in every window, so that one's run spares the other its own.
    let next = frame.number + 1
    if (next - part.firstFrame).isMultiple(of: Self.runLength) || next == part.frames.upperBound { try flush() }
  }

  /// Throws when the track can take no more.
  func flush() throws {
    guard let run = encoder.finish() else { return }
    let part = join.part(ofFrame: run.frames.lowerBound)
    guard var entry = entries[part.source] else { return }
    defer { entries[part.source] = entry }
    takeNewRuns(of: &entry)
    if store.withLock({ run.frames.allSatisfy($0.stored.has) }) { return }
    try reserve(run.bytes.count + StoredRun.rowLength, in: entry.track.cache)
    guard let written = entry.track.append(run), takeNewRuns(of: &entry).contains(written) else {
      throw Failure("the preview track cannot be written")
    }
    let missing = store.withLock { Swift.RangeSet(part.frames).subtracting($0.stored.frames) }
    entry.pacer.note(
      runBytes: run.bytes.count, frames: run.frames.count, trackBytes: entry.track.byteCount,
      missingFrames: missing.ranges.map(\.count).reduce(0, +))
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
    let missing = tracked.subtracting(store.stored.frames).subtracting(visited)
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
  private func takeNewRuns(of entry: inout Entry) -> [StoredRun] {
    let runs = entry.track.runs(from: &entry.rowsRead)
    if !runs.isEmpty { store.update { store in for run in runs { store.stored.insert(run) } } }
    return runs
  }

  /// Room is made for many runs at once, and as much again for what another window may be writing meanwhile.
  private func reserve(_ bytes: Int, in cache: PreviewCache) throws {
    if credit < bytes {
      credit = max(bytes, min(8 << 20, cache.budget / 32))
      guard cache.makeRoom(for: 2 * credit) else { throw Failure("the preview cache is full") }
    }
    credit -= bytes
  }
}
