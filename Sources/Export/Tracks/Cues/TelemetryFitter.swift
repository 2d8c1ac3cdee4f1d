import Media
import TimelineModel

/// A sample of GoPro's telemetry holds the readings of about a second. One that is cut through is emptied, but stays,
/// as MP4 would stretch the sample before it over the gap.
struct TelemetryFitter: CueFitter {
  /// Device 1, without readings.
  private static let empty: [UInt8] =
    Array("DEVC".utf8) + [0, 1, 0, 12] + Array("DVID".utf8) + [UInt8(ascii: "L"), 4, 0, 1, 0, 0, 0, 1]

  /// For each uncut span, whether it plays to the end of its source. Nothing is cut off the last sample then.
  let reachesEnd: [Bool]

  func add(_ piece: CuePiece, packets: [Packet]) -> [TimedPacket] {
    let missing = piece.cue.duration - piece.span.length * piece.speed
    let isWhole = piece.elapsed <= .tolerance && (missing <= .tolerance || reachesEnd[piece.spanNumber])
    return packets.map { TimedPacket(isWhole ? $0 : Packet(bytes: Self.empty), during: piece.span) }
  }
}
