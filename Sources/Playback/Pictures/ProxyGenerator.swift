import EditModel
import Media
import Support
import TimelineModel

/// Makes proxies: for the filmstrip first, then outward from the user. They go into the preview track for as long
/// as there is one that takes them, and otherwise into memory.
///
/// It plans at normal priority, under the store's lock, and decodes on a background thread, which never takes that lock.
final class ProxyGenerator {
  private enum Task {
    case keyframe(Int)
    case decode(Goal)
    /// Makes a proxy of a frame that playing has decoded anyway.
    case record(VideoFrame)
    /// Writes the GOP that is under way.
    case flush
    case stop
  }

  private static let powerInterval: Duration = .seconds(10)
  /// After this many damaged GOPs the disk is not trusted with new ones.
  private static let mostDrops: Int = 100

  private let source: PictureSource
  private let store: Monitor<FrameStore>
  /// Whether thumbnails must make do with keyframes, and nothing else is decoded. A file on a server is fetched only
  /// where the user looks. Until a scan ends, the disk is better spent on that.
  private let isSparing: Bool
  private let hasRandomAccess: Bool
  /// The frames of the files that are not missing.
  private let decodable: Swift.RangeSet<Int>
  private let coder: ProxyFrameCoder = ProxyFrameCoder()
  private let background: BackgroundThread = BackgroundThread(named: "fill")
  private var builder: TrackBuilder?
  private var cursor: DecodeCursor?
  /// Keyframes that were decoded alone once already, with or without success.
  private var tried: Set<Int> = []
  private var nextPowerCheck: Duration = .zero

  init(source: PictureSource, store: Monitor<FrameStore>) {
    self.source = source
    self.store = store
    decodable = Swift.RangeSet(source.footage.join.parts.filter { source.footage[$0] != nil }.map(\.frames))
    isSparing = source.footage.isEstimate || source.footage.isRemote
    hasRandomAccess = source.footage.sources.allSatisfy { $0?.file.source.hasRandomAccess != false }
  }

  private var index: FrameIndex { source.footage.join.index }

  func run() throws {
    builder = TrackBuilder(source.footage, store: store, background: background)
    store.update { $0.hasLookedForTrack = true }
    // The budget may have been lowered since the last run.
    let cache = source.footage.sources.compactMap { $0?.previews?.cache }.first
    _ = try background.run { cache?.makeRoom(for: 0) }
    while true {
      switch nextTask() {
      case .stop:
        return build { try $0.flush() }
      case .flush:
        build { try $0.flush() }
      case .record(let frame):
        build { try $0.add(frame) }
      case .keyframe(let number):
        tried.insert(number)
        guard case let keyframe?? = try decode(toward: number, { try $0.keyframe(atOrBefore: number) }) else {
          continue
        }
        try keepProxy(of: keyframe)
        if isSparing { store.update { $0.landings[number] = keyframe.number } }
      case .decode(let goal):
        guard let (frame, lost) = try decode(toward: goal.frame, { try $0.advance(toward: goal) }) else { continue }
        if !lost.isEmpty { store.update { $0.markLost(lost) } }
        if let frame, frame.number == goal.frame || store.withLock({ needsProxy(frame.number, $0) }) {
          try keepProxy(of: frame)
        }
      }
    }
  }

  private func keepProxy(of frame: VideoFrame) throws {
    build { try $0.add(frame) }
    guard builder?.tracked.contains(frame.number) != true else { return }
    let proxy = try background.run { try self.coder.proxy(of: frame) }
    store.update { $0.keep(proxy) }
  }

  /// A track that fails is still read, but proxies are made in memory from then on.
  private func build(_ work: (TrackBuilder) throws -> Void) {
    guard let builder else { return }
    if (try? work(builder)) == nil || store.withLock({ $0.stored.dropCount > Self.mostDrops }) {
      self.builder = nil
      tried = []
    }
  }

  private func nextTask() -> Task {
    checkPower()
    let patience: Duration = store.withLock { $0.proxies.isFillingUp } ? .zero : .seconds(2)
    if let task = store.wait(until: .now + patience, for: { claimTask(&$0) }) { return task }
    cursor = nil
    releaseFreedMemory()
    while true {
      let deadline = builder?.isOnBattery == true ? nextPowerCheck : nil
      if let task = store.wait(until: deadline, for: { claimTask(&$0) }) { return task }
      checkPower()
    }
  }

  private func checkPower() {
    guard let builder, .now >= nextPowerCheck else { return }
    builder.isOnBattery = source.power.isOnBattery
    nextPowerCheck = .now + Self.powerInterval
  }

  /// On the background thread, so that the decoder's own threads get that priority. Nil if the frame is unreadable.
  private func decode<Value>(toward frame: Int, _ work: @escaping (DecodeCursor) throws -> Value) throws -> Value? {
    let open = cursor ?? DecodeCursor(source, purpose: .proxies)
    cursor = open
    return try open.surviving(toward: frame, in: store) { try background.run { try work(open) } }
  }

