import Synchronization

/// Asks long work to stop. Safe to set from any thread and from a signal handler.
package final class Cancellation: Sendable {
  private let flag: Atomic<Bool> = Atomic(false)

  package init() {}

  package var isCancelled: Bool { flag.load(ordering: .relaxed) }

  package func cancel() { flag.store(true, ordering: .relaxed) }

  /// Throws `Failure.cancelled` once cancelled.
  package func check() throws(Failure) {
    if isCancelled { throw .cancelled }
  }
}
