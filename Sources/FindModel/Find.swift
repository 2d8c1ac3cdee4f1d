import EditModel
import TimelineModel

/// Something that was found: a line, a chapter, a shot.
package typealias Find = Edit.NamedSpan

extension FrameIndex {
  /// The frame whose start is nearest to a time. The clip's end counts as the start of one frame more.
  package func frame(startingNear time: Time) -> Int {
    let frame = frame(at: time)
    return time - start(of: frame) > start(of: frame + 1) - time ? frame + 1 : frame
  }

  /// The shots that begin at frame 0 and at each of `cuts`, which are ascending.
  package func shots(between cuts: [Int]) -> [Find] {
    let edges = [.zero] + cuts.map(start) + [duration]
    return zip(edges, edges.dropFirst()).filter { $0 < $1 }.enumerated().map { number, edges in
      Find(edges.0..<edges.1, name: "Scene \(number + 1)")
    }
  }
}
