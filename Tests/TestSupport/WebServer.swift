import Foundation
import Synchronization

/// Serves one file on the loopback address. `/missing` is not found, `/silent` never answers, and
/// `/redirect?ADDRESS` leads to that address.
public final class WebServer: Sendable {
  public enum Mood: Sendable {
    case good
    /// Breaks off every response, and answers new requests with 503.
    case busy
    /// Keeps every response open, and sends no more of it.
    case stalled
    /// Breaks off each response after 48 KiB.
    case flaky
  }

  private struct State {
    var mood = Mood.good
    var bytesSent = 0
    var troubles = 0
  }

  private static let pieceSize = 16_384

  public let address: String
  private let listener: Int32
  private let state = Mutex(State())

  public init(file: String, servesRanges: Bool = true) throws {
    let listener = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
    var name = sockaddr_in()
    var length = socklen_t(MemoryLayout<sockaddr_in>.size)
    name.sin_family = sa_family_t(AF_INET)
    name.sin_addr.s_addr = inet_addr("127.0.0.1")
    try withUnsafeMutableBytes(of: &name) {
      let pointer = $0.bindMemory(to: sockaddr.self).baseAddress
      guard bind(listener, pointer, length) == 0, listen(listener, 64) == 0,
        getsockname(listener, pointer, &length) == 0
      else {
        throw TestFailure("cannot listen")
      }
    }
    self.listener = listener
    address = "http://127.0.0.1:\(name.sin_port.bigEndian)"
    let data = try Data(contentsOf: URL(filePath: file))
    Thread.detachNewThread { [weak self] in
      while case let client = accept(listener, nil, nil), client >= 0, let self {
        Thread.detachNewThread { self.answer(client, with: data, servesRanges: servesRanges) }
      }
    }
  }

  deinit { shutdown(listener, Int32(SHUT_RDWR)) }

  public var mood: Mood {
    get { state.withLock { $0.mood } }
    set { state.withLock { $0.mood = newValue } }
  }

  public var bytesSent: Int { state.withLock { $0.bytesSent } }

  /// How many responses a bad mood has spoiled.
  public var troubles: Int { state.withLock { $0.troubles } }

  private func answer(_ client: Int32, with data: Data, servesRanges: Bool) {
    defer { close(client) }
    var buffer = [UInt8](repeating: 0, count: 4096)
    var small = Int32(Self.pieceSize)
    setsockopt(client, SOL_SOCKET, SO_SNDBUF, &small, 4)
    let length = recv(client, &buffer, buffer.count, 0)
    let request = String(decoding: buffer.prefix(max(0, length)), as: UTF8.self)
    func waitForHangUp() { _ = recv(client, &buffer, 1, 0) }
    // A proxy connects even for a client that then leaves without a request.
    if request.isEmpty { return }
    if request.contains("/silent") { return waitForHangUp() }

    let start = servesRanges ? request.firstMatch(of: /bytes=(\d+)/).flatMap { Int($0.1) } ?? 0 : 0
    var status =
      servesRanges ? "206 Partial Content\r\nContent-Range: bytes \(start)-\(data.count - 1)/\(data.count)" : "200 OK"
    if request.contains("/missing") { status = "404 Not Found" }
    if let target = request.firstMatch(of: /^GET \/redirect\?(\S+)/)?.1 { status = "302 Found\r\nLocation: \(target)" }
    if mood == .busy { status = "503 Service Unavailable" }
    let response = Data("HTTP/1.1 \(status)\r\nContent-Length: \(data.count - start)\r\n\r\n".utf8) + data[start...]
    for offset in stride(from: 0, to: response.count, by: Self.pieceSize) {
      let count = response.dropFirst(offset).prefix(Self.pieceSize).withUnsafeBytes {
        send(client, $0.baseAddress, $0.count, Int32(MSG_NOSIGNAL))
      }
      guard count > 0 else { return }
      state.withLock { $0.bytesSent += count }
      let mood = mood
      guard mood != .good, mood != .flaky || offset >= 2 * Self.pieceSize else { continue }
      state.withLock { $0.troubles += 1 }
      if mood == .stalled { waitForHangUp() }
      return
    }
  }
}
