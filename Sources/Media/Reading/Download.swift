internal import CFFmpeg
import Support
import Synchronization

/// One HTTP response, read from front to back by one thread at a time.
final class Download: Sendable {
  enum Trouble: Error, Equatable {
    case cancelled
    case brokenOff
    /// The file is no longer the one that was opened.
    case changed
    case unknownHost
    case untrusted
    /// FFmpeg would not hold the certificate against the address.
    case nameUnchecked
    /// One of FFmpeg's error codes.
    case status(Int32)

    /// Tells apart what FFmpeg reports as one input/output error, by the words of its resolver, GnuTLS and OpenSSL.
    init(status: Int32, log: String) {
      let log = log.lowercased()
      func mentions(_ words: String) -> Bool { log.firstRange(of: words) != nil }
      self =
        mentions("failed to resolve hostname") ? .unknownHost : mentions("certificate") ? .untrusted : .status(status)
    }

    /// Whether a server that is restarting or overloaded does this.
    var mayPass: Bool {
      guard case .status(let code) = self else { return false }
      return [-ECONNREFUSED, -ECONNRESET, -EPIPE, ff_error_end, ff_error_http_server].contains(code)
    }

    var description: String {
      switch self {
      case .cancelled: "cancelled"
      case .brokenOff: "the server broke off"
      case .changed: "the file has changed on the server"
      case .unknownHost: "the host is unknown"
      case .untrusted:
        "the server's certificate is not trusted: "
          + (Certificates.fault ?? "it has expired, is for another name, or is not signed by a known authority")
      case .nameUnchecked: "this FFmpeg cannot check a certificate against a numeric address; use the host's name"
      case .status(-ETIMEDOUT): "no answer within \(Download.patience.components.seconds) seconds"
      case .status(-EIO): "the connection failed"
      case .status(let code): errorText(code)
      }
    }
  }

  /// Tells FFmpeg, which asks ten times a second while it waits, whether the job that is reading has been cancelled.
  private final class Watch: Sendable {
    let cancellation: Mutex<Cancellation>

    init(_ cancellation: Cancellation) { self.cancellation = Mutex(cancellation) }
  }

  private struct Response {
    var context: UnsafeMutablePointer<AVIOContext>?
    var offset: Int64
  }

  /// How long a server may stay silent or absent.
  static let patience: Duration = .seconds(8)

  /// Of the whole file. Negative if the server does not state it.
  let size: Int64
  let servesRanges: Bool
  private let watch: Watch
  private let response: Mutex<Response>

  /// Connects on a thread of its own, because nothing interrupts the look-up of a host's name.
  static func start(_ address: FilePath, at offset: Int64, cancellation: Cancellation) throws(Trouble) -> Download {
    let job = WorkerPool.start("connect") { _ in
      Result { () throws(Trouble) in try Download(address, at: offset, cancellation: cancellation) }
    }
    while !cancellation.isCancelled {
      if let result = job.wait(until: .now + .milliseconds(50)) { return try result.get() }
    }
    throw .cancelled
  }

  private init(_ address: FilePath, at offset: Int64, cancellation: Cancellation) throws(Trouble) {
    _ = silenceFFmpeg
    let watch = Watch(cancellation)
    var interrupt = AVIOInterruptCB(
      callback: { opaque in
        let watch = opaque.map { Unmanaged<Watch>.fromOpaque($0).takeUnretainedValue() }
        return watch?.cancellation.withLock { $0.isCancelled } == true ? 1 : 0
      },
      opaque: Unmanaged.passUnretained(watch).toOpaque())
    // The list of protocols also keeps a redirect from leading to a local file.
    var options = [
      "protocol_whitelist": "http,https,tcp,tls,httpproxy",
      "timeout": "\(Self.patience.components.seconds * 1_000_000)",
      "offset": "\(offset)", "tls_verify": "1", "icy": "0", "user_agent": "trimline",
    ]
    options["ca_file"] = Certificates.authorities?.text
    // FFmpeg knows its schemes only in lower case.
    let scheme = address.bytes.prefix { $0 != UInt8(ascii: ":") }
    let url = FilePath(bytes: scheme.map { $0 | 0x20 } + address.bytes.dropFirst(scheme.count))
    guard Certificates.checksName(in: url) else { throw .nameUnchecked }
    var context: UnsafeMutablePointer<AVIOContext>?
    let (status, log) = ErrorLog.recording {
      withOptions(options) { options in
        url.withCString { avio_open2(&context, $0, AVIO_FLAG_READ, &interrupt, &options) }
      }
    }
    guard status >= 0 else { throw Trouble(status: status, log: log) }
    guard Certificates.checksName(in: Self.finalAddress(of: context) ?? url) else {
      avio_closep(&context)
      throw .nameUnchecked
    }
    self.watch = watch
    size = avio_size(context)
    servesRanges = (context?.pointee.seekable ?? 0) != 0
    // From here on only the lock's holder has the context.
    nonisolated(unsafe) let opened = context
    response = Mutex(Response(context: opened, offset: offset))
  }

  /// After any redirects.
  private static func finalAddress(of context: UnsafeMutablePointer<AVIOContext>?) -> FilePath? {
    var text: UnsafeMutablePointer<UInt8>?
    defer { av_free(text) }
    av_opt_get(context, "location", AV_OPT_SEARCH_CHILDREN, &text)
    return text.map { FilePath(cString: UnsafeRawPointer($0).assumingMemoryBound(to: CChar.self)) }
  }

  deinit { _ = response.withLock { avio_closep(&$0.context) } }

  /// Of the next byte to be read.
  var offset: Int64 { response.withLock { $0.offset } }

  /// Waits for at least one byte. After it throws, the download is of no more use.
  func read(atMost count: Int, cancellation: Cancellation) throws(Trouble) -> [UInt8] {
    watch.cancellation.withLock { $0 = cancellation }
    var bytes = [UInt8](repeating: 0, count: count)
    let status = response.withLock { response in
      let status = avio_read_partial(response.context, &bytes, Int32(count))
      response.offset += Int64(max(0, status))
      return status
    }
    guard status > 0 else { throw status == -ETIMEDOUT ? .status(status) : .brokenOff }
    bytes.removeLast(count - Int(status))
    return bytes
  }
}
