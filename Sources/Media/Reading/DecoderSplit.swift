import Support
import TimelineModel

/// How to share the decoding of whole files among the cores. One thread for each GOP wastes least, so decoders have
/// threads of their own only where the GOPs or the memory are too few to go round.
package struct DecoderSplit: Sendable {
  /// A decoder holds about this many pictures.
  private static let picturesEach: Int = 10

  package let decoders: Int
  package let threadsEach: Int

  package init(gops: Int, frameBytes: Int) {
    decoders = max(1, min(gops, WorkerPool.width(bytesEach: frameBytes * Self.picturesEach)))
    threadsEach = decoders * 2 > Machine.cores ? 1 : Machine.cores / decoders + 1
  }
}

extension FrameIndex {
  /// All frames, as runs of whole GOPs that are at least this long but for the last.
  package func runsOfGOPs(atLeast length: Int) -> [Range<Int>] {
    let starts = sequence(first: 0) { keyframe(after: $0 + length - 1) }
    return starts.map { $0..<(keyframe(after: $0 + length - 1) ?? frameCount) }
  }
}
