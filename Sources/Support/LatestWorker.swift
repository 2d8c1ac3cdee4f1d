/// A standing thread that serves only the latest demand. Releasing it cancels the demand, and ends the thread.
///
/// Any thread may call it. Its own must not have a low priority, because it shares a lock with its callers; such work
/// is handed on to a `BackgroundThread`.
package final class LatestWorker<Demand: Sendable>: Sendable {
  /// The cancellation is set when a newer demand has come.
  package typealias Serve = (Demand, Cancellation) -> Void

  private struct Mailbox {
    var waiting: (demand: Demand, cancellation: Cancellation)?
    /// The last that was wanted, whether it waits, is being served or is done.
    var wanted: (demand: Demand, cancellation: Cancellation)?
    var isBusy: Bool = false
    var isClosed: Bool = false
  }

  private let mailbox: Monitor<Mailbox> = Monitor(Mailbox())

  /// What `serve` captures belongs to the thread from then on, so it can keep decoders from one demand to the next.
  package init(named name: String, priority: ThreadPriority = .normal, serve: sending @escaping Serve) {
    nonisolated(unsafe) let serve = serve
    startThread(named: name, priority: priority) { [mailbox] in
      while mailbox.wait(for: { $0.waiting != nil ? true : $0.isClosed ? false : nil }) == true {
        let next = mailbox.withLock { mailbox in
          mailbox.isBusy = true
          return mailbox.waiting.take()
        }
        if let next { serve(next.demand, next.cancellation) }
        mailbox.update { $0.isBusy = false }
      }
    }
  }

  deinit {
    mailbox.update { mailbox in
      if mailbox.wanted != nil { Self.replace(with: nil, in: &mailbox) }
      mailbox.isClosed = true
    }
  }

  /// Cancels the last demand, and has this one served next. Nil leaves the thread with nothing to do.
  package func replace(with demand: Demand?) { mailbox.update { Self.replace(with: demand, in: &$0) } }

  /// As `replace`, unless the demand is the same as the last.
  package func want(_ demand: Demand?) where Demand: Equatable {
    if mailbox.withLock({ $0.wanted?.demand != demand }) { replace(with: demand) }
  }

  /// For demands that add up, such as changes to store: alters the one that waits, or else `empty`.
  ///
  /// These are never cancelled, and are served even after the worker is released. A worker takes only one kind.
  package func add(to empty: Demand, _ change: (inout Demand) -> Void) {
    mailbox.update { mailbox in
      var demand = mailbox.waiting.take()?.demand ?? empty
      change(&demand)
      mailbox.waiting = (demand, Cancellation())
    }
  }

  /// False if `deadline` passes first. The UI thread waits only when the program ends.
  @discardableResult
  package func waitUntilIdle(until deadline: Duration? = nil) -> Bool {
    mailbox.wait(until: deadline) { $0.isBusy || $0.waiting != nil ? nil : true } ?? false
  }

  private static func replace(with demand: Demand?, in mailbox: inout Mailbox) {
    mailbox.wanted?.cancellation.cancel()
    mailbox.wanted = demand.map { ($0, Cancellation()) }
    mailbox.waiting = mailbox.wanted
  }
}

/// Lends a thread of low priority to another worker, one piece of work at a time. It ends when it is released.
///
/// A busy processor can keep such a thread waiting for seconds, and with it everyone who needs a lock that it holds.
/// So the owner, at normal priority, takes the shared locks itself and hands over only the heavy work in between.
package final class BackgroundThread {
  private let worker: LatestWorker<@Sendable () -> Void>

  package init(named name: String, priority: ThreadPriority = .idle) {
    worker = LatestWorker(named: name, priority: priority) { work, _ in work() }
  }

  /// Returns when `work` has run. The owner sleeps meanwhile, so `work` may use what belongs to the owner.
  package func run<Value>(_ work: @escaping () throws -> Value) throws -> Value {
    nonisolated(unsafe) var work: (() throws -> Value)? = work
    nonisolated(unsafe) var result: Result<Value, any Error>?
    worker.replace(with: { result = work.take().map { Result(catching: $0) } })
    worker.waitUntilIdle()
    return try (result.take() ?? .failure(Failure.cancelled)).get()
  }
}
