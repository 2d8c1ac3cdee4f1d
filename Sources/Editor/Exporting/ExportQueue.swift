import Support
import TimelineModel

/// The exports that are under way, and how the last one ended.
package struct ExportQueue: Equatable, Sendable {
  package enum Status: Equatable, Sendable {
    case running(progress: Double, to: FilePath)
    case done(FilePath)
    case failed(Failure)
  }

  private static let capacity: Int = 32

  package private(set) var status: Status?
  /// The first is running.
  private(set) var orders: [ExportOrder] = []
  /// Since the queue was last empty. Cancellations do not count.
  private(set) var failures: [Failure] = []

  package var isUnderWay: Bool { !orders.isEmpty }
  package var waitingCount: Int { max(0, orders.count - 1) }
  var isFull: Bool { orders.count >= Self.capacity }

  var progress: Double? {
    if case .running(let progress, _) = status { progress } else { nil }
  }

  mutating func add(_ order: ExportOrder) {
    if orders.isEmpty { failures = [] }
    orders.append(order)
    if orders.count == 1 { advance(to: 0) }
  }

  mutating func advance(to progress: Double) {
    if let order = orders.first { status = .running(progress: progress.clamped(to: 0...1), to: order.path) }
  }

  mutating func finish(as ending: Status) {
    if case .failed(let failure) = ending, failure != .cancelled {
      failures = failures.suffix(Self.capacity) + [failure]
    }
    (orders, status) = (Array(orders.dropFirst()), ending)
    advance(to: 0)
  }
}
