import Glibc

/// State shared between threads: a lock, and a way to sleep until the state changes.
///
/// A background thread can be kept off the processor for seconds, so it must not share one with the UI thread.
package final class Monitor<State> {
  private var state: State
  private let mutex: UnsafeMutablePointer<pthread_mutex_t> = .allocate(capacity: 1)
  private let condition: UnsafeMutablePointer<pthread_cond_t> = .allocate(capacity: 1)

  package init(_ state: State) {
    self.state = state
    pthread_mutex_init(mutex, nil)
    var attributes = pthread_condattr_t()
    pthread_condattr_init(&attributes)
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC)
    pthread_cond_init(condition, &attributes)
  }

  deinit {
    pthread_cond_destroy(condition)
    pthread_mutex_destroy(mutex)
    condition.deallocate()
    mutex.deallocate()
  }

  /// Runs `body` under the lock without waking anyone.
  package func withLock<Result>(_ body: (inout State) -> Result) -> Result {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    return body(&state)
  }

  /// Runs `body` under the lock, then wakes every waiting thread.
  @discardableResult
  package func update<Result>(_ body: (inout State) -> Result) -> Result {
    defer { pthread_cond_broadcast(condition) }
    return withLock(body)
  }

  /// Sleeps until `take` returns a value, asking it again after each update. Nil once `deadline` has passed.
  package func wait<Result>(until deadline: Duration? = nil, for take: (inout State) -> Result?) -> Result? {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    while true {
      if let result = take(&state) { return result }
      guard var limit = deadline.map(timespec.init(duration:)) else {
        pthread_cond_wait(condition, mutex)
        continue
      }
      if pthread_cond_timedwait(condition, mutex, &limit) != 0 { return take(&state) }
    }
  }
}

/// The lock guards the state, and parts of it can be handed out only because they are `Sendable` themselves.
extension Monitor: @unchecked Sendable where State: Sendable {}
