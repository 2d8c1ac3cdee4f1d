import EditModel
import Media
import Support
import TimelineModel

/// A thread that makes proxies. They go into the preview track for as long as there is one that takes them, and
/// otherwise into memory. The first starts helpers, up to one a core, which end when they have nothing to do.
///
/// It plans under the store's lock, and decodes there what the user is waiting for. All else it hands to a background
/// thread, which never takes that lock.
final class ProxyGenerator {
  private static let powerInterval: Duration = .seconds(10)
  private static let recruitingInterval: Duration = .milliseconds(250)
  /// A card has only a few decoding engines.
  private static let mostOnCard: Int = 4
  /// After this many damaged GOPs the disk is not trusted with new ones.
  private static let mostDrops: Int = 100

  private let source: PictureSource
  private let store: Monitor<FrameStore>
  private let writer: TrackWriter?
  private let split: DecoderSplit
  private let coder: ProxyFrameCoder = ProxyFrameCoder()
  private let encoder: ProxyGOPEncoder = ProxyGOPEncoder()
  private let background: BackgroundThread = BackgroundThread(named: "fill")
  private var plan: ProxyPlan
  /// Whether the user is waiting for the task in hand.
  private var isAwaited: Bool = false
  private var nextPowerCheck: Duration = .zero
  private var nextRecruiting: Duration = .zero

  /// The picture does not depend on it. If the file has really failed, the seeker will say so.
  static func start(source: PictureSource, store: Monitor<FrameStore>) {
    WorkerPool.run("fill-plan", priority: .bulk) {
      let first = ProxyGenerator(0, source: source, store: store, writer: TrackWriter(source.footage, store: store))
      store.update { $0.hasLookedForTrack = true }
      // The budget may have been lowered since the last run.
      let cache = source.footage.sources.compactMap { $0?.previews?.cache }.first
      _ = try? first.background.run { cache?.makeRoom(for: 0) }
      try? first.run()
    }
  }

  private init(_ number: Int, source: PictureSource, store: Monitor<FrameStore>, writer: TrackWriter?) {
    self.source = source
    self.store = store
    self.writer = writer
    plan = ProxyPlan(generator: number, footage: source.footage)
    let gops = plan.isSparing ? 1 : source.footage.join.index.keyframes.count
    split = DecoderSplit(
      gops: source.card == nil ? gops : min(gops, Self.mostOnCard),
      frameBytes: source.footage.sources.compactMap { $0?.file.firstFrame.byteCount }.reduce(1, max))
  }

  private func run() throws {
    defer {
      flush()
      store.update { store in
        plan.giveBackWork(in: &store)
        store.preparation.helpers.remove(plan.generator)
      }
    }
    while true {
      switch nextTask() {
      case .stop: return
      case .flush: flush()
      case .record(let frame):
        isAwaited = false
        addToTrack(frame)
      case .keyframe(let number, let isAwaited):
        let decoded = try decode(toward: number, isAwaited: isAwaited) { try $0.keyframe(atOrBefore: number) }
        guard case let keyframe?? = decoded else { continue }
        try keepProxy(of: keyframe)
        flush()
        if plan.isSparing { store.update { $0.landings[number] = keyframe.number } }
      case .decode(let goal, let isAwaited):
        let decoded = try decode(toward: goal.frame, isAwaited: isAwaited) { try $0.advance(toward: goal) }
        guard let (frame, lost) = decoded else { continue }
        if !lost.isEmpty { store.update { $0.markLost(lost) } }
        if let frame, frame.number == goal.frame || store.withLock({ plan.needsProxy(frame.number, $0) }) {
          try keepProxy(of: frame)
        }
      }
    }
  }

  private func nextTask() -> ProxyTask {
    checkPower()
    plan.pending = encoder.frames
    if let task = store.withLock({ plan.nextTask(in: &$0) }) { return task }
    // What this one has given back may be work for another.
    let patience: Duration = store.update { $0.proxies.isFillingUp } ? .zero : .seconds(2)
    if let task = store.wait(until: .now + patience, for: { plan.nextTask(in: &$0) }) { return task }
    plan.cursor = nil
    releaseFreedMemory()
    while plan.generator == 0 {
      let deadline = store.withLock { $0.preparation.isOnBattery } ? nextPowerCheck : nil
      if let task = store.wait(until: deadline, for: { plan.nextTask(in: &$0) }) { return task }
      checkPower()
    }
    return .stop
  }

  private func checkPower() {
    guard plan.generator == 0, writer != nil, .now >= nextPowerCheck else { return }
    let isOnBattery = source.power.isOnBattery
    store.withLock { $0.preparation.isOnBattery = isOnBattery }
    nextPowerCheck = .now + Self.powerInterval
  }

  private func recruitHelpers() {
    guard plan.generator == 0, .now >= nextRecruiting else { return }
    nextRecruiting = .now + Self.recruitingInterval
    let numbers = store.withLock { store -> [Int] in
      guard store.demand.rate == 0, !store.preparation.isOnBattery else { return [] }
      return (1..<split.decoders).filter { store.preparation.helpers.insert($0).inserted }
    }
    for number in numbers {
      WorkerPool.run("fill-plan") { [source, store, writer] in
        try? ProxyGenerator(number, source: source, store: store, writer: writer).run()
      }
    }
  }

  /// Nil if the frame is unreadable.
  private func decode<Value>(toward frame: Int, isAwaited: Bool, _ work: @escaping (DecodeCursor) throws -> Value)
    throws -> Value?
  {
    recruitHelpers()
    // A decoder's own threads keep the priority of the thread that opened it.
    if isAwaited != self.isAwaited, split.threadsEach > 1 { plan.cursor = nil }
    self.isAwaited = isAwaited
    let cursor = plan.cursor ?? DecodeCursor(source, purpose: .proxies(threads: split.threadsEach))
    plan.cursor = cursor
    return try cursor.surviving(toward: frame, in: store) { try perform { try work(cursor) } }
  }

  private func perform<Value>(_ work: @escaping () throws -> Value) throws -> Value {
    guard isAwaited else { return try background.run(work) }
    WorkerPool.giveWay()
    return try work()
  }

  private func keepProxy(of frame: VideoFrame) throws {
    guard !addToTrack(frame) else { return }
    let proxy = try perform { try self.coder.proxy(of: frame) }
    store.update { $0.keep(proxy) }
  }

  /// False if there is no track that takes it.
  @discardableResult
  private func addToTrack(_ frame: VideoFrame) -> Bool {
    if !encoder.canAppend(frame) { flush() }
    guard let writer, store.withLock({ $0.preparation.tracked.contains(frame.number) }),
      let quality = writer.quality(for: frame.number)
    else { return false }
    do { try perform { try self.encoder.append(frame, quality: quality) } } catch { giveUpTrack() }
    if writer.endsGOP(frame.number) { flush() }
    return store.withLock { $0.preparation.tracked.contains(frame.number) }
  }

  private func flush() {
    guard let writer, let (gop, quality) = encoder.finish() else { return }
    let isWritten = (try? writer.write(gop, madeAt: quality)) != nil
    if !isWritten || store.withLock({ $0.stored.dropCount > Self.mostDrops }) { giveUpTrack() }
  }

  /// A track that fails is still read, but proxies are made in memory from then on.
  private func giveUpTrack() {
    store.update { store in
      store.preparation.tracked = Swift.RangeSet()
      store.preparation.tried = []
    }
  }
}
