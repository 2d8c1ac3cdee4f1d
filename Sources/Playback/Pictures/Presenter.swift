import EditModel
import Media
import Support

/// The thread that turns the best frame in the store into the bitmap that the window wants.
final class Presenter {
  private enum Task {
    case picture(HeldFrame, PictureDemand, Picture.Fidelity)
    case thumbnail(HeldFrame, frame: Int, height: Int)
    case skim(HeldFrame, PixelSize)
    case prepared(Swift.RangeSet<Int>)
    case stop
  }

  private struct Shown {
    let demand: PictureDemand
    let number: Int
    let fidelity: Picture.Fidelity
    let time: Duration
  }

  private static let preparedInterval: Duration = .milliseconds(250)

  private let store: Monitor<FrameStore>
  private let report: (PictureEvent) -> Void
  private let opener: FrameOpener
  private let converter: PictureConverter = PictureConverter()
  private let thumbnailConverter: PictureConverter = PictureConverter()
  private let card: GraphicsCard?
  private var skimmed: (number: Int, size: PixelSize)?
  /// What the window was last told that the preview track holds, and when it may be told again.
  private var prepared: Swift.RangeSet<Int> = Swift.RangeSet()
  private var nextPrepared: Duration = .zero
  private var pool: BitmapPool = BitmapPool()
  private var shown: Shown?
  /// Thumbnails that were sent, and that the demand has not caught up with yet.
  private var sent: Set<Int> = []

  init(store: Monitor<FrameStore>, card: GraphicsCard?, report: @escaping (PictureEvent) -> Void) {
    self.store = store
    self.card = card
    opener = FrameOpener(store: store)
    self.report = report
  }

  func run() throws {
    while true {
      switch nextTask() {
      case .picture(let source, let demand, let fidelity):
        guard let frame = try opener.open(source) else { continue }
        let bitmap = pool.take(size: demand.size)
        converter.quality = fidelity != .full ? .moving : frame.needsCare(at: demand.size) ? .best : .fast
        var area: PixelRect?
        // The window takes a frame's shape only when it hears that the frame is shown.
        if store.withLock({ $0.join.parts.count > 1 }), fidelity == .nearby || demand.isPreview {
          area = try converter.fit(frame, into: bitmap)
        } else {
          try converter.draw(frame, into: bitmap)
        }
        if shown == nil {
          store.update { $0.hasPresented = true }
          card?.start()
        }
        shown = Shown(demand: demand, number: source.number, fidelity: fidelity, time: .now)
        report(
          .picture(
            Picture(
              content: FramePicture(bitmap, of: frame, in: area), frame: demand.frame, fidelity: fidelity,
              isPreview: demand.isPreview,
              aspect: frame.traits.aspect, isFromCard: frame.origin == .card)))
      case .thumbnail(let source, let number, let height):
        guard let frame = try opener.open(source) else { continue }
        let size = PixelSize(width: Int((Double(height) * min(8, frame.traits.aspect)).rounded(.up)), height: height)
        sent.insert(number)
        report(.thumbnail(frame: number, FramePicture(try thumbnailConverter.bitmap(of: frame, size: size), of: frame)))
      case .skim(let source, let size):
        guard let frame = try opener.open(source) else { continue }
        skimmed = (frame.number, size)
        let bitmap = Bitmap(size: size)
        report(.skim(FramePicture(bitmap, of: frame, in: try thumbnailConverter.fit(frame, into: bitmap))))
      case .prepared(let frames):
        prepared = frames
        // Each report has the whole panel drawn again, and in play the line only follows the playhead.
        nextPrepared = .now + Self.preparedInterval * (shown?.demand.rate ?? 0 > 0 ? 4 : 1)
        report(.prepared(Array(frames.ranges)))
      case .stop:
        return
      }
    }
  }

