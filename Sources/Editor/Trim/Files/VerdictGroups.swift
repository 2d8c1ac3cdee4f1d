import EditModel

/// The queue's entries as its list shows them: the kept, the rejected and the unseen, each in the queue's order.
struct VerdictGroups: Sendable {
  private static let order: [Verdict?] = [.keep, .reject, nil]

  /// The entry in each row.
  let entries: [Int]
  /// The rows of each group that has any. There are none until a file has a verdict, so a plain queue has no headings.
  let groups: [(verdict: Verdict?, rows: Range<Int>)]

  init(_ all: [PlayQueue.Entry]) {
    var entries: [Int] = []
    let groups = Self.order.map { verdict in
      let first = entries.count
      entries += all.indices.filter { all[$0].verdict == verdict }
      return (verdict: verdict, rows: first..<entries.count)
    }.filter { !$0.rows.isEmpty }
    self.entries = entries
    self.groups = groups.contains { $0.verdict != nil } ? groups : []
  }

  func count(of verdict: Verdict?) -> Int {
    groups.first { $0.verdict == verdict }?.rows.count ?? (groups.isEmpty && verdict == nil ? entries.count : 0)
  }
}

extension Verdict? {
  var title: String {
    switch self {
    case .keep: "Kept"
    case .reject: "Rejected"
    case nil: "Unseen"
    }
  }
}
