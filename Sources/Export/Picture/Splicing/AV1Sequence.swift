/// All in a sequence header of AV1 that decides how frames are decoded. Frames that were coded with one header decode
/// alike with an equal one, whatever those say of the level, the clock and the colours' meaning.
struct AV1Sequence: Equatable {
  /// Whether each coding tool is on, by the name of libaom's option for it.
  private(set) var tools: [String: Bool] = [:]
  private(set) var hasLargeSuperblocks: Bool = false
  /// The rest, as it is read.
  private var fields: [Int] = []

  /// Nil for a header that is damaged, or has layers, a decoder model or frame ids, none of which an edge has.
  init?(_ header: AV1Unit) {
    var bits = NALBits(plain: header.payload)
    guard (try? read(&bits)) == true else { return nil }
  }

  private mutating func read(_ bits: inout NALBits) throws -> Bool {
    let profile = try keep(3, of: &bits)
    let isStillPicture = try bits.number(bits: 2).value != 0
    guard !isStillPicture, try Self.skipTimingAndLevel(in: &bits) else { return false }
    let sideBits = [try keep(4, of: &bits), try keep(4, of: &bits)]
    for count in sideBits { try keep(count + 1, of: &bits) }
    let hasFrameIDs = try bits.flag()
    guard !hasFrameIDs else { return false }
    hasLargeSuperblocks = try bits.flag()
    try readTools(
      [
        "filter-intra", "intra-edge-filter", "interintra-comp", "masked-comp", "warped-motion", "dual-filter",
        "order-hint",
      ],
      from: &bits)
    let hasOrderHints = tools["enable-order-hint"] == true
    if hasOrderHints { try readTools(["dist-wtd-comp", "ref-frame-mvs"], from: &bits) }
    // Whether each frame chooses the tools for screen content, or else whether they are on; then the same for whole-pixel motion.
    if try keep(1, of: &bits) == 1 || keep(1, of: &bits) == 1, try keep(1, of: &bits) == 0 { try keep(1, of: &bits) }
    // The length of the order hints, and super-resolution.
    try keep(hasOrderHints ? 4 : 1, of: &bits)
    try readTools(["cdef", "restoration"], from: &bits)
    return try readSamples(profile: profile, from: &bits)
  }

  /// False if there is more than one operating point, or a decoder model.
  private static func skipTimingAndLevel(in bits: inout NALBits) throws -> Bool {
    if try bits.flag() {
      try bits.skip(64)
      if try bits.flag() { try bits.golomb() }
      if try bits.flag() { return false }
    }
    let mayStateDelay = try bits.flag()
    // The count of further operating points, and the layers of the first.
    guard try bits.number(bits: 17).value == 0 else { return false }
    // High levels have a tier.
    if try bits.number(bits: 5).value > 7 { try bits.skip(1) }
    if mayStateDelay, try bits.flag() { try bits.skip(4) }
    return true
  }

  /// False for all but the Main profile, which is 4:2:0 or grey.
  private mutating func readSamples(profile: Int, from bits: inout NALBits) throws -> Bool {
    guard profile == 0 else { return false }
    // Whether it has ten bits.
    try keep(1, of: &bits)
    let isGrey = try keep(1, of: &bits) == 1
    // The primaries, the transfer and the matrix; then the range, and where chroma lies.
    if try bits.flag() { try bits.skip(24) }
    try keep(1, of: &bits)
    if !isGrey { try bits.skip(2) }
    // Whether the chroma planes have quantizers of their own, and film grain.
    try keep(isGrey ? 1 : 2, of: &bits)
    return true
  }

  private mutating func readTools(_ names: [String], from bits: inout NALBits) throws {
    for name in names { tools["enable-" + name] = try bits.flag() }
  }

  @discardableResult
  private mutating func keep(_ count: Int, of bits: inout NALBits) throws -> Int {
    let value = try bits.number(bits: count).value
    fields.append(value)
    return value
  }
}
