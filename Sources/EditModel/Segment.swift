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
  package var name: String
  /// Nil at the source's own speed.
  package let retiming: Retiming?
  /// Whether it belongs to the same range as the segment before it, which the `Segmenter` has divided.
  package var continuesRange: Bool
  /// Whether it fades away under the start of the next range. With none after it, it plays like any other.
  package var isTail: Bool

  package init(
    source: SourceID, selection: Selection, name: String = "", retiming: Retiming? = nil, continuesRange: Bool = false,
    isTail: Bool = false
  ) {
    self.source = source
    self.selection = selection
    self.name = name
    self.retiming = retiming
    self.continuesRange = continuesRange
    self.isTail = isTail
  }

  /// On the source's clock.
  package var span: Range<Time> { selection.span }
  /// How long it plays.
  package var length: Time { retiming?.length ?? span.length }
}

extension [Segment] {
  /// How long they play, one after the other.
  package var length: Time { reduce(.zero) { $0 + $1.length } }
}
