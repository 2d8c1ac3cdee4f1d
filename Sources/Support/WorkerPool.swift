internal import CLinux

/// Runs the jobs: work that is asked for once, and ends. They get threads, not tasks, because they block in C calls.
///
/// A job that somebody is waiting for starts at once. Those of `low` and `idle` priority take turns, as many at a time
/// as there are cores. One that is still running at the end of its turn goes on beside the next, so a long export or
/// a dead mount holds nobody up. Each job has a new thread, because a thread cannot take back priority that it gave up.
package enum WorkerPool {
  /// How many the process may use.
  package static let cores: Int = max(1, Int(linux_usable_cores()))

  private static let timeSlice: Duration = .milliseconds(250)
  /// When each turn ends. Only the jobs' own threads take these locks. All but the next in line wait for `line`.
  private static let turns: Monitor<[Duration]> = Monitor([])
  private static let line: Monitor<Void> = Monitor(())

  /// Returns at once. The name shows in profilers and `top -H`.
  package static func run(_ name: String, priority: ThreadPriority = .normal, _ work: @escaping @Sendable () -> Void) {
    startThread(named: name) {
      let turn = priority == .low || priority == .idle ? line.withLock { _ in waitForSlot() } : nil
      priority.adopt()
      work()
      if let turn { turns.update { $0.removeAll { $0 == turn } } }
    }
  }

  /// As `run`, for work that can be cancelled or has a result.
  package static func start<Value>(
    _ name: String, priority: ThreadPriority = .normal, cancellation: Cancellation = Cancellation(),
    _ work: @escaping @Sendable (Cancellation) -> Value
  ) -> Job<Value> {
    let job = Job<Value>(cancellation: cancellation)
    run(name, priority: priority) { [result = job.result] in
      let value = work(cancellation)
      result.update { $0 = value }
    }
    return job
  }

  /// Returns when the turn ends.
  private static func waitForSlot() -> Duration {
    let firstEnd = turns.withLock { $0.first }
    _ = turns.wait(until: firstEnd) { $0.count < cores ? true : nil }
    return turns.withLock { turns in
      let end = Duration.now + timeSlice
      turns = turns.suffix(cores - 1) + [end]
      return end
    }
  }
}

/// Work that the `WorkerPool` has begun. Releasing it cancels the work, and waits for nothing.
package final class Job<Value: Sendable>: Sendable {
  package let cancellation: Cancellation
  fileprivate let result: Monitor<Value?> = Monitor(nil)

  fileprivate init(cancellation: Cancellation) { self.cancellation = cancellation }

  deinit { cancellation.cancel() }

  /// The result, or nil if `deadline` passes first. The UI thread waits only when the program ends.
  @discardableResult
  package func wait(until deadline: Duration? = nil) -> Value? { result.wait(until: deadline) { $0 } }
}
