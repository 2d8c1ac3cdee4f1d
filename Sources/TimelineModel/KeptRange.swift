/// One of the parts of a clip to keep.
public struct KeptRange: Hashable, Sendable {
  public var selection: Selection
  public var name: String
  /// How long it overlaps the range that plays before it.
  public var crossfade: Time

  public init(_ selection: Selection, name: String = "", crossfade: Time = .zero) {
    self.selection = selection
    self.name = name
    self.crossfade = crossfade
  }

  /// The same range with other edges.
  package func with(_ selection: Selection) -> KeptRange { KeptRange(selection, name: name, crossfade: crossfade) }

  /// Named pieces of it, in order. Only the first keeps the crossfade.
  package func divided(into pieces: [Selection]) -> [KeptRange] {
    pieces.enumerated().map { $0 == 0 ? with($1) : KeptRange($1, name: name) }
  }

  /// Divided before those of `frames` that lie inside it. They are ascending.
  package func divided(at frames: [Int], in index: FrameIndex) -> [KeptRange] {
    let inside = frames[frames.countLeading { $0 <= selection.frames.lowerBound }...].prefix {
      $0 <= selection.lastFrame
    }
    guard !inside.isEmpty else { return [self] }
    let parts = zip([0] + inside, inside + [index.frameCount]).map { index.selection(of: $0..<$1) }
    return divided(into: parts.map { selection.clamped(toFrames: $0.frames, span: $0.span) })
  }
}

/// A range as a list has it, which needs no index. Nil means that end of the clip.
package struct RangeSketch: Hashable, Sendable {
  package var start: Position?
  package var end: Position?
  package var name: String

  package init(start: Position?, end: Position?, name: String = "") {
    self.start = start
    self.end = end
    self.name = name
  }

  /// Nil if it is empty, or only an index could tell.
  package var span: Range<Time>? {
    guard case .time(let start) = start ?? .time(.zero), case .time(let end) = end, start < end else { return nil }
    return start..<end
  }

  /// Nil if it names nothing of this clip.
  package func range(in index: FrameIndex) -> KeptRange? {
    (try? index.selection(from: start, to: end)).map { KeptRange($0, name: name) }
  }
}
