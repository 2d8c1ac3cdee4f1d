internal import CPulse
import Support

/// Keeps a tape of the default input of the PulseAudio or PipeWire server, on a thread of its own, until closed.
final class Microphone: Sendable {
  private struct State {
    var tape: AudioTape = AudioTape()
    var isOpen: Bool = false
    var failure: String?
    /// Where the tape is to stop.
    var closing: Int?
    var hasEnded: Bool = false
  }

  private static let blockLength: Int = AudioTape.sampleRate / 100
  /// A take's last picture stays up for a moment after the take has been stopped.
  private static let overhang: Duration = .milliseconds(50)

  private let state: Monitor<State> = Monitor(State())

  init(server: String?) {
    WorkerPool.run("microphone") { [state] in
      let code = Self.record(from: server, into: state)
      let failure = code.map { String(cString: pa_strerror($0)).lowercased() }
      state.update {
        $0.failure = failure
        $0.hasEnded = true
      }
    }
  }

  deinit { close() }

  /// Why there is no input, or no longer one.
  var failure: String? { state.withLock { $0.failure } }

  /// Waits until the server has accepted or refused.
  func waitForAnswer(until deadline: Duration) {
    _ = state.wait(until: deadline) { $0.isOpen || $0.hasEnded ? true : nil }
  }

  /// Whether the tape has reached `sample`, or never will.
  func hasPassed(_ sample: Int, waitingUntil deadline: Duration) -> Bool {
    state.wait(until: deadline) { $0.tape.end >= sample || $0.hasEnded ? true : nil } ?? false
  }

  func read(_ samples: Range<Int>) -> [Float] { state.withLock { $0.tape.read(samples) } }

  /// What has been heard until now can still be read.
  func close() { state.withLock { $0.closing = $0.closing ?? AudioTape.sampleNumber(of: .now + Self.overhang) } }

  /// Returns the code of a failure.
  private static func record(from server: String?, into state: Monitor<State>) -> Int32? {
    var block = [Float](repeating: 0, count: blockLength * AudioTape.channels)
    let bytes = block.count * MemoryLayout<Float>.size
    var format = pa_sample_spec(
      format: PA_SAMPLE_FLOAT32LE, rate: UInt32(AudioTape.sampleRate), channels: UInt8(AudioTape.channels))
    var buffering = pa_buffer_attr(maxlength: .max, tlength: .max, prebuf: .max, minreq: .max, fragsize: UInt32(bytes))
    var code: Int32 = 0
    guard let stream = pa_simple_new(server, "trimline", PA_STREAM_RECORD, nil, "Take", &format, nil, &buffering, &code)
    else { return code }
    defer { pa_simple_free(stream) }
    state.update { $0.isOpen = true }
    while state.withLock({ $0.tape.end < $0.closing ?? .max }) {
      guard pa_simple_read(stream, &block, bytes, &code) >= 0 else { return code }
      // The age of the next sample to be read, in microseconds.
      let latency = pa_simple_get_latency(stream, nil)
      let end = AudioTape.sampleNumber(of: .now - .microseconds(latency < 60_000_000 ? latency : 0))
      state.update { $0.tape.append(block, at: end - blockLength) }
    }
    return nil
  }
}
