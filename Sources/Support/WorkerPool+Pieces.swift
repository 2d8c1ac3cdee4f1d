/// What the workers of `runInPieces` share with its caller.
private struct Progress<Item: Sendable> {
  /// The first piece that nobody has begun, and the one whose items the caller is taking.
  var next: Int = 0
  var current: Int = 0
  var items: [Int: [Item]] = [:]
  var ended: [Int: Result<Void, any Error>] = [:]
  var isClosed: Bool = false
}

extension WorkerPool {
  /// Makes the items of one piece, in order. Each worker has its own, which can keep a decoder from piece to piece.
  package typealias Producer<Item> = (_ piece: Int, _ emit: (Item) throws -> Void) throws -> Void

  /// Works on `pieces` with up to `width` threads, and gives `consume` all items in order, on this thread. Blocks.
  ///
  /// At most `backlog` items of a piece wait, and at most twice `width` pieces. A piece's error is thrown in its turn.
  package static func runInPieces<Item: Sendable>(
    _ name: String, pieces: Int, width: Int, backlog: Int, cancellation: Cancellation,
    makeProducer: @escaping @Sendable () -> Producer<Item>, consume: (Item) throws -> Void
  ) throws {
    let progress = Monitor(Progress<Item>())
    let workers = (0..<min(width, pieces)).map { _ in
      start(name, priority: .bulk) { _ in
        let produce = makeProducer()
        while let piece = claimPiece(in: progress, of: pieces, ahead: 2 * width) {
          let result = Result {
            try produce(piece) { item in
              giveWay()
              try hand(item, of: piece, to: progress, backlog: backlog)
            }
          }
          progress.update { $0.ended[piece] = result }
        }
      }
    }
    defer {
      progress.update { $0.isClosed = true }
      // A codec must not be at work while the program ends.
      for worker in workers { worker.wait() }
    }
    var piece = 0
    while piece < pieces {
      try cancellation.check()
      _ = progress.wait(until: .now + .milliseconds(50)) { $0.items[piece] != nil || $0.ended[piece] != nil ? () : nil }
      let (items, end) = progress.update { progress in
        if progress.ended[piece] != nil { progress.current += 1 }
        return (progress.items.removeValue(forKey: piece), progress.ended.removeValue(forKey: piece))
      }
      try items?.forEach(consume)
      try end?.get()
      if end != nil { piece += 1 }
    }
  }

  /// Nil once there is none left.
  private static func claimPiece<Item>(in progress: Monitor<Progress<Item>>, of count: Int, ahead: Int) -> Int? {
    let claim = progress.wait { progress -> Int?? in
      guard !progress.isClosed, progress.next < count else { return .some(nil) }
      guard progress.next < progress.current + ahead else { return nil }
      progress.next += 1
      return progress.next - 1
    }
    return claim ?? nil
  }

  private static func hand<Item>(_ item: Item, of piece: Int, to progress: Monitor<Progress<Item>>, backlog: Int) throws
  {
    let hasRoom = progress.wait { $0.isClosed ? false : $0.items[piece, default: []].count < backlog ? true : nil }
    guard hasRoom == true else { throw Failure.cancelled }
    progress.update { $0.items[piece, default: []].append(item) }
  }
}
