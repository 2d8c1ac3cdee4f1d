import EditModel
import Media
import TimelineModel

/// A packet with its time in the result. The first picture is at zero, so pre-roll is negative.
struct TimedPacket {
  let packet: Packet
  var time: Time
  var duration: Time
  /// It holds more of the cue that the packet before began.
  var continuesCue: Bool = false
}

/// How much a track adds to a file.
struct Weight {
  var bytes: Double = 0
  var packets: Double = 0

  static func + (left: Weight, right: Weight) -> Weight {
    Weight(bytes: left.bytes + right.bytes, packets: left.packets + right.packets)
  }
}

/// What a sound, subtitle or telemetry track of a cut is made from.
struct TrackOrigin {
  /// Of a mix, the first track's.
  let id: JoinedTrack.ID
  let label: String
  var isCopiedAudio: Bool = false
  /// How much sound the sources have for it.
  var audioLength: Time = .zero
  var hasMusic: Bool = false
}

extension TrackOrigin {
  /// For a track that has nothing but the music.
  static let music: TrackOrigin = TrackOrigin(id: JoinedTrack.ID(source: .first, number: -1), label: "the music")

  init(track: JoinedTrack, isCopiedAudio: Bool = false, audioLength: Time = .zero) {
    self.init(id: track.id, label: track.label, isCopiedAudio: isCopiedAudio, audioLength: audioLength)
  }
}

/// Any track of a cut other than its picture. Owned by one thread.
protocol SideTrack: AnyObject {
  var format: StreamFormat { get }
  /// Nil for a track that has no times, and is not read back.
  var origin: TrackOrigin? { get }
  /// The next packet is known not to start before this. Asking for it any sooner would read ahead of the other tracks.
  var idleUntil: Time? { get }
  /// What it turned out to lose while it was written, as phrases that follow "not kept: ".
  var losses: [String] { get }
  /// The next packet, in order of time; nil at the end.
  func next() throws -> TimedPacket?
  /// A quick guess for a composition of this length. It may use up packets, so the track is not written afterwards.
  func weight(over length: Time) throws -> Weight
}

extension SideTrack {
  var idleUntil: Time? { nil }
  var losses: [String] { [] }
}

/// Cover art, which is one packet, or an attachment, which is all header.
final class FixedTrack: SideTrack {
  let format: StreamFormat
  let origin: TrackOrigin? = nil
  private var content: [UInt8]?

  init(_ format: StreamFormat, content: [UInt8]? = nil) {
    self.format = format
    self.content = content
  }

  func next() -> TimedPacket? {
    defer { content = nil }
    return content.map { TimedPacket(packet: Packet(bytes: $0), time: .zero, duration: .zero) }
  }

  func weight(over length: Time) -> Weight { Weight(bytes: Double(content?.count ?? 0)) }
}
