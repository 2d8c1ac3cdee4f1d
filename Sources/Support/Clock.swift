import Glibc

extension Duration {
  /// The monotonic clock, which every deadline in the program is measured on.
  package static var now: Duration {
    var time = timespec()
    clock_gettime(CLOCK_MONOTONIC, &time)
    return .seconds(time.tv_sec) + .nanoseconds(time.tv_nsec)
  }

  package var seconds: Double { Double(components.seconds) + Double(components.attoseconds) / 1e18 }
}

extension timespec {
  package init(duration: Duration) {
    let parts = max(.zero, duration).components
    self.init(tv_sec: Int(parts.seconds), tv_nsec: Int(parts.attoseconds / 1_000_000_000))
  }
}
