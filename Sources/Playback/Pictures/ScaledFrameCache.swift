import Media
import Support

/// Frames near the playhead in full quality, but only as large as the window shows them. They serve going backwards,
/// where every few frames would otherwise cost the decoding of a GOP.
struct ScaledFrameCache {
  /// Enough to last while a long GOP is decoded for the run before.
  private static let longestRun: Int = 48
  private static let shortestRun: Int = 4

  /// The largest picture that they are good for.
  let size: PixelSize
  /// How many are decoded in one go. Two runs fit the budget, one to show and one to fill. Zero if that is too few.
  let runLength: Int
  private var frames: [Int: VideoFrame] = [:]

  /// `samples` say what the frames of each file are like.
  init(size: PixelSize, samples: [VideoFrame], budget: Int) {
    self.size = size
    let fitting = (budget / samples.map { $0.byteCount(forDrawingAt: size) }.reduce(1, max) - 1) / 2
    runLength = fitting < Self.shortestRun ? 0 : min(Self.longestRun, fitting)
  }

  var byteCount: Int { frames.values.reduce(0) { $0 + $1.byteCount } }

  subscript(frame: Int) -> VideoFrame? { frames[frame] }

  /// When it is full, the frame that is farthest by `distance` goes.
  mutating func insert(_ frame: VideoFrame, distance: (Int) -> Int) {
    frames[frame.number] = frame
    guard frames.count > 2 * runLength + 1, let farthest = frames.keys.max(by: { distance($0) < distance($1) })
    else { return }
    frames[farthest] = nil
  }

  /// Returns them, so that their memory can be freed outside any lock.
  mutating func remove(where isUseless: (Int) -> Bool) -> [VideoFrame] {
    frames.keys.filter(isUseless).compactMap { frames.removeValue(forKey: $0) }
  }
}
