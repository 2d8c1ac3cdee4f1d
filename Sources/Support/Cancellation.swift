internal import CLinux
import Glibc
import Synchronization

/// Asks long work to stop. It takes no lock, and is safe to set from any thread and from a signal handler.
package final class Cancellation: Sendable {
  private let flag: Atomic<Bool> = Atomic(false)
  private nonisolated(unsafe) let alarm: UnsafeMutablePointer<sem_t> = .allocate(capacity: 1)

  package init() { sem_init(alarm, 0, 0) }

  deinit {
    sem_destroy(alarm)
    alarm.deallocate()
  }

  package var isCancelled: Bool { flag.load(ordering: .relaxed) }

  package func cancel() { if !flag.exchange(true, ordering: .relaxed) { sem_post(alarm) } }

  /// Throws `Failure.cancelled` once cancelled.
  package func check() throws(Failure) {
    if isCancelled { throw .cancelled }
  }

  /// Sleeps until `deadline`, but throws `Failure.cancelled` as soon as it is cancelled.
  package func sleep(until deadline: Duration) throws(Failure) {
    while !isCancelled, .now < deadline {
      // Passed on, for any other thread that sleeps here.
      if linux_wait_for_semaphore(alarm, timespec(duration: deadline)) == 0 { sem_post(alarm) }
    }
    try check()
  }
}
