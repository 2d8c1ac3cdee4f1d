import Media
import Support
import TimelineModel

/// What the proxy generators share, in the store.
struct Preparation {
  /// The frames whose proxies go into a preview track. Empty once a track takes no more.
  var tracked: Swift.RangeSet<Int> = Swift.RangeSet()
  var isOnBattery: Bool = false
  /// Keyframes that were decoded alone once already, with or without success.
  var tried: Set<Int> = []
  /// The frames of all batches that have been handed out since the last GOP was found damaged.
  var visited: Swift.RangeSet<Int> = Swift.RangeSet()
  var knownDrops: Int = 0
  /// The GOP that each generator is in. The others keep out of it.
  var claims: [Int: Range<Int>] = [:]
  /// The generators that are running beside the first.
  var helpers: Set<Int> = []
}

enum ProxyTask {
  case keyframe(Int, isAwaited: Bool)
  case decode(Goal, isAwaited: Bool)
  /// Makes a proxy of a frame that playing has decoded anyway.
  case record(VideoFrame)
  /// Writes the GOP that is under way.
  case flush
  case stop
}

/// Chooses one proxy generator's next task, under the store's lock: the filmstrip first, then outward from the user.
struct ProxyPlan {
  /// Where the source's GOPs are short, this many frames are done in one go. That saves seeks, and keeps ours whole.
  private static let shortestBatch: Int = 96
  /// On battery, how far from the user frames are prepared.
  private static let batteryReach: Int = 900

  /// The first, 0, lasts as long as the footage. The others help only at rest, and not on battery.
  let generator: Int
  /// Whether thumbnails must make do with keyframes, and nothing else is decoded. A file on a server is fetched only
  /// where the user looks. Until a scan ends, the disk is better spent on that.
  let isSparing: Bool
  private let hasRandomAccess: Bool
  /// The frames of the files that are not missing.
  private let decodable: Swift.RangeSet<Int>
  /// The generator's decoder, and the frames that it has compressed but not written yet.
  var cursor: DecodeCursor?
  var pending: Range<Int> = 0..<0
  /// What is left of the frames that it is working through.
  private var batch: Range<Int> = 0..<0

  init(generator: Int, footage: Footage) {
    self.generator = generator
    decodable = Swift.RangeSet(footage.join.parts.filter { footage[$0] != nil }.map(\.frames))
    isSparing = footage.isEstimate || footage.isRemote
    hasRandomAccess = footage.sources.allSatisfy { $0?.file.source.hasRandomAccess != false }
  }

  /// Claims the task's GOP too.
  mutating func nextTask(in store: inout FrameStore) -> ProxyTask? {
    let task = plan(&store)
    let isHeldUp = !store.hasPresented || store.isSeekerBusy || store.isUserWaiting
    switch task {
    case .keyframe(let frame, _):
      store.preparation.tried.insert(frame)
      store.preparation.claims[generator] = frame..<frame + 1
    case .decode(let goal, _):
      let end = store.index.keyframe(after: goal.frame) ?? store.index.frameCount
      store.preparation.claims[generator] = store.index.keyframe(atOrBefore: goal.frame)..<end
    case nil where !isHeldUp: giveBackWork(in: &store)
    default: break
    }
    if generator == 0 {
      store.settledDemand = task == nil && !isHeldUp && store.preparation.claims.isEmpty ? store.demand : nil
    }
    return task
  }

  mutating func giveBackWork(in store: inout FrameStore) {
    store.preparation.claims[generator] = nil
    store.preparation.visited.remove(contentsOf: exchange(&batch, with: 0..<0))
  }

  func needsProxy(_ frame: Int, _ store: FrameStore) -> Bool {
    guard store.demand.rate == 0 else { return false }
    if store.preparation.tracked.contains(frame) { return isMissingFromTrack(frame, store) }
    return store.lacksProxy(frame) && store.distanceFromUser(frame) <= store.proxies.reach
  }

  private func isMissingFromTrack(_ frame: Int, _ store: FrameStore) -> Bool {
    store.exists(frame) && !store.stored.has(frame) && !pending.contains(frame)
      && store.preparation.tracked.contains(frame)
  }

  private func othersClaims(_ store: FrameStore) -> Swift.RangeSet<Int> {
    Swift.RangeSet(store.preparation.claims.lazy.filter { $0.key != generator }.map(\.value))
  }

  private mutating func plan(_ store: inout FrameStore) -> ProxyTask? {
    if store.isClosed { return .stop }
    guard store.hasPresented, hasRandomAccess else { return nil }
    if generator > 0, store.demand.rate != 0 || store.preparation.isOnBattery { return .stop }
    let lacking = store.demand.thumbnails.map(store.standIn).filter {
      store.lacksProxy($0) && store.lacksSharpFrame($0)
    }
    if lacking.contains(where: pending.contains) { return .flush }
    if store.isUserWaiting { return nil }
    let claimed = othersClaims(store)
    let thumbnails = lacking.filter { !claimed.contains($0) }
    // One keyframe is little work, and an empty filmstrip looks broken.
    if let keyframe = thumbnails.map(store.index.keyframe(atOrBefore:)).first(where: { isUntried($0, store) }) {
      return .keyframe(keyframe, isAwaited: true)
    }
    if store.isSeekerBusy || isSparing || store.demand.yieldsToExport { return nil }
    // A tile with no picture near it is empty; the others borrow that of the keyframe next door meanwhile.
    if let frame = nearest(of: thumbnails.filter { !store.hasProxy($0, within: store.demand.thumbnailSpacing) }) {
      let dense = store.demand.rate == 0 ? 0...store.index.lastFrame : frame...frame
      return .decode(Goal(frame: frame, dense: dense), isAwaited: true)
    }
    if store.demand.rate != 0 { return taskInPlay(store) }
    return taskAtRest(thumbnails: thumbnails, avoiding: claimed, &store) ?? (pending.isEmpty ? nil : .flush)
  }

