import Media
import Support

/// The thread that turns the best frame in the store into the bitmap that the window wants.
final class Presenter {
  private enum Source {
    case full(VideoFrame)
    case small(SmallCopy)

    var number: Int {
      switch self {
      case .full(let frame): frame.number
      case .small(let copy): copy.number
      }
    }
  }

  private enum Task {
    case picture(Source, PictureDemand, Picture.Fidelity)
    case thumbnail(Source, frame: Int, height: Int)
    case stop
  }

  private struct Shown {
    let demand: PictureDemand
    let number: Int
    let fidelity: Picture.Fidelity
    let time: Duration
  }

  private let store: Monitor<FrameStore>
  private let report: (PictureEvent) -> Void
  private let coder: SmallCopyCoder = SmallCopyCoder()
  private let converter: PictureConverter = PictureConverter()
  private let thumbnailConverter: PictureConverter = PictureConverter()
  private var pool: BitmapPool = BitmapPool()
  private var shown: Shown?
  /// Thumbnails that were sent, and that the demand has not caught up with yet.
  private var sent: Set<Int> = []

  init(store: Monitor<FrameStore>, report: @escaping (PictureEvent) -> Void) {
    self.store = store
    self.report = report
  }

  func run() throws {
    while true {
      switch store.wait(for: { $0.isClosed ? Task.stop : pictureTask($0) ?? thumbnailTask($0) }) {
      case .picture(let source, let demand, let fidelity):
        let frame = try open(source)
        let bitmap = pool.take(size: demand.size)
        converter.quality = fidelity == .full ? .fast : .moving
        try converter.draw(frame, into: bitmap)
        if shown == nil { store.update { $0.hasPresented = true } }
        shown = Shown(demand: demand, number: source.number, fidelity: fidelity, time: .now)
        report(
          .picture(
            Picture(
              bitmap: bitmap, frame: demand.frame, fidelity: fidelity, isPreview: demand.isPreview,
              aspect: frame.traits.aspect)))
      case .thumbnail(let source, let number, let height):
        let frame = try open(source)
        let size = PixelSize(width: Int((Double(height) * min(8, frame.traits.aspect)).rounded(.up)), height: height)
        sent.insert(number)
        report(.thumbnail(frame: number, try thumbnailConverter.bitmap(of: frame, size: size)))
      case .stop, nil:
        return
      }
    }
  }

  private func open(_ source: Source) throws -> VideoFrame {
    switch source {
    case .full(let frame): frame
    case .small(let copy): try coder.frame(from: copy)
    }
  }

  private func pictureTask(_ store: FrameStore) -> Task? {
    let demand = store.demand
    let target = store.target
    let current = shown.flatMap { $0.demand.size == demand.size && $0.demand.isPreview == demand.isPreview ? $0 : nil }
    let have = current.flatMap { $0.demand.frame == demand.frame ? $0.fidelity : nil }
    let best: Picture.Fidelity = demand.rate == 0 ? .full : .quick
    if have ?? .nearby >= best { return nil }
    if let frame = store.full[target] { return .picture(.full(frame), demand, best) }
    if have ?? .nearby >= .small { return nil }
    // In play a sharp picture a moment late looks better than a soft one on time.
    if demand.rate > 0, let current, current.fidelity >= .quick, (1...2).contains(target - current.number) {
      return nil
    }
    if let copy = store.copies[target] { return .picture(.small(copy), demand, .small) }

    // A file must not open on the wrong frame.
    guard let shown else { return nil }
    // Showing every frame that a seek passes would only slow it down.
    if have == .nearby, demand.rate == 0, !demand.isDragging || .now - shown.time < .milliseconds(80) { return nil }
    let limit = current.map { abs($0.number - target) } ?? .max
    // A picture that trails a little looks smoother than one that overshoots and comes back.
    let trail = (1...FrameStore.closeEnough + 1).map { target - $0 * store.direction }
    if demand.rate == 0, let copy = trail.lazy.compactMap({ store.copies[$0] }).first {
      return copy.number == current?.number ? nil : .picture(.small(copy), demand, .nearby)
    }
    let nearest = [
      store.full.values.min { abs($0.number - target) < abs($1.number - target) }.map(Source.full),
      store.copies.nearest(to: target, closerThan: limit).map(Source.small),
    ].compactMap(\.self).filter { source in
      // In play the picture never runs ahead, nor shows what is skipped.
      let isInOrder = Double(target - source.number) * demand.rate >= 0
      return abs(source.number - target) < limit && isInOrder && demand.jump?.from.contains(source.number) != false
    }
    return nearest.min { abs($0.number - target) < abs($1.number - target) }.map { .picture($0, demand, .nearby) }
  }

  private func thumbnailTask(_ store: FrameStore) -> Task? {
    sent.formIntersection(store.demand.thumbnails)
    for wanted in store.demand.thumbnails where !sent.contains(wanted) {
      let frame = store.standIn(for: wanted)
      let copy =
        store.copies[frame] ?? store.landings[store.index.keyframe(atOrBefore: frame)].flatMap { store.copies[$0] }
      if let source = copy.map(Source.small) ?? store.full[frame].map(Source.full) {
        return .thumbnail(source, frame: wanted, height: store.demand.thumbnailHeight)
      }
    }
    return nil
  }
}