  private func needsProxy(_ frame: Int, _ store: FrameStore) -> Bool {
    guard store.demand.rate == 0 else { return false }
    if let builder, builder.tracked.contains(frame) { return builder.lacks(frame, store) }
    return store.lacksProxy(frame) && store.distanceFromUser(frame) <= store.proxies.reach
  }

  private func claimTask(_ store: inout FrameStore) -> Task? {
    let task = plan(store)
    let isHeldUp = !store.hasPresented || store.isSeekerBusy || store.isUserWaiting
    store.settledDemand = task == nil && !isHeldUp ? store.demand : nil
    return task
  }

  private func plan(_ store: FrameStore) -> Task? {
    if store.isClosed { return .stop }
    guard store.hasPresented, hasRandomAccess else { return nil }
    let thumbnails = store.demand.thumbnails.map(store.standIn).filter { store.lacksProxy($0) && store.full[$0] == nil }
    let pending = builder?.pending ?? 0..<0
    if thumbnails.contains(where: pending.contains) { return .flush }
    if store.isUserWaiting { return nil }
    // One keyframe is little work, and an empty filmstrip looks broken.
    if let keyframe = thumbnails.lazy.map(index.keyframe(atOrBefore:)).first(where: {
      store.lacksProxy($0) && !tried.contains($0) && !pending.contains($0)
    }) {
      return .keyframe(keyframe)
    }
    if store.isSeekerBusy || isSparing || store.demand.yieldsToExport { return nil }
    if store.demand.rate != 0 { return taskInPlay(thumbnails: thumbnails, store) }
    return taskAtRest(thumbnails: thumbnails, store) ?? (pending.isEmpty ? nil : .flush)
  }

  private func taskInPlay(thumbnails: [Int], _ store: FrameStore) -> Task? {
    // Playing is not slowed for a tile that can borrow the picture of the keyframe next door.
    if let frame = nearest(of: thumbnails.filter { !store.hasProxy($0, within: store.demand.thumbnailSpacing) }) {
      return .decode(Goal(frame: frame, dense: frame...frame))
    }
    guard let builder, store.demand.rate > 0, .now >= store.strainedUntil else { return nil }
    // The frame that goes on with the GOP comes first, even if it has been shown already.
    let next = ([builder.pending.upperBound] + store.upcoming).first {
      store.full[$0] != nil && builder.lacks($0, store)
    }
    return next.flatMap { store.full[$0] }.map(Task.record)
  }

  private func taskAtRest(thumbnails: [Int], _ store: FrameStore) -> Task? {
    let frame = nearest(of: thumbnails) ?? restOfGOP(store)
    if frame == nil, builder?.isOnBattery != true,
      let landmark = store.landmarks.first(where: { store.lacksProxy($0) && !tried.contains($0) })
    {
      return .keyframe(landmark)
    }
    let next = frame ?? builder?.nextFrame(store) ?? nearestMissing(store)
    return next.map { .decode(Goal(frame: $0, dense: 0...index.lastFrame)) }
  }

  /// The one that the decoder is on its way to, or else the first.
  private func nearest(of frames: [Int]) -> Int? {
    frames.filter { cursor?.distance(to: $0) != nil }.min() ?? frames.first
  }

  /// Leaving a GOP half done would mean decoding its first half again.
  private func restOfGOP(_ store: FrameStore) -> Int? {
    guard let position = cursor?.position, index.keyframe(atOrBefore: position) != position,
      builder?.isOnBattery != true || store.distanceFromUser(position) <= TrackBuilder.batteryReach
    else { return nil }
    let end = min(position + 600, index.keyframe(after: position) ?? index.frameCount)
    return (position..<end).first { needsProxy($0, store) }
  }

  /// For proxies in memory: the first frame that wants one, in the GOP of the one that is nearest to the user.
  private func nearestMissing(_ store: FrameStore) -> Int? {
    let missing = decodable.subtracting(builder?.tracked ?? store.stored.frames)
    guard store.proxies.count < index.frameCount, !missing.isEmpty else { return nil }
    let nearest = ([store.demand.frame] + store.demand.anchors).compactMap { centre in
      let start = abs((missing.nearest(to: centre) ?? centre) - centre)
      return stride(from: start, through: min(store.proxies.reach, index.frameCount), by: 1).lazy
        .flatMap { [centre + $0, centre - $0] }.first { needsProxy($0, store) && missing.contains($0) }
    }
    return nearest.min { store.distanceFromUser($0) < store.distanceFromUser($1) }.map { frame in
      (index.keyframe(atOrBefore: frame)...frame).first { needsProxy($0, store) } ?? frame
    }
  }
}
