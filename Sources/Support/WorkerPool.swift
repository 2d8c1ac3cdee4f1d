import Synchronization

/// Runs the jobs: work that is asked for once, and ends. They get threads, not tasks, because they block in C calls.
///
/// Each job has a new thread, because a thread cannot take back priority that it gave up. So a slow server or a dead
/// mount holds no other job up.
package enum WorkerPool {
  /// What the workers of one job may take together.
  private static let memoryBudget: Int = min(2 << 30, Machine.memoryBytes / 8)
  /// A job that gives way still gets the last fifth of each round, so that it ends however long the picture is short.
  private static let roundMilliseconds: Int = 250
  /// Until when the picture needs the processor, in milliseconds on the monotonic clock.
  private static let claimEnd: Atomic<Int> = Atomic(0)

  /// How many workers to split a job among, if each keeps `coresEach` busy and holds `bytesEach`.
  package static func width(coresEach: Int = 1, bytesEach: Int) -> Int {
    max(1, min(Machine.cores / coresEach, memoryBudget / max(1, bytesEach)))
  }

  /// Holds back the jobs that call `giveWay`, for a picture that somebody is waiting for.
  package static func claimProcessor(for length: Duration) {
    claimEnd.max(Int((Duration.now + length).seconds * 1000), ordering: .relaxed)
  }

  static var isProcessorClaimed: Bool { Int(Duration.now.seconds * 1000) < claimEnd.load(ordering: .relaxed) }

  /// Sleeps while the processor is claimed, for a fifth of a second at most. Long jobs call it for each frame.
  ///
  /// This is how they yield to the picture without yielding to other programs, as a lower priority would have them do.
  package static func giveWay() {
    while case let now = Int(Duration.now.seconds * 1000), now < claimEnd.load(ordering: .relaxed),
      now % roundMilliseconds < roundMilliseconds * 4 / 5
    {
      try? Cancellation().sleep(until: .now + .milliseconds(5))
    }
  }

  /// Returns at once. The name shows in profilers and `top -H`.
  package static func run(_ name: String, priority: ThreadPriority = .normal, _ work: @escaping @Sendable () -> Void) {
    startThread(named: name, priority: priority, work)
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