  private func isUntried(_ keyframe: Int, _ store: FrameStore) -> Bool {
    store.lacksProxy(keyframe) && !store.preparation.tried.contains(keyframe) && !pending.contains(keyframe)
  }

  private func taskInPlay(_ store: FrameStore) -> ProxyTask? {
    guard store.demand.rate > 0, .now >= store.strainedUntil else { return nil }
    // The frame that goes on with the GOP comes first, even if it has been shown already.
    let next = ([pending.upperBound] + store.upcoming).first { store.full[$0] != nil && isMissingFromTrack($0, store) }
    return next.flatMap { store.full[$0] }.map(ProxyTask.record)
  }

  private mutating func taskAtRest(thumbnails: [Int], avoiding claimed: Swift.RangeSet<Int>, _ store: inout FrameStore)
    -> ProxyTask?
  {
    let frame = nearest(of: thumbnails) ?? restOfGOP(store)
    if frame == nil, !store.preparation.isOnBattery,
      let landmark = store.landmarks.first(where: { isUntried($0, store) && !claimed.contains($0) })
    {
      return .keyframe(landmark, isAwaited: false)
    }
    let next = frame ?? nextForTrack(avoiding: claimed, &store) ?? nextForMemory(avoiding: claimed, store)
    return next.map { .decode(Goal(frame: $0, dense: 0...store.index.lastFrame), isAwaited: false) }
  }

  /// The one that the decoder is on its way to, or else the first.
  private func nearest(of frames: [Int]) -> Int? {
    frames.filter { cursor?.distance(to: $0) != nil }.min() ?? frames.first
  }

  /// Leaving a GOP half done would mean decoding its first half again.
  private func restOfGOP(_ store: FrameStore) -> Int? {
    guard let position = cursor?.position, store.index.keyframe(atOrBefore: position) != position,
      store.preparation.claims[generator]?.contains(position) == true,
      !store.preparation.isOnBattery || store.distanceFromUser(position) <= Self.batteryReach
    else { return nil }
    let end = min(position + 600, store.index.keyframe(after: position) ?? store.index.frameCount)
    return (position..<end).first { needsProxy($0, store) }
  }

  /// Going outward from the user a batch at a time.
  private mutating func nextForTrack(avoiding claimed: Swift.RangeSet<Int>, _ store: inout FrameStore) -> Int? {
    if store.stored.dropCount != store.preparation.knownDrops {
      store.preparation.knownDrops = store.stored.dropCount
      store.preparation.visited = Swift.RangeSet()
    }
    while true {
      if let frame = batch.first(where: { isMissingFromTrack($0, store) }) {
        batch = frame..<batch.upperBound
        return frame
      }
      batch = nextBatch(avoiding: claimed, store) ?? 0..<0
      guard !batch.isEmpty else { return nil }
      store.preparation.visited.insert(contentsOf: batch)
    }
  }

  /// Whole GOPs of the source, from that of the missing frame nearest to the user and on away from them.
  private func nextBatch(avoiding claimed: Swift.RangeSet<Int>, _ store: FrameStore) -> Range<Int>? {
    let index = store.index
    let free = store.preparation.tracked.subtracting(store.preparation.visited).subtracting(claimed)
    let missing = free.subtracting(store.stored.frames)
    let candidates = ([store.demand.frame] + store.demand.anchors).compactMap { centre in
      missing.nearest(to: centre).map { (frame: $0, isBehind: $0 < centre) }
    }
    guard let nearest = candidates.min(by: { store.distanceFromUser($0.frame) < store.distanceFromUser($1.frame) }),
      !store.preparation.isOnBattery || store.distanceFromUser(nearest.frame) <= Self.batteryReach,
      let room = free.ranges.first(where: { $0.contains(nearest.frame) })
    else { return nil }
    let first = index.keyframe(atOrBefore: nearest.frame - (nearest.isBehind ? Self.shortestBatch - 1 : 0))
    let end = index.keyframe(after: max(nearest.frame, first + Self.shortestBatch - 1)) ?? index.frameCount
    // A screen recording can be a single GOP.
    return (first..<min(end, nearest.frame + Self.batteryReach)).clamped(to: room)
  }

  /// The first frame that wants a proxy in memory, in the GOP of the one that is nearest to the user.
  private func nextForMemory(avoiding claimed: Swift.RangeSet<Int>, _ store: FrameStore) -> Int? {
    let missing = decodable.subtracting(store.preparation.tracked).subtracting(store.stored.frames).subtracting(claimed)
    guard store.proxies.count < store.index.frameCount, !missing.isEmpty else { return nil }
    let nearest = ([store.demand.frame] + store.demand.anchors).compactMap { centre in
      let start = abs((missing.nearest(to: centre) ?? centre) - centre)
      return stride(from: start, through: min(store.proxies.reach, store.index.frameCount), by: 1).lazy
        .flatMap { [centre + $0, centre - $0] }.first { needsProxy($0, store) && missing.contains($0) }
    }
    return nearest.min { store.distanceFromUser($0) < store.distanceFromUser($1) }.map { frame in
      (store.index.keyframe(atOrBefore: frame)...frame).first { needsProxy($0, store) } ?? frame
    }
  }
}
