import Media
import TimelineModel

/// A DVD subtitle says itself how long it stays, so one that is clipped or retimed must be told.
struct DVDSubtitleFitter: CueFitter {
  func add(_ piece: CuePiece, packets: [Packet]) -> [TimedPacket] {
    packets.compactMap { packet in
      guard piece.isChanged, var subtitle = DVDSubtitle(Array(packet.bytes)) else {
        return TimedPacket(packet, during: piece.span)
      }
      // MP4's tables make a cue last until the next, although it may have been hidden long before.
      if let duration = subtitle.duration, duration <= piece.elapsed { return nil }
      subtitle.keep(from: piece.elapsed, length: piece.span.length, speed: piece.speed)
      return TimedPacket(Packet(bytes: subtitle.bytes), during: piece.span)
    }
  }
}

/// Blu-ray and DVB subtitles stay until another display set replaces them. Where that one is cut away, one is made.
/// A set that is not shown loses its pictures.
struct DisplaySetFitter: CueFitter {
  private let syntax: DisplaySet.Syntax
  /// Blu-ray's players want a packet for each segment.
  private let splitsSegments: Bool
  private var clearing: (set: DisplaySet, time: Time)?
  private var version: Int = 0
  /// The last pictures that were held back. A later set that has none of its own shows these.
  private var objects: [[UInt8]] = []

  init(_ syntax: DisplaySet.Syntax, splitsSegments: Bool) {
    self.syntax = syntax
    self.splitsSegments = splitsSegments
  }

  var heldUntil: Time? { clearing?.time }

  mutating func add(_ piece: CuePiece, packets: [Packet]) -> [TimedPacket] {
    guard var set = DisplaySet(packets.flatMap(\.bytes), syntax: syntax) else { return [] }
    if piece.cue.standsAlone || !set.objects.isEmpty { objects = [] }
    let isShown = !piece.isRemoved && !piece.cue.isBlank
    if isShown {
      if !objects.isEmpty { set.objects = objects }
      objects = []
    } else {
      objects += set.objects
      set = set.emptied
    }
    // The next piece cancels this, if it comes in time.
    clearing = isShown ? (set.clearing, piece.span.upperBound) : nil
    return self.packets(of: set, at: piece.span.lowerBound)
  }

  mutating func release(before limit: Time?) -> [TimedPacket] {
    guard let (set, time) = clearing, limit.map({ time < $0 }) ?? true else { return [] }
    clearing = nil
    return packets(of: set, at: time)
  }

  private mutating func packets(of set: DisplaySet, at time: Time) -> [TimedPacket] {
    var set = set
    set.setVersion(version)
    version += 1
    return (splitsSegments ? set.segments : [Array(set.segments.joined())]).enumerated().map { number, bytes in
      TimedPacket(packet: Packet(bytes: bytes), time: time, duration: .zero, continuesCue: number > 0)
    }
  }
}
