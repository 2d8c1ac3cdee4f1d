import Support

/// What a sequence set of H.264 says of its pictures. A decoder that is set up for one can go on with an equal one.
struct H264Sequence: Hashable {
  /// The profiles from High on, whose sets describe their samples.
  private static let describingProfiles: Set<UInt8> = [44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 244]

  private let macroblocks: PixelSize
  private var chromaFormat: Int = 1
  private var extraLumaBits: Int = 0

  /// `bits` are those of `unit`, and have been read up to the end of the set's id.
  init(unit: [UInt8], afterID bits: NALBits) throws {
    var bits = bits
    if Self.describingProfiles.contains(unit[1]) {
      chromaFormat = try bits.golomb().value
      if chromaFormat == 3 { try bits.skip(1) }
      extraLumaBits = try bits.golomb().value
      // The depth of chroma, and whether lossless blocks are allowed.
      try bits.golomb()
      try bits.skip(1)
      if try bits.flag() { try Self.skipScalingLists(count: chromaFormat == 3 ? 12 : 8, in: &bits) }
    }
    try Self.skipNumbering(in: &bits)
    let across = try bits.golomb().value + 1
    let down = try bits.golomb().value + 1
    let hasOnlyFrames = try bits.flag()
    macroblocks = PixelSize(width: across, height: hasOnlyFrames ? down : 2 * down)
  }

  private static func skipScalingLists(count: Int, in bits: inout NALBits) throws {
    for list in 0..<count where try bits.flag() {
      var scale = 8
      // Each entry is a signed step from the one before, and a scale of zero ends the list.
      for _ in 0..<(list < 6 ? 16 : 64) where scale != 0 {
        let code = try bits.golomb().value
        scale = (scale + (code.isMultiple(of: 2) ? -code / 2 : (code + 1) / 2)) & 255
      }
    }
  }

  /// How frames and their order are counted, and how many are kept for reference.
  private static func skipNumbering(in bits: inout NALBits) throws {
    try bits.golomb()
    let orderType = try bits.golomb().value
    if orderType == 0 { try bits.golomb() }
    if orderType == 1 {
      try bits.skip(1)
      try bits.golomb()
      try bits.golomb()
      for _ in 0..<(try bits.golomb().value) { try bits.golomb() }
    }
    try bits.golomb()
    try bits.skip(1)
  }
}
