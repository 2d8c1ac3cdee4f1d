import EditModel
import TimelineModel

/// Something that was found: a line, a chapter, a shot.
package typealias Find = Edit.NamedSpan

extension [Range<Time>] {
  /// In order, with those that overlap or touch made one, and without the empty ones.
  package var merged: [Range<Time>] {
    filter { !$0.isEmpty }.sorted { $0.lowerBound < $1.lowerBound }.reduce(into: []) { merged, span in
      guard let last = merged.last, last.upperBound >= span.lowerBound else { return merged.append(span) }
      merged[merged.count - 1] = last.lowerBound..<Swift.max(last.upperBound, span.upperBound)
    }
  }

  /// What they leave of `whole`, in order.
  package func gaps(in whole: Range<Time>) -> [Range<Time>] {
    let inside = map { $0.clamped(to: whole) }.merged
    return zip([whole.lowerBound] + inside.map(\.upperBound), inside.map(\.lowerBound) + [whole.upperBound])
      .filter { $0 < $1 }.map { $0..<$1 }
  }
}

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
