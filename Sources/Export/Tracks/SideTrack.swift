import EditModel
import Media
import TimelineModel

/// A packet with its place in the cut. The first picture is at zero, so pre-roll is negative.
struct TimedPacket {
  let packet: Packet
  var time: Time
  var duration: Time
}

/// How much a track adds to a file.
struct Weight {
  var bytes: Double = 0
  var packets: Double = 0

  static func + (left: Weight, right: Weight) -> Weight {
    Weight(bytes: left.bytes + right.bytes, packets: left.packets + right.packets)
  }
}

/// Any track of a cut other than its picture. Owned by one thread.
protocol SideTrack: AnyObject {
  var format: StreamFormat { get }
  /// The next packet, in order of time; nil at the end.
  func next() throws -> TimedPacket?
  /// A quick guess for a composition of this length. It may use up packets, so the track is not written afterwards.
  func weight(over length: Time) throws -> Weight
}

/// Cover art, which is one packet, or an attachment, which is all header.
final class FixedTrack: SideTrack {
  let format: StreamFormat
  private var content: [UInt8]?

  init(_ format: StreamFormat, content: [UInt8]? = nil) { (self.format, self.content) = (format, content) }

  func next() -> TimedPacket? {
    defer { content = nil }
    return content.map { TimedPacket(packet: Packet(bytes: $0), time: .zero, duration: .zero) }
  }

  func weight(over length: Time) -> Weight { Weight(bytes: Double(content?.count ?? 0)) }
}
