import Support

/// What exports of the open sources have in common: encoded edges, and the joins that have passed their check.
/// `prepareCut` fills it ahead of time. Any thread but the UI thread may use it.
package final class PreparedEdges: Sendable {
  /// How much work has been put into it so far.
  package struct Additions: Equatable, Sendable {
    package var edges: Int = 0
    package var joins: Int = 0
  }

  private struct State {
    /// The one used longest ago is first.
    var edges: [(order: EdgeOrder, edge: Edge)] = []
    var checkedJoins: Set<Int> = []
    var additions: Additions = Additions()
  }

  private static let mostJoins: Int = 10_000

  let byteBudget: Int
  private let state: Monitor<State> = Monitor(State())

  package init(byteBudget: Int = 192 << 20) { self.byteBudget = byteBudget }

  package var additions: Additions { state.withLock { $0.additions } }

  func edge(for order: EdgeOrder) -> Edge? {
    state.withLock { state in
      guard let found = state.edges.firstIndex(where: { $0.order == order }) else { return nil }
      state.edges.append(state.edges.remove(at: found))
      return state.edges.last?.edge
    }
  }

  func keep(_ edge: Edge, for order: EdgeOrder) {
    state.withLock { state in
      state.edges.removeAll { $0.order == order }
      state.edges.append((order, edge))
      state.additions.edges += 1
      var bytes = state.edges.reduce(0) { $0 + $1.edge.byteCount }
      while bytes > byteBudget { bytes -= state.edges.removeFirst().edge.byteCount }
    }
  }

  /// `digest` covers every byte that the check of a join decodes, and the source's frames that it compares them with.
  func hasChecked(join digest: Int) -> Bool { state.withLock { $0.checkedJoins.contains(digest) } }

  func markChecked(join digest: Int) {
    state.withLock { state in
      if state.checkedJoins.count >= Self.mostJoins { state.checkedJoins = [] }
      state.checkedJoins.insert(digest)
      state.additions.joins += 1
    }
  }
}
