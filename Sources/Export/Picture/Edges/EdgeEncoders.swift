import EditModel
import Media
import Support

/// Encodes the next few edges on threads of its own, while the export's thread is busy with what comes before them.
///
/// Owned by the export's thread. All files of an export share it, so its decoders are opened once.
final class EdgeEncoders {
  private enum Progress {
    case waiting
    case begun
    case done(Result<Edge, any Error>)
    case taken
  }

  /// The edges of one plan.
  private struct Batch {
    var orders: [EdgeOrder] = []
    var progress: [Progress] = []
    /// The output, for messages.
    var path: FilePath = FilePath("")
    /// The first that has not been taken.
    var next: Int = 0
    /// Ends the work on this batch, and tells its results from those of a later one.
    let cancellation: Cancellation = Cancellation()
  }

  private struct State {
    var batch: Batch = Batch()
    var isClosed: Bool = false
  }

  /// A worker's decoder and encoder hold about this many pictures.
  private static let picturesEach: Int = 50

  private let mostWorkers: Int
  private let files: [IndexedFile]
  private let cancellation: Cancellation
  private let state: Monitor<State> = Monitor(State())
  private var workers: [Job<Void>] = []

  init(_ files: [IndexedFile], cancellation: Cancellation) {
    self.files = files
    self.cancellation = cancellation
    // Each decoder and encoder has threads of its own too.
    let frameBytes = files.map(\.file.firstFrame.byteCount).reduce(0, max)
    mostWorkers = WorkerPool.width(coresEach: 2, bytesEach: frameBytes * Self.picturesEach)
  }

  deinit {
    state.update { state in
      state.batch.cancellation.cancel()
      state.isClosed = true
    }
    // An encoder must not be at work while the program ends.
    for worker in workers { worker.wait() }
  }

  /// Drops all earlier orders. The first is left to the caller, whose decoder is already near it.
  func begin(_ orders: [EdgeOrder], for path: FilePath) {
    state.update { state in
      state.batch.cancellation.cancel()
      state.batch = Batch(orders: orders, progress: orders.indices.map { $0 == 0 ? .taken : .waiting }, path: path)
    }
    while workers.count < min(mostWorkers, orders.count - 1) {
      let worker = WorkerPool.start("edge") { [state, files, cancellation, mostWorkers] _ in
        Self.work(on: state, among: mostWorkers, files: files, cancellation: cancellation)
      }
      workers.append(worker)
    }
  }

  /// The next edge in the order of `begin`, once it is ready. Nil if nobody has begun it: the caller encodes it then.
  func takeNext() throws -> Edge? {
    while true {
      try cancellation.check()
      let outcome = state.wait(until: .now + .milliseconds(50)) { state -> Progress? in
        let progress = state.batch.progress[state.batch.next]
        if case .begun = progress { return nil }
        state.batch.progress[state.batch.next] = .taken
        return progress
      }
      guard let outcome else { continue }
      state.update { $0.batch.next += 1 }
      guard case .done(let result) = outcome else { return nil }
      return try result.get()
    }
  }

  private static func work(
    on state: Monitor<State>, among workers: Int, files: [IndexedFile], cancellation: Cancellation
  ) {
    let leading = RovingDecoder(files, cancellation: cancellation)
    let outgoing = RovingDecoder(files, cancellation: cancellation)
    while let (batch, number) = claimOrder(in: state, among: workers) {
      let result = Result {
        try batch.orders[number].encode(path: batch.path, cancellation: batch.cancellation) {
          try ($0.role == .outgoing ? outgoing : leading).frame(of: $0)
        }
      }
      state.update { if $0.batch.cancellation === batch.cancellation { $0.batch.progress[number] = .done(result) } }
    }
  }

  /// Waits for work, and stays only a few edges ahead so that finished ones do not pile up. Nil once it is closed.
  private static func claimOrder(in state: Monitor<State>, among workers: Int) -> (Batch, number: Int)? {
    let claim = state.wait { state -> (Batch, number: Int)?? in
      guard !state.isClosed else { return .some(nil) }
      let ahead = state.batch.progress.indices.dropFirst(state.batch.next).prefix(workers + 1)
      guard let number = ahead.first(where: { if case .waiting = state.batch.progress[$0] { true } else { false } })
      else { return nil }
      state.batch.progress[number] = .begun
      var batch = state.batch
      batch.progress = []
      return (batch, number)
    }
    return claim ?? nil
  }
}
