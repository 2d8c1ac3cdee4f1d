import EditModel
import Media
import Support

/// Adds frames to the preview tracks of a join's files, and says which to decode for them next. Owned by the proxy generator.
final class TrackBuilder {
  /// One file's track, and how far its table has been read.
  private struct Entry {
    let track: PreviewTrack
    var rateControl: RateControl
    var rowsRead: Int = 0
  }

  /// Showing a frame means decoding its GOP up to it, at a third of a millisecond a frame.
  private static let gopLength: Int = 12
  /// Where the source's GOPs are short, this many frames are done in one go. That saves seeks, and keeps ours whole.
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
  private let encoder: ProxyGOPEncoder = ProxyGOPEncoder()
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
    var table = GOPTable(frameCount: join.index.frameCount)
    for part in join.parts {
      // An estimate's frame numbers do not last.
      guard let source = footage[part], !source.index.isEstimate, let folder = source.previews,
        let track = PreviewTrack(in: folder, firstFrame: part.firstFrame, frameCount: part.frames.count)
      else { continue }
      let share = Double(part.frames.count) / Double(join.index.frameCount)
      let rateControl = RateControl(
        sourceBytes: source.file.source.size, frameCount: part.frames.count, budget: Double(track.cache.budget) * share)
      var entry = Entry(track: track, rateControl: rateControl)
      for gop in track.gops(from: &entry.rowsRead) { table.insert(gop) }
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
    guard let quality = entries[part.source]?.rateControl.quality else { return }
    try background.run { try self.encoder.append(frame, quality: quality) }
    // GOPs end at the same frames in every window, so that one's GOP spares the other its own.
    let next = frame.number + 1
    if (next - part.firstFrame).isMultiple(of: Self.gopLength) || next == part.frames.upperBound { try flush() }
  }

  /// Throws when the track can take no more.
  func flush() throws {
    guard let gop = encoder.finish() else { return }
    let part = join.part(ofFrame: gop.frames.lowerBound)
    guard var entry = entries[part.source] else { return }
    defer { entries[part.source] = entry }
    takeNewGOPs(of: &entry)
    if store.withLock({ gop.frames.allSatisfy($0.stored.has) }) { return }
    try reserve(gop.bytes.count + CacheKey.overhead + StoredGOP.rowLength, in: entry.track.cache)
    guard let written = entry.track.append(gop), takeNewGOPs(of: &entry).contains(written) else {
      throw Failure("the preview track cannot be written")
    }
    let missing = store.withLock { Swift.RangeSet(part.frames).subtracting($0.stored.frames) }
    entry.rateControl.note(
      gopBytes: gop.bytes.count, frames: gop.frames.count, trackBytes: entry.track.byteCount,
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

  /// Whole GOPs of the source, from that of the missing frame nearest to the user and on away from them.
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
  private func takeNewGOPs(of entry: inout Entry) -> [StoredGOP] {
    let gops = entry.track.gops(from: &entry.rowsRead)
    if !gops.isEmpty { store.update { store in for gop in gops { store.stored.insert(gop) } } }
    return gops
  }

  /// Room is made for many GOPs at once, and as much again for what another window may be writing meanwhile.
  private func reserve(_ bytes: Int, in cache: PreviewCache) throws {
    if credit < bytes {
      credit = max(bytes, min(8 << 20, cache.budget / 32))
      guard cache.makeRoom(for: 2 * credit) else { throw Failure("the preview cache is full") }
    }
    credit -= bytes
  }
}
