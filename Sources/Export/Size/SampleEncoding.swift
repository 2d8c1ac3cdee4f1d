import EditModel
import Media
import Support
import TimelineModel

/// Learns what a cut's encoded frames take by encoding a few short runs of them.
///
/// The source's bytes say little about that: a recorder spends as many on a still picture as it is given. But they do
/// say which moments are the busy ones, so runs are chosen and scaled by them.
struct SampleEncoding {
  private static let runLength: Int = 10
  /// For all runs together. That is three runs of 1080p.
  private static let mostPixels: Double = 64_000_000
  /// A run is moved back to within this many frames of a keyframe, as all between must be decoded.
  private static let longestApproach: Int = 300

  let job: CutJob
  /// The frames that each encoder makes, by any count.
  let parts: [Range<Int>]
  let keyframeDistance: Int
  let sourceFrame: (Int) -> SourceFrame
  /// Gives the bytes of each frame of a run. The first is a whole picture.
  let encode: (Range<Int>) throws -> [Int]

  func bytes() throws -> Double {
    let runCount = Int(Self.mostPixels / job.model.size.area / Double(Self.runLength)).clamped(to: 2...6)
    let frameCount = parts.joined().count
    guard frameCount > runCount * Self.runLength else { return Double(try parts.flatMap(encode).reduce(0, +)) }

    let all = parts.joined().lazy.map(sourceBytes).reduce(0, +)
    // Even a frame that takes nothing in the source takes something.
    func weight(_ frame: Int) -> Double { sourceBytes(of: frame) + max(1, all / Double(frameCount) / 4) }
    let total = parts.joined().lazy.map(weight).reduce(0, +)
    var wholePictures: [Double] = []
    var costs: [Double] = []
    var passed = 0.0
    for part in parts {
      for frame in part {
        passed += weight(frame)
        guard passed >= total * (Double(wholePictures.count) + 0.5) / Double(runCount) else { continue }
        let run = run(around: frame, in: part)
        let sizes = try encode(run).map(Double.init)
        wholePictures.append(sizes.first ?? 0)
        if run.count > 1 { costs.append(sizes.dropFirst().reduce(0, +) / run.dropFirst().map(weight).reduce(0, +)) }
      }
    }
    let keyframes = Double(parts.reduce(0) { $0 + ($1.count - 1) / keyframeDistance + 1 })
    return Self.mean(wholePictures) * keyframes + Self.mean(costs) * total * (1 - keyframes / Double(frameCount))
  }

  private func run(around frame: Int, in part: Range<Int>) -> Range<Int> {
    let (source, number) = sourceFrame(frame)
    let approach = number - job.sources[source].index.frames.keyframe(atOrBefore: number)
    let wanted = frame - Self.runLength / 2 - max(0, approach - Self.longestApproach)
    let first = max(part.lowerBound, min(wanted, part.upperBound - Self.runLength))
    return first..<min(part.upperBound, first + Self.runLength)
  }

  /// A keyframe counts as the packet after it, since it tells nothing of how much changes.
  private func sourceBytes(of frame: Int) -> Double {
    let (source, number) = sourceFrame(frame)
    let index = job.sources[source].index
    let own = index.packet(ofFrame: number)
    return Double(index.packets[index.packets[own].isKeyframe ? min(own + 1, index.packets.count - 1) : own].size)
  }

  private static func mean(_ values: [Double]) -> Double { values.reduce(0, +) / Double(max(1, values.count)) }
}
