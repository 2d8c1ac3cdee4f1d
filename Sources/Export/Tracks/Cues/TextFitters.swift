import Media
import TimelineModel

/// For cues that stand alone, may overlap, and have their times only in the container.
struct PlainFitter: CueFitter {
  func add(_ piece: CuePiece, packets: [Packet]) -> [TimedPacket] {
    packets.map { TimedPacket($0, during: piece.span) }
  }
}

/// An ASS line begins with its ReadOrder number, and players skip a line whose number they have seen. So the numbers of
/// each uncut span are raised above all before, which keeps their order.
struct ASSFitter: CueFitter {
  private var spanNumber: Int = 0
  private var raise: Int = 0
  private var highest: Int = -1

  mutating func add(_ piece: CuePiece, packets: [Packet]) -> [TimedPacket] {
    if piece.spanNumber != spanNumber { raise = highest + 1 }
    spanNumber = piece.spanNumber
    for packet in packets {
      let digits = packet.bytes.prefix { $0 != UInt8(ascii: ",") }
      guard let original = Int32(String(decoding: digits, as: UTF8.self)) else { continue }
      let number = (Int(original) + raise) % Int(Int32.max)
      highest = max(highest, number)
      packet.replaceBytes(with: Array("\(number)".utf8) + packet.bytes.dropFirst(digits.count))
    }
    return PlainFitter().add(piece, packets: packets)
  }
}

/// Timed text shows one sample at a time. Cues that overlap are merged into a new sample wherever one comes or goes.
struct TimedTextFitter: CueFitter {
  /// More than any screen can show. The oldest make room.
  private static let mostShown: Int = 64

  private var shown: [(sample: [UInt8], end: Time)] = []
  /// Samples have been made up to here.
  private var reached: Time = .zero

  var heldUntil: Time? { shown.isEmpty ? nil : reached }

  mutating func add(_ piece: CuePiece, packets: [Packet]) -> [TimedPacket] {
    if shown.isEmpty { reached = max(reached, piece.span.lowerBound) }
    shown = (shown + packets.map { (Array($0.bytes), piece.span.upperBound) }).suffix(Self.mostShown)
    return []
  }

  mutating func release(before limit: Time?) -> [TimedPacket] {
    // The track counts milliseconds, so nothing shorter can be a sample.
    shown.removeAll { $0.end < reached + .tolerance }
    guard let firstEnd = shown.map(\.end).min() else { return [] }
    let end = min(firstEnd, limit ?? firstEnd)
    guard end >= reached + .tolerance else { return [] }
    defer { reached = end }
    return [TimedPacket(Packet(bytes: TimedText.merging(shown.map(\.sample))), during: reached..<end)]
  }
}
