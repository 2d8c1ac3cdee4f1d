import Media

/// Chooses the quality of each GOP so that a whole preview track takes about its allowance, whatever the pictures are.
struct RateControl {
  /// Each takes roughly four fifths of the bytes of the one before.
  private static let ladder: [ProxyQuality] = [
    (640, 4), (640, 5), (640, 6), (640, 7), (640, 9), (640, 12), (512, 11), (512, 15), (400, 13), (320, 12), (320, 17),
    (256, 17), (192, 17), (160, 22),
  ].map { width, quantiser in ProxyQuality(pixels: width * width * 9 / 16, quantiser: quantiser) }
  private static let shareOfSource: Double = 0.2
  /// A small file is not worth blurred proxies.
  private static let leastAllowance: Double = 2_000_000
  /// A shorter GOP is mostly its keyframe, and says little about the rest.
  private static let shortestSample: Int = 6

  private let allowance: Double
  private let frameCount: Int
  private var step: Int = 3

  /// `budget` is the source's share of the cache's. It may take half, so that it does not push out all the others.
  init(sourceBytes: Int64, frameCount: Int, budget: Double) {
    allowance = min(budget / 2, max(Self.leastAllowance, Double(sourceBytes) * Self.shareOfSource))
    self.frameCount = frameCount
  }

  var quality: ProxyQuality { Self.ladder[step] }

  /// Learns from a GOP. The track now takes `trackBytes`, and lacks `missingFrames`.
  mutating func note(gopBytes: Int, frames: Int, trackBytes: Int, missingFrames: Int) {
    guard frames >= Self.shortestSample else { return }
    let even = allowance / Double(frameCount)
    let left = (allowance - Double(trackBytes)) / Double(max(1, missingFrames))
    let excess = Double(gopBytes) / Double(frames) / max(even / 2, left)
    let change = excess > 2 ? 3 : excess > 1.1 ? 1 : excess < 0.8 ? -1 : 0
    step = min(Self.ladder.count - 1, max(0, step + change))
  }
}
