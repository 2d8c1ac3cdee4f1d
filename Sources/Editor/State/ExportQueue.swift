import Support
import TimelineModel

/// One export to make. It holds all that it needs, so the user can go on to other files.
package struct ExportOrder: Equatable, Sendable {
  package let source: FilePath
  package let path: FilePath
  package let options: ExportOptions
  private let picked: [Selection]
  /// The index that they were picked on, if that was an estimate.
  private let estimate: FrameIndex?
  /// Set while the ranges are still those that the file opened with.
  private let opening: Opening?

  init(_ clip: Clip, source: FilePath, to path: FilePath, options: ExportOptions) {
    (self.source, self.path, self.options) = (source, path, options)
    picked = clip.timeline.ranges.map(\.selection)
    estimate = clip.indexing == nil ? nil : clip.timeline.index
    opening = clip.indexing == nil || clip.isEdited ? nil : clip.opening
  }

  /// Only the exact index can say which frames the ranges hold.
  package func ranges(in exact: FrameIndex) -> [Selection] {
    if let opening { return opening.timeline(with: exact).ranges.map(\.selection) }
    return estimate.map { estimate in picked.map { exact.selection(like: $0, of: estimate) } } ?? picked
  }
}

/// The exports that are under way, and how the last one ended.
package struct ExportQueue: Equatable, Sendable {
  package enum Status: Equatable, Sendable {
    case running(progress: Double, to: FilePath)
    case done(FilePath)
    case failed(String)
  }

  package static let capacity: Int = 32

  package private(set) var status: Status?
  /// The first is running.
  private(set) var orders: [ExportOrder] = []

  package var isUnderWay: Bool { !orders.isEmpty }
  package var waitingCount: Int { max(0, orders.count - 1) }
  package var isFull: Bool { orders.count >= Self.capacity }

  var progress: Double? {
    if case .running(let progress, _) = status { progress } else { nil }
  }

  mutating func add(_ order: ExportOrder) {
    orders.append(order)
    if orders.count == 1 { advance(to: 0) }
  }

  mutating func advance(to progress: Double) {
    if let order = orders.first { status = .running(progress: progress.clamped(to: 0...1), to: order.path) }
  }

  mutating func finish(as ending: Status) {
    (orders, status) = (Array(orders.dropFirst()), ending)
    advance(to: 0)
  }
}
