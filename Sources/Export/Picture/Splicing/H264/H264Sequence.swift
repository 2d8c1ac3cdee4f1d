import Support

/// What a sequence set of H.264 says of its pictures.
struct H264Sequence {
  /// A decoder that is set up for one can go on with an equal one.
  struct Format: Hashable {
    var macroblocks: PixelSize = PixelSize(width: 0, height: 0)
    var chroma: Int = 1
    /// Bits above eight.
    var extraLumaBits: Int = 0
    var extraChromaBits: Int = 0
  }

  /// How the display order is told.
  enum OrderCoding: Equatable {
    /// Each slice has the low bits of its picture order count.
    case stated(bits: Int)
    /// It follows a pattern that this set describes.
    case cyclic
    case likeDecoding
  }

  /// The profiles from High on, whose sets describe their samples.
  private static let describingProfiles: Set<UInt8> = [44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 244]
  private static let mostFrames: Int = 16

  private(set) var format: Format = Format()
  /// Whether each slice codes only one of the three planes.
  private(set) var hasSeparatePlanes: Bool = false
  let frameNumberBits: Int
  let orderCoding: OrderCoding
  /// How many frames a decoder keeps for reference.
  let referenceCount: Int
  let mayHaveFields: Bool
  /// How many frames may be decoded before, but shown after, another. Where it is not stated, decoders assume the most.
  let reorderDepth: Int
  private let profile: UInt8
  private let level: UInt8

  /// `bits` are those of `unit`, and have been read up to the end of the set's id.
  init(unit: [UInt8], afterID bits: NALBits) throws {
    var bits = bits
    profile = unit[1]
    level = unit[3]
    if Self.describingProfiles.contains(profile) {
      format.chroma = try bits.golomb().value & 3
      if format.chroma == 3 { hasSeparatePlanes = try bits.flag() }
      format.extraLumaBits = try bits.golomb().value & 7
      format.extraChromaBits = try bits.golomb().value & 7
      // Whether lossless blocks are allowed.
      try bits.skip(1)
      if try bits.flag() { try Self.skipScalingLists(count: format.chroma == 3 ? 12 : 8, in: &bits) }
    }
    frameNumberBits = min(16, try bits.golomb().value + 4)
    orderCoding = try Self.orderCoding(in: &bits)
    referenceCount = max(1, min(Self.mostFrames, try bits.golomb().value))
    // Whether frame numbers may have gaps.
    try bits.skip(1)
    let across = try bits.golomb().value + 1
    let down = try bits.golomb().value + 1
    mayHaveFields = try !bits.flag()
    format.macroblocks = PixelSize(width: across, height: mayHaveFields ? 2 * down : down)
    // Two flags about macroblocks. Some encoders cut the rest short.
    try bits.skip(mayHaveFields ? 2 : 1)
    reorderDepth = (try? Self.statedReorderDepth(in: &bits)) ?? Self.mostFrames
  }

  /// What it asks of a decoder, the most telling first.
  var demands: [Int] { [reorderDepth, Int(profile), Int(level)] }

  /// What an avcC record has after its lists.
  var recordTrailer: [UInt8] {
    guard Self.describingProfiles.contains(profile) else { return [] }
    return [0xFC | UInt8(format.chroma), 0xF8 | UInt8(format.extraLumaBits), 0xF8 | UInt8(format.extraChromaBits), 0]
  }

  private static func skipScalingLists(count: Int, in bits: inout NALBits) throws {
    for list in 0..<count where try bits.flag() {
      var scale = 8
      // Each entry is a signed step from the one before, and a scale of zero ends the list.
      for _ in 0..<(list < 6 ? 16 : 64) where scale != 0 { scale = (scale + (try bits.signedGolomb())) & 255 }
    }
  }

  private static func orderCoding(in bits: inout NALBits) throws -> OrderCoding {
    switch try bits.golomb().value {
    case 0: return .stated(bits: min(16, try bits.golomb().value + 4))
    case 1:
      try bits.skip(1)
      try bits.skipGolombs(2)
      try bits.skipGolombs(bits.golomb().value)
      return .cyclic
    default: return .likeDecoding
    }
  }

  /// It comes last of the optional parts, each of which follows a flag.
  private static func statedReorderDepth(in bits: inout NALBits) throws -> Int? {
    // The cropped margins.
    if try bits.flag() { try bits.skipGolombs(4) }
    guard try bits.flag() else { return nil }
    // The pixel aspect, overscan, colours, the place of chroma, and the clock.
    if try bits.flag(), try bits.number(bits: 8).value == 255 { try bits.skip(32) }
    if try bits.flag() { try bits.skip(1) }
    if try bits.flag(), try bits.number(bits: 5).value & 1 == 1 { try bits.skip(24) }
    if try bits.flag() { try bits.skipGolombs(2) }
    if try bits.flag() { try bits.skip(65) }
    // Two models of buffering, a flag that goes with them, and whether pictures state their structure.
    let hasModels = [try skipBufferingModel(in: &bits), try skipBufferingModel(in: &bits)]
    try bits.skip(hasModels.contains(true) ? 2 : 1)
    guard try bits.flag() else { return nil }
    // Limits on motion vectors and sizes.
    try bits.skip(1)
    try bits.skipGolombs(4)
    return try bits.golomb().value
  }

  /// Returns whether there is one.
  private static func skipBufferingModel(in bits: inout NALBits) throws -> Bool {
    guard try bits.flag() else { return false }
    let schedules = try bits.golomb().value + 1
    try bits.skip(8)
    for _ in 0..<schedules {
      try bits.skipGolombs(2)
      try bits.skip(1)
    }
    try bits.skip(20)
    return true
  }
}
