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
  let payload: ArraySlice<UInt8>

  var isFrame: Bool { kind == .frame || kind == .frameHeader }

  /// By its first bits: show_existing_frame is 0, frame_type is 0, and show_frame is 1.
  var isShownKeyframe: Bool { payload.first.map { $0 >> 4 == 1 } ?? false }

  /// Neither show_existing_frame nor show_frame is set.
  var isInvisibleFrame: Bool { isFrame && payload.first.map { $0 & 0b1001_0000 == 0 } ?? false }

  var showsExistingFrame: Bool { isFrame && payload.first.map { $0 & 0x80 != 0 } ?? false }

  /// The sequence header in a track's configuration.
  static func sequenceHeader(inConfiguration bytes: [UInt8]) -> AV1Unit? {
    // An av1C record begins with a marker bit, which no unit has, and lists its units after four bytes.
    let isRecord = (bytes.first ?? 0) & 0x80 != 0
    return units(in: Array(bytes.dropFirst(isRecord ? 4 : 0))).first { $0.kind == .sequenceHeader }
  }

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
