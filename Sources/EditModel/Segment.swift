import TimelineModel

/// Names one of the files of an edit. Whoever opens the files keeps them under these names.
package struct SourceID: Hashable, Comparable, Sendable {
  package static let first: SourceID = SourceID(0)

  /// Counted from zero, in the order in which the files were added.
  package let number: Int

  package init(_ number: Int) { self.number = number }

  package static func < (left: SourceID, right: SourceID) -> Bool { left.number < right.number }
}

/// A part of one source that an edit keeps.
package struct Segment: Hashable, Sendable {
  package let source: SourceID
  package let selection: Selection
  package let name: String
  /// Nil at the source's own speed.
  package let retiming: Retiming?
  /// Whether it belongs to the same range as the segment before it, which a boundary or a change of speed divides.
  package let continuesRange: Bool

  package init(
    source: SourceID, selection: Selection, name: String = "", retiming: Retiming? = nil, continuesRange: Bool = false
  ) {
    self.source = source
    self.selection = selection
    self.name = name
    self.retiming = retiming
    self.continuesRange = continuesRange
  }

  /// On the source's clock.
  package var span: Range<Time> { selection.span }
}
