/// Which fields the headers of the H.264 slices have that name one picture set.
struct H264SliceLayout {
  let sequence: H264Sequence
  /// CABAC's data begins at a whole byte, and CAVLC's straight after the header.
  let isCABAC: Bool
  let statesBottomOrder: Bool
  /// How long the two reference lists are, unless a slice says otherwise.
  let listLengths: [Int]
  /// The kinds of slice that have a table of weights.
  private(set) var weightedKinds: Set<H264Slice.Kind> = []
  let controlsDeblocking: Bool
  let countsRedundantPictures: Bool

  init(pictureSet id: Int, among sets: SetsInForce) throws {
    guard let chain = sets.chain(fromPictureSet: id), let sequence = chain.last?.h264Sequence,
      sequence.orderCoding != .cyclic
    else { throw H264Slice.Unsupported() }
    self.sequence = sequence
    var bits = NALBits(chain[0].unit.dropFirst())
    // Its own id and its parent's.
    try bits.skipGolombs(2)
    isCABAC = try bits.flag()
    statesBottomOrder = try bits.flag()
    let hasSliceGroups = try bits.golomb().value > 0
    guard !hasSliceGroups else { throw H264Slice.Unsupported() }
    listLengths = [try bits.golomb().value + 1, try bits.golomb().value + 1]
    if try bits.flag() { weightedKinds.insert(.predicted) }
    if try bits.number(bits: 2).value == 1 { weightedKinds.insert(.bidirectional) }
    // Three quantizers.
    try bits.skipGolombs(3)
    controlsDeblocking = try bits.flag()
    // Whether intra prediction is constrained.
    try bits.skip(1)
    countsRedundantPictures = try bits.flag()
  }
}
