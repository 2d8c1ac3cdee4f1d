import Support

/// A file on a web server, fetched block by block as it is read. Any thread may read.
final class RemoteFile: Sendable {
  private struct State {
    /// By the offset of their first byte.
    var blocks: [Int64: [UInt8]] = [:]
    /// Oldest first.
    var order: [Int64] = []
    var idle: [Download] = []
  }

  private static let blockSize: Int64 = 64 << 10
  /// Enough to keep the header of a long film, which every reader parses again.
  private static let mostBlocks: Int = 256
  private static let mostIdleDownloads: Int = 4
  /// A server that has never answered may be a mistyped address, so it is given up sooner.
  private static let firstPatience: Duration = .seconds(3)
  private static let retryDelay: Duration = .milliseconds(250)

  let size: Int64
  /// Without range requests, reaching an offset means fetching everything before it.
  let servesRanges: Bool
  private let address: FilePath
  private let state: Monitor<State>

  init(_ address: FilePath, cancellation: Cancellation) throws(Failure) {
    let first = try Self.firstDownload(of: address, cancellation: cancellation)
    guard first.size != 0 else { throw Failure(address, "the file is empty") }
    guard first.size > 0 else { throw Failure(address, "the server states no length; live streams cannot be opened") }
    self.address = address
    size = first.size
    servesRanges = first.servesRanges
    state = Monitor(State(idle: [first]))
  }

  func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int64, cancellation: Cancellation) throws(Failure)
    -> Int
  {
    guard (0..<size).contains(offset) else { return 0 }
    let start = offset - offset % Self.blockSize
    var block = state.withLock { $0.blocks[start] } ?? []
    if block.isEmpty {
      block = try fetch(start..<start + min(Self.blockSize, size - start), cancellation: cancellation)
    }
    let part = block.dropFirst(Int(offset - start)).prefix(buffer.count)
    part.withUnsafeBytes { buffer.copyMemory(from: $0) }
    return part.count
  }

  private static func firstDownload(of address: FilePath, cancellation: Cancellation) throws(Failure) -> Download {
    let deadline = Duration.now + firstPatience
    while true {
      do {
        return try Download.start(address, at: 0, cancellation: cancellation)
      } catch {
        try cancellation.check()
        guard error.mayPass, .now < deadline else { throw Failure(address, error.description) }
        try cancellation.sleep(until: .now + retryDelay)
      }
    }
  }

  /// Tries again, from where it broke off, until the server has sent nothing new for `Download.patience`.
  private func fetch(_ offsets: Range<Int64>, cancellation: Cancellation) throws(Failure) -> [UInt8] {
    var block: [UInt8] = []
    var download = takeIdleDownload(before: offsets.lowerBound)
    // A server may have closed or forgotten a download that lay idle, which says nothing about the server.
    var isReused = download != nil
    var farthest: Int64 = 0
    var deadline = Duration.now + Download.patience
    while block.count < offsets.count {
      let next = offsets.lowerBound + Int64(block.count)
      do throws(Download.Trouble) {
        if download == nil { download = try startDownload(at: next, cancellation: cancellation) }
        guard let download else { continue }
        let isSkipping = download.offset < next
        let wanted = min(Self.blockSize, (isSkipping ? next : offsets.upperBound) - download.offset)
        let bytes = try download.read(atMost: Int(wanted), cancellation: cancellation)
        if !isSkipping { block += bytes }
        if download.offset > farthest {
          farthest = download.offset
          deadline = .now + Download.patience
        }
      } catch {
        try cancellation.check()
        download = nil
        guard error != .changed, isReused || .now < deadline else {
          throw Failure(address, "cannot read: \(error.description)")
        }
        if !isReused { try cancellation.sleep(until: .now + Self.retryDelay) }
        isReused = false
      }
    }
    keep(block, at: offsets.lowerBound, from: download)
    return block
  }

  private func startDownload(at offset: Int64, cancellation: Cancellation) throws(Download.Trouble) -> Download {
    let download = try Download.start(address, at: servesRanges ? offset : 0, cancellation: cancellation)
    guard download.size == size else { throw .changed }
    return download
  }

  /// The one that is nearest to `offset`, unless a new request would get there sooner.
  private func takeIdleDownload(before offset: Int64) -> Download? {
    let distances = 0...(servesRanges ? 4 * Self.blockSize : .max)
    return state.withLock { state in
      let near = state.idle.indices.filter { distances.contains(offset - state.idle[$0].offset) }
      return near.max { state.idle[$0].offset < state.idle[$1].offset }.map { state.idle.remove(at: $0) }
    }
  }

  private func keep(_ block: [UInt8], at offset: Int64, from download: Download?) {
    // The surplus download is returned, so that it closes outside the lock.
    _ = state.withLock { state -> Download? in
      if state.blocks.updateValue(block, forKey: offset) == nil { state.order.append(offset) }
      if state.order.count > Self.mostBlocks { state.blocks[state.order.removeFirst()] = nil }
      if let download { state.idle.append(download) }
      return state.idle.count > Self.mostIdleDownloads ? state.idle.removeFirst() : nil
    }
  }
}
