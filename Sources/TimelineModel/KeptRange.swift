/// One of the parts of a clip to keep.
public struct KeptRange: Hashable, Sendable {
  public var selection: Selection
  public var name: String

  public init(_ selection: Selection, name: String = "") {
    self.selection = selection
    self.name = name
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
