internal import CLinux
import Glibc
import Support

/// Turns Ctrl+C and requests to terminate into an orderly stop, so that no partial file is left.
enum Interrupts {
  static let cancellation: Cancellation = Cancellation()
  /// Becomes readable at the signal, for a thread that sleeps in `poll`.
  static let descriptor: Int32 = eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK))

  static func catchSignals() {
    // A signal handler must not be the first to touch these.
    _ = (cancellation, descriptor)
    for number in [SIGINT, SIGTERM, SIGHUP] {
      let previous = signal(number) { _ in
        Interrupts.cancellation.cancel()
        eventfd_write(Interrupts.descriptor, 1)
      }
      // `nohup` has asked for hang-ups to be ignored.
      if number == SIGHUP, unsafeBitCast(previous, to: Int.self) == unsafeBitCast(SIG_IGN, to: Int.self) {
        signal(number, SIG_IGN)
      }
    }
  }
}
