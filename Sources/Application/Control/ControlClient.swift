import Formats
import Glibc
import Support
import TimelineModel

/// One connection to the control socket, with bounded buffers both ways.
final class ControlClient {
  static let longestLine: Int = 65_536
  /// With this much unsent, the client's requests wait until it reads its answers.
  private static let pauseBytes: Int = 256 << 10
  /// With this much, it is an observer that never reads, and is dropped.
  private static let dropBytes: Int = 4 << 20
  /// Requests answered in one turn of the loop, so that a flood cannot hold up the picture.
  private static let linesPerRead: Int = 32

  let descriptor: Int32
  /// The interval between time events, once it has asked for events.
  var observing: Duration?
  private var input: ArraySlice<UInt8> = []
  private var output: ArraySlice<UInt8> = []
  private var isSkippingLine: Bool = false
  private var hasSentAll: Bool = false
  private var isBroken: Bool = false
  private var lastHeard: (time: Time, at: Duration)?
  private var hasUnheardTime: Bool = false

  init(descriptor: Int32) {
    self.descriptor = descriptor
    _ = fcntl(descriptor, F_SETFL, O_NONBLOCK)
    _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
  }

  deinit { close(descriptor) }

  /// A client that has closed only its sending side still gets its answers and events.
  var isFinished: Bool { input.isEmpty && (isBroken || (hasSentAll && output.isEmpty && observing == nil)) }

  var interest: pollfd {
    let wantsInput = !hasSentAll && output.count < Self.pauseBytes
    return pollfd(fd: descriptor, events: Int16((wantsInput ? POLLIN : 0) | (output.isEmpty ? 0 : POLLOUT)), revents: 0)
  }

  var deadline: Duration? {
    if hasLine, output.count < Self.pauseBytes { return .zero }
    return hasUnheardTime ? lastHeard.flatMap { last in observing.map { last.at + $0 } } : nil
  }

  /// Complete lines; nil stands for one that was too long.
  func takeLines(events: Int16) -> [ArraySlice<UInt8>?] {
    if events != 0, !hasLine { receive() }
    if Int32(events) & (POLLHUP | POLLERR) != 0, hasSentAll { isBroken = true }
    var lines: [ArraySlice<UInt8>?] = []
    while lines.count < Self.linesPerRead, output.count < Self.pauseBytes, let end = input.firstIndex(of: 10) {
      let line = input[..<end]
      input = input[(end + 1)...]
      if !isSkippingLine, line.contains(where: { $0 > 32 }) { lines.append(line.count > Self.longestLine ? nil : line) }
      isSkippingLine = false
    }
    if input.count > Self.longestLine, !hasLine {
      if !isSkippingLine { lines.append(nil) }
      input = []
      isSkippingLine = true
    }
    return lines
  }

  func send(_ value: JSONObject) {
    if !isBroken { output += encodeJSON(value) + [10] }
    if output.count > Self.dropBytes {
      input = []
      output = []
      isBroken = true
    }
  }

  func flush() {
    guard !output.isEmpty else { return }
    let count = output.withUnsafeBytes { Glibc.send(descriptor, $0.baseAddress, $0.count, Int32(MSG_NOSIGNAL)) }
    if count < 0, errno != EAGAIN, errno != EINTR {
      output = []
      isBroken = true
    }
    if count > 0 { output = ArraySlice(Array(output.dropFirst(count))) }
  }

  /// Whether this observer should be told the time now. If so, it counts as told.
  func isDueToHear(time: Time?) -> Bool {
    guard let observing else { return false }
    hasUnheardTime = time != nil && time != lastHeard?.time
    guard hasUnheardTime, let time, lastHeard.map({ .now >= $0.at + observing }) ?? true else { return false }
    lastHeard = (time, .now)
    hasUnheardTime = false
    return true
  }

  private var hasLine: Bool { input.contains(10) }

  private func receive() {
    guard !hasSentAll else { return }
    var buffer = [UInt8](repeating: 0, count: 16 << 10)
    let count = recv(descriptor, &buffer, buffer.count, 0)
    if count > 0 {
      input = ArraySlice(Array(input) + buffer[..<count])
      return
    }
    guard count == 0 || (errno != EAGAIN && errno != EINTR) else { return }
    hasSentAll = true
    // The last line need not end in a newline.
    if !input.isEmpty { input.append(10) }
  }
}
