import Media

/// The proxies of a file's frames, within a budget. When it is full, those farthest from the user go.
struct ProxyCache {
  private let budget: Int
  private var proxies: [Int: ProxyFrame] = [:]
  /// One flag a frame, as the planners look at hundreds of frames for each one that they decode.
  private var isHeld: [Bool]
  private(set) var byteCount: Int = 0
  /// How far from the user a proxy can be and still be worth making; farther ones would only be dropped again.
  private(set) var reach: Int = .max / 4

  init(frameCount: Int, budget: Int) {
    self.budget = budget
    isHeld = Array(repeating: false, count: frameCount)
  }

  var count: Int { proxies.count }
  /// Memory is then tight enough for idle decoders, of tens of megabytes each, to be closed at once.
  var isFillingUp: Bool { byteCount > budget / 4 * 3 }

  subscript(frame: Int) -> ProxyFrame? { proxies[frame] }

  func has(_ frame: Int) -> Bool { isHeld.indices.contains(frame) && isHeld[frame] }

  /// The proxy nearest to `frame`, if one is closer than `limit`.
  func nearest(to frame: Int, closerThan limit: Int) -> ProxyFrame? {
    // With a preview track the cache is nearly empty, and the nearest proxy can be hours away.
    if proxies.count < min(limit, isHeld.count) / 16 {
      return proxies.keys.min { abs($0 - frame) < abs($1 - frame) }.flatMap {
        abs($0 - frame) < limit ? proxies[$0] : nil
      }
    }
    for distance in 0..<max(0, min(limit, isHeld.count)) {
      if has(frame - distance) { return proxies[frame - distance] }
      if has(frame + distance) { return proxies[frame + distance] }
    }
    return nil
  }

  /// `distance` says how far a frame is from the user; zero keeps it.
  mutating func insert(_ proxy: ProxyFrame, distance: (Int) -> Int) {
    guard isHeld.indices.contains(proxy.number), !isHeld[proxy.number] else { return }
    proxies[proxy.number] = proxy
    isHeld[proxy.number] = true
    byteCount += proxy.byteCount
    guard byteCount > budget else { return }
    // Making room for many at once keeps the sorting rare.
    for (frame, distance) in proxies.keys.map({ ($0, distance($0)) }).sorted(by: { $0.1 > $1.1 }) {
      guard byteCount > budget - budget / 20, distance > 0 else { break }
      byteCount -= proxies.removeValue(forKey: frame)?.byteCount ?? 0
      isHeld[frame] = false
      reach = distance - 1 - distance / 10
    }
  }
}
