internal import CFFmpeg
import Support

/// A file on a web server, fetched block by block as it is read. Any thread may read.
final class RemoteFile: Sendable {
  private struct State {
    var blocks: [Int64: [UInt8]] = [:]
    /// Oldest first.
    var order: [Int64] = []
    var idle: [Connection] = []
  }

  private static let blockSize: Int64 = 64 << 10
  /// Enough to keep the header of a long film, which every reader parses again.
  private static let mostBlocks: Int = 256
  private static let mostConnections: Int = 4

  let size: Int64
  /// Without range requests, reaching a place means fetching everything before it.
  let servesRanges: Bool
  private let address: FilePath
  private let cancellation: Cancellation
  private let state: Monitor<State>

  init(_ address: FilePath, cancellation: Cancellation) throws {
    let first = try Connection(address, cancellation: cancellation)
    (self.address, self.cancellation, size, servesRanges) = (address, cancellation, first.size, first.servesRanges)
    guard size > 0 else {
      throw Failure(
        address, size == 0 ? "the file is empty" : "the server states no length; live streams cannot be opened")
    }
    state = Monitor(State(idle: [first]))
  }

  /// The number of bytes read, or a negated `errno`.
  func read(into buffer: UnsafeMutableRawPointer, count: Int, at offset: Int64) -> Int {
    guard (0..<size).contains(offset) else { return 0 }
    let start = offset - offset % Self.blockSize
    // A server may have closed a connection that lay idle, so a failure gets one more try on a new one.
    guard
      let block = state.withLock({ $0.blocks[start] }) ?? fetch(start, reusing: true) ?? fetch(start, reusing: false)
    else {
      return -Int(ENOLINK)
    }
    let part = block.dropFirst(Int(offset - start)).prefix(count)
    part.withUnsafeBytes { UnsafeMutableRawBufferPointer(start: buffer, count: count).copyMemory(from: $0) }
    return part.count
  }

  private func fetch(_ start: Int64, reusing: Bool) -> [UInt8]? {
    let reused: Connection? = state.withLock { state in
      let near = state.idle.indices.filter {
        (0...(servesRanges ? 4 * Self.blockSize : .max)).contains(start - state.idle[$0].offset)
      }
      return reusing
        ? near.max { state.idle[$0].offset < state.idle[$1].offset }.map { state.idle.remove(at: $0) } : nil
    }
    guard
      let connection = reused
        ?? (reusing ? nil : try? Connection(address, at: servesRanges ? start : 0, cancellation: cancellation)),
      connection.size == size
    else { return nil }
    while connection.offset <= start {
      let place = connection.offset
      guard let block = connection.read(count: Int(min(Self.blockSize, size - place))) else { return nil }
      guard place == start else { continue }
      // The surplus connection closes outside the lock.
      _ = state.withLock { state -> Connection? in
        if state.blocks.updateValue(block, forKey: start) == nil { state.order.append(start) }
        if state.order.count > Self.mostBlocks { state.blocks[state.order.removeFirst()] = nil }
        state.idle.append(connection)
        return state.idle.count > Self.mostConnections ? state.idle.removeFirst() : nil
      }
      return block
    }
    return nil
  }
}

/// One HTTP response, read from front to back by one thread at a time.
private final class Connection {
  /// How long a server may stay silent, in seconds.
  private static let patience: Int = 8

  private var context: UnsafeMutablePointer<AVIOContext>?
  private let cancellation: Cancellation
  private(set) var offset: Int64

  init(_ address: FilePath, at offset: Int64 = 0, cancellation: Cancellation) throws {
    _ = silenceFFmpeg
    (self.offset, self.cancellation) = (offset, cancellation)
    var interrupt = AVIOInterruptCB(
      callback: { opaque in
        opaque.map { Unmanaged<Cancellation>.fromOpaque($0).takeUnretainedValue() }?.isCancelled == true ? 1 : 0
      },
      opaque: Unmanaged.passUnretained(cancellation).toOpaque())
    // The list also keeps a redirect from leading to a local file.
    let options = [
      "protocol_whitelist": "http,https,tcp,tls,httpproxy", "timeout": "\(Self.patience)000000", "offset": "\(offset)",
      "tls_verify": "1", "icy": "0", "user_agent": "trimline",
    ]
    let scheme = address.bytes.prefix { $0 != UInt8(ascii: ":") }
    let url = FilePath(bytes: scheme.map { $0 | 0x20 } + address.bytes.dropFirst(scheme.count))
    let status = withOptions(options) { options in
      url.withCString { avio_open2(&context, $0, AVIO_FLAG_READ, &interrupt, &options) }
    }
    try cancellation.check()
    guard status < 0 else { return }
    let cause =
      switch status {
      case -ETIMEDOUT: "no answer within \(Self.patience) seconds"
      case -EIO: "the host is unknown, its certificate is not trusted, or the connection failed"
      default: errorText(status)
      }
    throw Failure(address, cause)
  }

  deinit { avio_closep(&context) }

  var size: Int64 { avio_size(context) }
  var servesRanges: Bool { (context?.pointee.seekable ?? 0) != 0 }

  func read(count: Int) -> [UInt8]? {
    var block = [UInt8](repeating: 0, count: count)
    offset += Int64(count)
    return avio_read(context, &block, Int32(count)) == count ? block : nil
  }
}