  private func nextTask() -> Task {
    while true {
      let isDue = Duration.now >= nextPrepared
      let task = store.wait(until: isDue ? nil : nextPrepared) { store -> Task? in
        if store.isClosed { return .stop }
        if let task = pictureTask(store) ?? skimTask(store) ?? thumbnailTask(store) { return task }
        return isDue && store.stored.frames != prepared ? .prepared(store.stored.frames) : nil
      }
      if let task { return task }
    }
  }

  private func pictureTask(_ store: FrameStore) -> Task? {
    let demand = store.demand
    let target = store.target
    let current = shown.flatMap { $0.demand.size == demand.size && $0.demand.isPreview == demand.isPreview ? $0 : nil }
    let have = current.flatMap { $0.demand.frame == demand.frame ? $0.fidelity : nil }
    let best: Picture.Fidelity = demand.rate == 0 ? .full : .quick
    if have ?? .nearby >= best { return nil }
    if let frame = store.finished(target) { return .picture(frame, demand, best) }
    if have ?? .nearby >= .proxy { return nil }
    // In play a sharp picture a moment late looks better than a soft one on time.
    if demand.rate > 0, let current, current.fidelity >= .quick, (1...2).contains(target - current.number) {
      return nil
    }
    if let proxy = store.proxy(of: target) { return .picture(proxy, demand, .proxy) }

    // A file must not open on the wrong frame.
    guard let shown else { return nil }
    // Showing every frame that a seek passes would only slow it down.
    if have == .nearby, demand.rate == 0, !demand.isDragging || .now - shown.time < .milliseconds(80) { return nil }
    let limit = current.map { abs($0.number - target) } ?? .max
    // A picture that trails a little looks smoother than one that overshoots and comes back.
    let trail = (1...FrameStore.closeEnough + 1).map { target - $0 * store.motion.direction }
    if demand.rate == 0, let proxy = trail.lazy.compactMap({ store.proxy(of: $0) }).first {
      return proxy.number == current?.number ? nil : .picture(proxy, demand, .nearby)
    }
    let nearest = store.candidates(near: target, closerThan: limit).filter { source in
      // In play the picture never runs ahead, nor shows what is skipped.
      let isInOrder = Double(target - source.number) * demand.rate >= 0
      return abs(source.number - target) < limit && isInOrder && demand.jump?.from.contains(source.number) != false
    }
    return nearest.min { abs($0.number - target) < abs($1.number - target) }.map { .picture($0, demand, .nearby) }
  }

  private func skimTask(_ store: FrameStore) -> Task? {
    guard let size = store.demand.skim?.size, let target = store.skimTarget else {
      skimmed = nil
      return nil
    }
    let limit = skimmed.flatMap { $0.size == size ? abs($0.number - target) : nil } ?? .max
    let nearer = store.candidates(near: target, closerThan: limit).filter { abs($0.number - target) < limit }
    return nearer.min { abs($0.number - target) < abs($1.number - target) }.map { .skim($0, size) }
  }

  private func thumbnailTask(_ store: FrameStore) -> Task? {
    sent.formIntersection(store.demand.thumbnails)
    for wanted in store.demand.thumbnails where !sent.contains(wanted) {
      let frame = store.standIn(for: wanted)
      let landing = store.landings[store.index.keyframe(atOrBefore: frame)]
      let proxy = store.proxy(of: frame) ?? landing.flatMap { store.proxy(of: $0) }
      if let source = proxy ?? store.finished(frame) {
        return .thumbnail(source, frame: wanted, height: store.demand.thumbnailHeight)
      }
    }
    return nil
  }
}

extension VideoFrame {
  /// At its own size a zoom shows each of its pixels. The quick way goes through 4:2:0 at even sizes, which would blur
  /// those of any other kind of frame.
  fileprivate func needsCare(at size: PixelSize) -> Bool {
    let hasFineChroma = pixelFormat.contains("444") || pixelFormat.contains("422")
    return size == uprightSize && traits.dynamicRange == .standard
      && (hasFineChroma || size != size.evenlyScaled(by: 1))
  }
}
