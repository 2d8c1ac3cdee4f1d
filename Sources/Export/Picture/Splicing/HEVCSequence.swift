import Support

/// What a sequence set of HEVC says of its pictures.
struct HEVCSequence {
  /// Before the picture is cropped.
  let codedSize: PixelSize
  /// The side of the smallest coding block.
  let smallestBlock: Int
  private let chromaFormat: UInt8
  /// Bits above eight.
  private let extraLumaBits: UInt8
  private let extraChromaBits: UInt8
  private let subLayers: UInt8
  private let isNested: Bool

  /// `bits` are those of `unit`, and have been read up to the end of the set's id.
  init(unit: [UInt8], afterID bits: NALBits) throws {
    var bits = bits
    subLayers = (unit[2] >> 1 & 7) + 1
    isNested = unit[2] & 1 == 1
    chromaFormat = UInt8(try bits.golomb().value & 3)
    if chromaFormat == 3 { try bits.skip(1) }
    codedSize = PixelSize(width: try bits.golomb().value, height: try bits.golomb().value)
    // The four margins that are cropped.
    for _ in 0..<(try bits.flag() ? 4 : 0) { try bits.golomb() }
    extraLumaBits = UInt8(try bits.golomb().value & 7)
    extraChromaBits = UInt8(try bits.golomb().value & 7)
    // The length of the picture order count; then three figures of buffering, for each sub-layer or for all.
    try bits.golomb()
    for _ in 0..<3 * (try bits.flag() ? subLayers : 1) { try bits.golomb() }
    smallestBlock = 8 << min(3, try bits.golomb().value)
  }

  /// The 22 bytes that an hvcC record begins with, with zeros for the profile, the level and what is not known.
  var recordOpening: [UInt8] {
    let layers = (subLayers & 7) << 3 | (isNested ? 4 : 0)
    return [1] + repeatElement(0, count: 12) + [0xF0, 0, 0xFC]
      + [0xFC | chromaFormat, 0xF8 | extraLumaBits, 0xF8 | extraChromaBits, 0, 0, layers]
  }
}
