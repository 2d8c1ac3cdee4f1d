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

  package init(source: SourceID, selection: Selection, name: String = "") {
    self.source = source
    self.selection = selection
    self.name = name
  }

  /// On the source's clock.
  package var span: Range<Time> { selection.start..<max(selection.start, selection.end) }
}
