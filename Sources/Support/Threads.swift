import Glibc

/// Starts a detached thread. Blocking C calls get these rather than tasks, which must not block.
///
/// A background thread, and every thread that it starts, runs only when the processor has nothing better to do.
package func startThread(named name: String, inBackground: Bool = false, _ body: @escaping @Sendable () -> Void) {
  let start = Unmanaged.passRetained(ThreadStart(name: name, inBackground: inBackground, body: body))
  var thread = pthread_t()
  let status = pthread_create(
    &thread, nil,
    { argument in
      argument.map { Unmanaged<ThreadStart>.fromOpaque($0).takeRetainedValue() }?.run()
      return nil
    }, start.toOpaque())
  guard status == 0 else { fatalError("cannot start the \(name) thread: \(Failure.text(ofErrno: status))") }
  pthread_detach(thread)
}

private final class ThreadStart: Sendable {
  let name: String
  let inBackground: Bool
  let body: @Sendable () -> Void

  init(name: String, inBackground: Bool, body: @escaping @Sendable () -> Void) {
    self.name = name
    self.inBackground = inBackground
    self.body = body
  }

  func run() {
    // The name shows in profilers and `top -H`.
    let nameFile = open("/proc/thread-self/comm", O_WRONLY | O_CLOEXEC)
    if nameFile >= 0 {
      _ = write(nameFile, name, name.utf8.count)
      close(nameFile)
    }
    // On Linux this changes the calling thread alone.
    if inBackground { _ = nice(19) }
    body()
  }
}
