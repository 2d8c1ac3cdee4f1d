import EditModel
import Media
import Support

/// Adds GOPs of proxies to the preview tracks of a join's files. The proxy generators share it.
///
/// It writes to the disk under its own lock, and takes the store's meanwhile. So never call it under the store's.
final class TrackWriter: Sendable {
  /// One file's track, and how far its table has been read.
  private struct Entry {
    let track: PreviewTrack
    var rateControl: RateControl
    var rowsRead: Int = 0
  }

  private struct State {
    var entries: [SourceID: Entry]
    /// Bytes that may be written before the budget is looked at again.
    var credit: Int = 0
  }

  /// Showing a frame means decoding its GOP up to it, at a third of a millisecond a frame.
  private static let gopLength: Int = 12

  private let join: Join
  private let store: Monitor<FrameStore>
  private let state: Monitor<State>

  /// Hands the tracks, with all that they hold already, to the store. Nil if no file has one.
  init?(_ footage: Footage, store: Monitor<FrameStore>) {
    join = footage.join
    self.store = store
    var entries: [SourceID: Entry] = [:]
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
    }
    guard !entries.isEmpty else { return nil }
    state = Monitor(State(entries: entries))
    let tracked = Swift.RangeSet(join.parts.filter { entries[$0.source] != nil }.map(\.frames))
    store.update { store in
      store.tracks = entries.mapValues(\.track)
      store.preparation.tracked = tracked
      swap(&store.stored, &table)
    }
  }

  /// For a GOP that begins at `frame` now. Nil if that file has no track.
  func quality(for frame: Int) -> ProxyQuality? {
    state.withLock { $0.entries[join.part(ofFrame: frame).source]?.rateControl.quality }
  }

  /// GOPs end at the same frames in every window, so that one's GOP spares the other its own.
  func endsGOP(_ frame: Int) -> Bool {
    let part = join.part(ofFrame: frame)
    return (frame + 1 - part.firstFrame).isMultiple(of: Self.gopLength) || frame + 1 == part.frames.upperBound
  }

  /// Throws when the track can take no more.
  func write(_ gop: ProxyGOP, madeAt quality: ProxyQuality) throws {
    try state.withLock { state in Result { try write(gop, madeAt: quality, in: &state) } }.get()
  }

  private func write(_ gop: ProxyGOP, madeAt quality: ProxyQuality, in state: inout State) throws {
    let part = join.part(ofFrame: gop.frames.lowerBound)
    guard var entry = state.entries[part.source] else { return }
    defer { state.entries[part.source] = entry }
    takeNewGOPs(of: &entry)
    if store.withLock({ gop.frames.allSatisfy($0.stored.has) }) { return }
    try reserve(gop.bytes.count + CacheKey.overhead + StoredGOP.rowLength, in: entry.track.cache, credit: &state.credit)
    guard let written = entry.track.append(gop), takeNewGOPs(of: &entry).contains(written) else {
      throw Failure("the preview track cannot be written")
    }
    // One that was begun before the last correction would only have it made twice.
    guard quality == entry.rateControl.quality else { return }
    let missing = store.withLock { Swift.RangeSet(part.frames).subtracting($0.stored.frames) }
    entry.rateControl.note(
      gopBytes: gop.bytes.count, frames: gop.frames.count, trackBytes: entry.track.byteCount,
      missingFrames: missing.ranges.map(\.count).reduce(0, +))
  }

  /// Those of this window and of any other.
  @discardableResult
  private func takeNewGOPs(of entry: inout Entry) -> [StoredGOP] {
    let gops = entry.track.gops(from: &entry.rowsRead)
    if !gops.isEmpty { store.update { store in for gop in gops { store.stored.insert(gop) } } }
    return gops
  }

  /// Room is made for many GOPs at once, and as much again for what another window may be writing meanwhile.
  private func reserve(_ bytes: Int, in cache: PreviewCache, credit: inout Int) throws {
    if credit < bytes {
      let usual = min(8 << 20, cache.budget / 32)
      guard cache.makeRoom(for: max(bytes, usual) + usual) else { throw Failure("the preview cache is full") }
      credit = max(bytes, usual)
    }
    credit -= bytes
  }
}
