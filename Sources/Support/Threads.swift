internal import CLinux
import Glibc

/// How readily a thread, and every thread that it starts, gives way to others.
package enum ThreadPriority: Sendable {
  case normal
  /// For long work that somebody waits for. It gets its share against other programs, but interrupts nobody.
  case bulk
  /// For what plays along with a recording, which must get the processor first.
  case belowNormal
  /// For what nobody has asked for yet, but probably will.
  case low
  /// Runs only when the processor has nothing better to do.
  case idle

  /// On Linux this changes the calling thread alone, and it cannot be undone.
  func adopt() {
    switch self {
    case .normal: break
    case .bulk: linux_schedule_as_batch()
    case .belowNormal: _ = nice(5)
    case .low: _ = nice(10)
    case .idle: _ = nice(19)
    }
  }
}

/// Starts a detached thread. It is for `WorkerPool` and `LatestWorker`; use one of those.
func startThread(named name: String, priority: ThreadPriority = .normal, _ body: @escaping @Sendable () -> Void) {
  let start = ThreadStart {
    // The name shows in profilers and `top -H`.
    let nameFile = open("/proc/thread-self/comm", O_WRONLY | O_CLOEXEC)
    _ = write(nameFile, name, name.utf8.count)
    close(nameFile)
    priority.adopt()
    body()
  }
  var thread = pthread_t()
  let status = pthread_create(
    &thread, nil,
    { argument in
      argument.map { Unmanaged<ThreadStart>.fromOpaque($0).takeRetainedValue() }?.run()
      return nil
    }, Unmanaged.passRetained(start).toOpaque())
  guard status == 0 else { fatalError("cannot start the \(name) thread: \(Failure.text(ofErrno: status))") }
  pthread_detach(thread)
}

/// Carries a closure through the one pointer that a new thread is given.
private final class ThreadStart {
  let run: () -> Void

  init(_ run: @escaping () -> Void) { self.run = run }
}
