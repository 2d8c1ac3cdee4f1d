internal import CFFmpeg
import Support
import TimelineModel

/// FFmpeg's log speaks of its internals, so it is silenced; failures reach the user as `Failure`.
let silenceFFmpeg: Void = av_log_set_level(AV_LOG_QUIET)

/// FFmpeg's words for one of its error codes.
func errorText(_ code: Int32) -> String {
  var buffer = [CChar](repeating: 0, count: 128)
  av_strerror(code, &buffer, buffer.count)
  let text = buffer.withUnsafeBufferPointer { String(optional: $0.baseAddress) } ?? "unknown error"
  return text.prefix(1).lowercased() + text.dropFirst()
}

/// Unwraps the result of an allocation of a few bytes, which fails only when nothing else can work either.
func allocated<Pointer>(_ pointer: Pointer?) -> Pointer {
  guard let pointer else { fatalError("out of memory") }
  return pointer
}

/// Frees an object with one of FFmpeg's calls that also clear the caller's pointer.
func release<Object>(
  _ object: UnsafeMutablePointer<Object>, with free: (UnsafeMutablePointer<UnsafeMutablePointer<Object>?>?) -> Void
) {
  var pointer = Optional(object)
  free(&pointer)
}

extension String {
  init?(optional text: UnsafePointer<CChar>?) {
    guard let text else { return nil }
    self.init(cString: text)
  }
}

/// The length of one step of a track's timestamps.
package struct TimeBase: Equatable, Sendable {
  let rational: AVRational

  init(_ rational: AVRational) {
    self.rational = rational.num > 0 && rational.den > 0 ? rational : AVRational(num: 1, den: 90_000)
  }

  package init(perSecond: Int) { self.init(AVRational(num: 1, den: Int32(clamping: perSecond))) }

  package func time(_ timestamp: Int64) -> Time { Time(ticks: av_rescale_q(timestamp, rational, Self.tick)) }
  package func timestamp(_ time: Time) -> Int64 { av_rescale_q(time.ticks, Self.tick, rational) }

  package static func == (left: TimeBase, right: TimeBase) -> Bool { av_cmp_q(left.rational, right.rational) == 0 }

  private static var tick: AVRational { AVRational(num: 1, den: Int32(Time.ticksPerSecond)) }
}

extension AVRational {
  /// Nil for the zeros that stand for "unknown".
  var positiveValue: Double? { num > 0 && den > 0 ? av_q2d(self) : nil }
}
