import Foundation
import Synchronization
import TestSupport
import Testing

/// Serves one file on the loopback address. `/missing` is not found, and `/silent` never answers.
private final class WebServer: Sendable {
  let address: String
  private let listener: Int32
  private let sent = Mutex(0)

  init(file: String, servesRanges: Bool = true) throws {
    let listener = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
    var (place, length) = (sockaddr_in(), socklen_t(MemoryLayout<sockaddr_in>.size))
    (place.sin_family, place.sin_addr.s_addr) = (sa_family_t(AF_INET), inet_addr("127.0.0.1"))
    try withUnsafeMutableBytes(of: &place) {
      let pointer = $0.bindMemory(to: sockaddr.self).baseAddress
      guard bind(listener, pointer, length) == 0, listen(listener, 64) == 0,
        getsockname(listener, pointer, &length) == 0
      else {
        throw TestFailure("cannot listen")
      }
    }
    (self.listener, address) = (listener, "http://127.0.0.1:\(place.sin_port.bigEndian)")
    let data = try Data(contentsOf: URL(filePath: file))
    Thread.detachNewThread { [weak self] in
      while case let client = accept(listener, nil, nil), client >= 0, let self {
        Thread.detachNewThread { self.answer(client, with: data, servesRanges: servesRanges) }
      }
    }
  }

  deinit { shutdown(listener, Int32(SHUT_RDWR)) }

  var bytesSent: Int { sent.withLock { $0 } }

  private func answer(_ client: Int32, with data: Data, servesRanges: Bool) {
    defer { close(client) }
    var (buffer, small) = ([UInt8](repeating: 0, count: 4096), Int32(16_384))
    setsockopt(client, SOL_SOCKET, SO_SNDBUF, &small, 4)
    let length = recv(client, &buffer, buffer.count, 0)
    let request = String(decoding: buffer.prefix(max(0, length)), as: UTF8.self)
    if request.contains("/silent") {
      _ = recv(client, &buffer, 1, 0)
      return
    }
    let start = servesRanges ? request.firstMatch(of: /bytes=(\d+)/).flatMap { Int($0.1) } ?? 0 : 0
    let status =
      request.contains("/missing")
      ? "404 Not Found"
      : servesRanges ? "206 Partial Content\r\nContent-Range: bytes \(start)-\(data.count - 1)/\(data.count)" : "200 OK"
    let response = Data("HTTP/1.1 \(status)\r\nContent-Length: \(data.count - start)\r\n\r\n".utf8) + data[start...]
    for offset in stride(from: 0, to: response.count, by: 16_384) {
      let count = response.dropFirst(offset).prefix(16_384).withUnsafeBytes {
        send(client, $0.baseAddress, $0.count, Int32(MSG_NOSIGNAL))
      }
      guard count > 0 else { return }
      sent.withLock { $0 += count }
    }
  }
}

struct WebTests {
  /// About 90 MB of two minutes: a filler pads the frames out.
  static func padded(_ name: String) -> Clip {
    Clip(name, Clip.source(seconds: 120) + Clip.h264 + " -b:v 6M -maxrate 6M -bufsize 1M -x264-params filler=1 -an")
  }

  @Test(arguments: ["padded.mp4", "padded.mkv"])
  func anAddressOpensWithoutBeingDownloadedWhole(name: String) throws {
    let (server, folder) = (try WebServer(file: Self.padded(name).path()), try ScratchFolder())
    let window = try RunningWindow(["--at", "100", "-o", folder.file("out.mp4"), "\(server.address)/\(name)?key=1"])
    try window.waitForFrame(3000)
    var before = -1
    try waitUntil("the fetching stops") {
      sleep(1)
      defer { before = server.bytesSent }
      return before == server.bytesSent
    }
    #expect(server.bytesSent < 40_000_000)
    try window.command("select", "\"start\":50,\"end\":52")
    try window.command("export")
    try window.wait(until: "the export is done") { $0.export?.status == "done" }
    #expect(try frameNumbers(in: folder.file("out.mp4")) == Array(1500..<1560))
  }

  @Test func aServerWithoutRangesWorksToo() throws {
    let server = try WebServer(file: Clip.plain.path(), servesRanges: false)
    try RunningWindow(["--at", "3", server.address + "/plain.mp4"]).waitForFrame(90)
  }

  @Test(arguments: [("missing", "404 Not Found"), ("silent", "no answer within 8 seconds")])
  func aFailureIsExplained(name: String, cause: String) throws {
    let server = try WebServer(file: Clip.plain.path())
    let window = try RunningWindow(["\(server.address)/\(name)"])
    if name == "silent" { #expect(try window.state().status == "loading") }
    let message = try window.wait(until: "it fails") { $0.status == "failed" }.error ?? ""
    #expect(message.hasPrefix("\(server.address)/\(name): ") && message.hasSuffix(cause))
  }
}
