import Media
import Support

/// A frame that can be shown without decoding the source.
enum HeldFrame {
  case full(VideoFrame)
  case proxy(ProxyFrame)
  case stored(Int, in: StoredGOP, of: PreviewTrack)
  /// Of a file that is missing.
  case blank(Int, aspect: Double)

  var number: Int {
    switch self {
    case .full(let frame): frame.number
    case .proxy(let proxy): proxy.number
    case .stored(let number, _, _), .blank(let number, _): number
    }
  }
}

extension FrameStore {
  /// The frame at its best.
  func finished(_ frame: Int) -> HeldFrame? {
    isBlank(frame) ? .blank(frame, aspect: blankAspect) : (full[frame] ?? scaled[frame]).map(HeldFrame.full)
  }

  /// The proxy of a frame, from memory or else from the disk.
  func proxy(of frame: Int) -> HeldFrame? {
    if let proxy = proxies[frame] { return .proxy(proxy) }
    guard let gop = stored[frame], let track = tracks[join.part(ofFrame: frame).source] else { return nil }
    return .stored(frame, in: gop, of: track)
  }

  /// The nearest to `frame` of each kind, the best kind first. The search of memory ends at a distance of `limit`.
  func candidates(near frame: Int, closerThan limit: Int) -> [HeldFrame] {
    [
      finished(frame) ?? full.values.min { abs($0.number - frame) < abs($1.number - frame) }.map(HeldFrame.full),
      proxies.nearest(to: frame, closerThan: limit).map(HeldFrame.proxy),
      stored.frames.nearest(to: frame).flatMap(proxy(of:)),
    ].compactMap(\.self)
  }
}

/// Turns held frames into pictures. It may read the disk, so never under the store's lock. Owned by one thread.
final class FrameOpener {
  private let store: Monitor<FrameStore>
  private let coder: ProxyFrameCoder = ProxyFrameCoder()
  /// The GOP that was read last. Steps and backward play stay in it for a while.
  private var current: (gop: StoredGOP, decoder: ProxyGOPDecoder)?

  init(store: Monitor<FrameStore>) { self.store = store }

  /// Nil if the proxy on disk is damaged. The store then no longer has it.
  func open(_ held: HeldFrame) throws -> VideoFrame? {
    switch held {
    case .full(let frame): return frame
    case .blank(let number, let aspect): return try VideoFrame.black(number: number, aspect: aspect)
    case .proxy(let proxy): return try coder.frame(from: proxy)
    case .stored(let number, let gop, let track):
      if current?.gop != gop {
        let earlier = current?.decoder
        current = track.read(gop).flatMap { try? ProxyGOPDecoder($0, replacing: earlier) }.map { (gop, $0) }
      }
      if let frame = try? current?.decoder.frame(number) { return frame }
      current = nil
      store.update { $0.stored.drop(gop) }
      return nil
    }
  }
}
