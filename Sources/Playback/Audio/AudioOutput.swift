internal import CPulse
import Support
import TimelineModel

/// A stream to the PulseAudio or PipeWire server. Its calls block, so it belongs to the sound thread.
final class AudioOutput {
  static let sampleRate: Int = 48_000
  static let channels: Int = 2

  static func frames(in length: Time) -> Int { Int((length.seconds * Double(sampleRate)).rounded()) }
  static func length(ofFrames count: Int) -> Time { Time(seconds: Double(count) / Double(sampleRate)) }

  private let stream: OpaquePointer

  /// The usual buffer is short enough for the volume to follow the hand, and long enough to ride out a busy processor.
  init(bufferSeconds: Double = 0.09) throws {
    var format = pa_sample_spec(
      format: PA_SAMPLE_FLOAT32LE, rate: UInt32(Self.sampleRate), channels: UInt8(Self.channels))
    let length = UInt32(bufferSeconds * Double(Self.sampleRate)) * UInt32(Self.channels * 4)
    var buffering = pa_buffer_attr(maxlength: .max, tlength: length, prebuf: .max, minreq: .max, fragsize: .max)
    var code: Int32 = 0
    guard let stream = pa_simple_new(nil, "trimline", PA_STREAM_PLAYBACK, nil, "Video", &format, nil, &buffering, &code)
    else {
      throw Self.failure(code)
    }
    self.stream = stream
  }

  deinit { pa_simple_free(stream) }

  /// Waits until the server has room.
  func write(_ samples: [Float]) throws {
    var code: Int32 = 0
    guard samples.isEmpty || pa_simple_write(stream, samples, samples.count * 4, &code) >= 0 else {
      throw Self.failure(code)
    }
  }

  /// How long until the next sample written is heard.
  var latency: Duration? {
    let microseconds = pa_simple_get_latency(stream, nil)
    return microseconds < 5_000_000 ? .microseconds(microseconds) : nil
  }

  private static func failure(_ code: Int32) -> Failure {
    Failure("no sound server: \(String(cString: pa_strerror(code)).lowercased())")
  }
}
