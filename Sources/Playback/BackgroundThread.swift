import Support

/// Lends a thread of the lowest priority to its owner, one piece of work at a time. It ends when it is released.
///
/// A busy processor can keep such a thread waiting for seconds, and with it everyone who needs a lock that it holds.
/// So the owner, at normal priority, takes the shared locks itself and hands over only the heavy work in between.
final class BackgroundThread {
  private struct State {
    var work: (@Sendable () -> Void)?
    var isDone: Bool = false
    var isClosed: Bool = false
  }

  private let state: Monitor<State> = Monitor(State())

  init(named name: String) {
    startThread(named: name, priority: .idle) { [state] in
      while state.wait(for: { $0.isClosed ? false : $0.work == nil ? nil : true }) == true {
        state.withLock { $0.work.take() }?()
        state.update { $0.isDone = true }
      }
    }
  }

  deinit { state.update { $0.isClosed = true } }

  /// Returns when `work` has run. The owner sleeps meanwhile, so `work` may use what belongs to the owner.
  func run<Value>(_ work: @escaping () throws -> Value) throws -> Value {
    nonisolated(unsafe) let work = work
    nonisolated(unsafe) var result: Result<Value, any Error> = .failure(Failure.cancelled)
    state.update { state in
      state.isDone = false
      state.work = { result = Result(catching: work) }
    }
    _ = state.wait { $0.isDone ? true : nil }
    return try result.get()
  }
}
