/// One file's part of one turn of a range: a row of the list of ranges.
package struct RangeRow: Equatable, Sendable {
  package let occurrence: Int
  package let range: KeptRange
}

/// The list of ranges. A range that goes on over a boundary has a row for each file, and is divided only when one of
/// those is changed.
extension TrimTimeline {
  /// In playing order.
  package var rows: [RangeRow] {
    rangesInPlayingOrder.enumerated().flatMap { occurrence, range in
      pieces(of: range).map { RangeRow(occurrence: occurrence, range: $0) }
    }
  }

  @discardableResult
  package mutating func moveRow(_ row: Int, to target: Int) -> [TimelineChange] {
    let target = target.clamped(to: 0...rows.count - 1)
    return row == target ? [] : changing([row, target]) { $0.moveOccurrence($1[0], to: $1[1]) }
  }

  @discardableResult
  package mutating func repeatRow(_ row: Int) -> [TimelineChange] { changing([row]) { $0.repeatOccurrence($1[0]) } }

  @discardableResult
  package mutating func removeRow(_ row: Int) -> [TimelineChange] { changing([row]) { $0.removeOccurrence($1[0]) } }

  @discardableResult
  package mutating func renameRow(_ row: Int, to name: String) -> [TimelineChange] {
    guard rows.dropFirst(max(0, row)).first?.range.name != name else { return [] }
    return changing([row]) { $0.renameRange($0.playingOrder[$1[0]], to: name) }
  }

  private func pieces(of range: KeptRange) -> [KeptRange] { range.divided(at: boundaries, in: index) }

  /// Makes each of these rows a range of its own, and gives `change` their occurrences. Nothing changes if the length
  /// limits forbid that.
  private mutating func changing(_ wanted: [Int], _ change: (inout TrimTimeline, [Int]) -> [TimelineChange])
    -> [TimelineChange]
  {
    let listed = rows
    guard wanted.allSatisfy(listed.indices.contains) else { return [] }
    let numbers = Set(wanted.map { playingOrder[listed[$0].occurrence] })
    let divided = ranges.enumerated().flatMap { numbers.contains($0) ? pieces(of: $1) : [$1] }
    var changes: [TimelineChange] = []
    if divided != ranges {
      guard divided.allSatisfy({ rules.allows($0.selection) }) else { return [] }
      changes = editing { $0.kept = RangeSet(divided, rules: $0.rules, activeAt: $0.selection.start) }
    }
    let occurrences = rows.map(\.occurrence)
    return changes + change(&self, wanted.map { occurrences[$0] })
  }
}
