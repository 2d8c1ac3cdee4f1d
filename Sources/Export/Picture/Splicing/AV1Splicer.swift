import Media

/// Splices AV1. A keyframe may start a new sequence, so each brings the sequence header that it was coded with.
final class AV1Splicer: Splicer {
  /// The source's sequence header that is in force.
  private var sequenceHeader: [UInt8] = []

  override func entry(at keyframe: Packet) -> CutPlan.Entry {
    // Containers also flag the packet that brings a hidden keyframe, or shows it later.
    AV1Unit.units(in: Array(keyframe.bytes)).first(where: \.isFrame)?.isShownKeyframe == true ? .closed : .unsafe
  }

  override func adapt(copied item: VideoReader.Item, isFirstOf run: CutPlan.CopiedGOPs?) {
    _ = item.packet.takeNewConfiguration()
    if run != nil { sequenceHeader = Self.sequenceHeader(inConfiguration: item.configuration) }
    if item.packet.isKeyframe { sequenceHeader = ensure(sequenceHeader, in: item.packet) }
  }

  override func adapt(encoded packet: Packet, configuration: [UInt8]) {
    // A muxer would put the edge's header in place of the source's.
    _ = packet.takeNewConfiguration()
    if packet.isKeyframe { _ = ensure(Self.sequenceHeader(inConfiguration: configuration), in: packet) }
  }

  /// Gives a keyframe this header, unless it has one. Returns the one that it has now.
  private func ensure(_ header: [UInt8], in packet: Packet) -> [UInt8] {
    var bytes = Array(packet.bytes)
    let units = AV1Unit.units(in: bytes)
    if let own = units.first(where: { $0.kind == .sequenceHeader }) { return Array(own.bytes) }
    let offset = units.first.flatMap { $0.kind == .temporalDelimiter ? $0.bytes.endIndex : nil } ?? 0
    bytes.insert(contentsOf: header, at: offset)
    packet.replaceBytes(with: bytes)
    return header
  }

  private static func sequenceHeader(inConfiguration bytes: [UInt8]) -> [UInt8] {
    // An av1C record begins with a marker bit, which no unit has, and lists its units after four bytes.
    let isRecord = (bytes.first ?? 0) & 0x80 != 0
    let units = AV1Unit.units(in: Array(bytes.dropFirst(isRecord ? 4 : 0)))
    return units.first { $0.kind == .sequenceHeader }.map { Array($0.bytes) } ?? []
  }
}

/// One open bitstream unit (OBU) of AV1.
struct AV1Unit {
  enum Kind: UInt8 {
    case sequenceHeader = 1
    case temporalDelimiter = 2
    case frameHeader = 3
    case frame = 6
  }

  /// Nil for the kinds that splicing leaves alone.
  let kind: Kind?
  let bytes: ArraySlice<UInt8>
  private let payload: ArraySlice<UInt8>

  var isFrame: Bool { kind == .frame || kind == .frameHeader }

  /// By its first bits: show_existing_frame is 0, frame_type is 0, and show_frame is 1.
  var isShownKeyframe: Bool { payload.first.map { $0 >> 4 == 1 } ?? false }

  /// Neither show_existing_frame nor show_frame is set.
  var isInvisibleFrame: Bool { isFrame && payload.first.map { $0 & 0b1001_0000 == 0 } ?? false }

  var showsExistingFrame: Bool { isFrame && payload.first.map { $0 & 0x80 != 0 } ?? false }

  /// A length that overruns the data ends the list.
  static func units(in bytes: [UInt8]) -> [AV1Unit] {
    var units: [AV1Unit] = []
    var rest = bytes[...]
    while let header = rest.first {
      let start = rest.startIndex
      let hasExtension = header & 4 != 0
      let hasLength = header & 2 != 0
      rest = rest.dropFirst(hasExtension ? 2 : 1)
      guard let length = hasLength ? takeLength(from: &rest) : rest.count, length <= rest.count else { break }
      let payload = rest.prefix(length)
      units.append(
        AV1Unit(kind: Kind(rawValue: header >> 3 & 15), bytes: bytes[start..<payload.endIndex], payload: payload))
      rest = rest.dropFirst(length)
    }
    return units
  }

  /// Seven bits a byte, the lowest first.
  private static func takeLength(from bytes: inout ArraySlice<UInt8>) -> Int? {
    var length = 0
    for shift in stride(from: 0, to: 56, by: 7) {
      guard let byte = bytes.popFirst() else { return nil }
      length |= Int(byte & 127) << shift
      if byte < 128 { return length }
    }
    return nil
  }
}
