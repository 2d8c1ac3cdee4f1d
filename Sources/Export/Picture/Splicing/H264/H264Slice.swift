/// A slice of H.264 with all of its header read, so that its place among the other pictures can be changed.
///
/// A reference picture is named by its distance: how far its picture number is below that of the slice's own.
struct H264Slice {
  /// It uses something that is not followed here, such as long-term references.
  struct Unsupported: Error {}

  /// The raw value is its number of reference lists.
  enum Kind: Int {
    case intra
    case predicted
    case bidirectional

    /// Nil for the switching slices of the Extended profile.
    init?(code: Int) {
      guard code % 5 < 3 else { return nil }
      self = [.predicted, .bidirectional, .intra][code % 5]
    }
  }

  enum Field {
    case top
    case bottom
  }

  /// All that ties it to other pictures.
  struct Links: Equatable {
    var frameNumber: Int = 0
    /// The low bits of its picture order count.
    var order: Int = 0
    /// Set for an IDR picture.
    var idrID: Int?
    /// For each list, the distances of the pictures that are moved to its front.
    var modifications: [[Int]] = []
    /// The distances of the pictures that are no longer references after it. With nil the oldest frame goes, if
    /// there is no room.
    var removals: [Int]?
  }

  /// Where the links are in the header.
  private struct Places {
    var frameNumber: NALBits.Field?
    var idrID: Int = 0
    var order: NALBits.Field?
    var modifications: Range<Int> = 0..<0
    var marking: Range<Int> = 0..<0
  }

  static let idrType: UInt8 = 5

  let layout: H264SliceLayout
  let kind: Kind
  let isReference: Bool
  let startsPicture: Bool
  /// Nil for a frame.
  private(set) var field: Field?
  /// Of a frame: how much later in display order its bottom field is.
  private(set) var bottomOrder: Int = 0
  private(set) var listLengths: [Int] = []
  private(set) var links: Links = Links()
  private var unit: SplitUnit
  private var places: Places = Places()

  /// `layout` gives that of a picture set's id.
  init(_ bytes: [UInt8], layout: (Int) throws -> H264SliceLayout) throws {
    // Only long tables of weights need the second reach.
    self = try (try? Self(bytes, reach: 32, layout: layout)) ?? Self(bytes, reach: 4096, layout: layout)
  }

  private init(_ bytes: [UInt8], reach: Int, layout layoutOf: (Int) throws -> H264SliceLayout) throws {
    unit = SplitUnit(bytes, reach: reach)
    let header = try unit.head.number(bits: 8).value
    isReference = header >> 5 != 0
    startsPicture = try unit.head.golomb().value == 0
    guard let kind = Kind(code: try unit.head.golomb().value) else { throw Unsupported() }
    self.kind = kind
    layout = try layoutOf(unit.head.golomb().value)
    try readNumbers(isIDR: header & 31 == Self.idrType)
    try readLists()
    if layout.weightedKinds.contains(kind) { try skipWeights() }
    if isReference { try readMarking() }
    // The table for CABAC and the quantizer; then whether to deblock, and how hard.
    try unit.head.skipGolombs(layout.isCABAC && kind != .intra ? 2 : 1)
    if layout.controlsDeblocking, try unit.head.golomb().value != 1 { try unit.head.skipGolombs(2) }
    guard unit.isReadWithinReach else { throw NALBits.Truncated() }
  }

  /// Picture numbers wrap around at this. Fields have two for each frame.
  var pictureNumberCount: Int { (field == nil ? 1 : 2) << layout.sequence.frameNumberBits }

  /// The unit with other links. `shiftsData` says that the macroblocks have moved within their bytes, which breaks
  /// those that are stored uncompressed.
  func unit(with new: Links) -> (bytes: [UInt8], shiftsData: Bool) {
    var changed = unit
    let end = unit.head.cursor
    let oldPadding = layout.isCABAC ? -end & 7 : 0
    // From back to front, as each change moves what follows it.
    changed.head.replace(end..<end + oldPadding, with: NALBits())
    if (new.removals, new.idrID) != (links.removals, links.idrID) {
      changed.head.replace(places.marking, with: Self.marking(of: new))
    }
    if new.modifications != links.modifications {
      changed.head.replace(places.modifications, with: code(modifications: new.modifications))
    }
    if let order = places.order { changed.head.replace(order, with: new.order) }
    if let id = new.idrID, links.idrID == nil {
      var code = NALBits()
      code.append(golomb: id)
      changed.head.replace(places.idrID..<places.idrID, with: code)
    }
    if let number = places.frameNumber { changed.head.replace(number, with: new.frameNumber) }
    if layout.isCABAC {
      let newEnd = end + oldPadding + changed.head.count - unit.head.count
      var ones = NALBits()
      ones.append(255, bits: -newEnd & 7)
      changed.head.replace(newEnd..<newEnd, with: ones)
    }
    var bytes = changed.bytes
    if new.idrID != nil { bytes[0] = bytes[0] & 0xE0 | Self.idrType }
    return (bytes, !changed.head.count.isMultiple(of: 8))
  }

  // MARK: Reading

  private mutating func readNumbers(isIDR: Bool) throws {
    if layout.sequence.hasSeparatePlanes { throw Unsupported() }
    let number = try unit.head.number(bits: layout.sequence.frameNumberBits)
    places.frameNumber = number
    links.frameNumber = number.value
    if layout.sequence.mayHaveFields, try unit.head.flag() { field = try unit.head.flag() ? .bottom : .top }
    places.idrID = unit.head.cursor
    if isIDR { links.idrID = try unit.head.golomb().value }
    if case .stated(let bits) = layout.sequence.orderCoding {
      let order = try unit.head.number(bits: bits)
      places.order = order
      links.order = order.value
      if layout.statesBottomOrder, field == nil { bottomOrder = try unit.head.signedGolomb() }
    }
    if layout.countsRedundantPictures, try unit.head.golomb().value > 0 { throw Unsupported() }
  }

  private mutating func readLists() throws {
    // How motion is inferred.
    if kind == .bidirectional { try unit.head.skip(1) }
    listLengths = Array(layout.listLengths.prefix(kind.rawValue))
    if kind != .intra, try unit.head.flag() {
      for list in listLengths.indices { listLengths[list] = try unit.head.golomb().value + 1 }
    }
    guard listLengths.allSatisfy({ $0 <= 32 }) else { throw Unsupported() }
    let start = unit.head.cursor
    for _ in listLengths { links.modifications.append(try unit.head.flag() ? readModifications() : []) }
    places.modifications = start..<unit.head.cursor
  }

  /// Each is a step back or forth from the one before.
  private mutating func readModifications() throws -> [Int] {
    var distances: [Int] = []
    while case let operation = try unit.head.golomb().value, operation != 3 {
      guard operation < 2, distances.count < 32 else { throw Unsupported() }
      let step = try unit.head.golomb().value + 1
      distances.append(((distances.last ?? 0) + (operation == 0 ? step : -step)) & (pictureNumberCount - 1))
    }
    return distances
  }

  private mutating func skipWeights() throws {
    let hasChroma = layout.sequence.format.chroma != 0
    try unit.head.skipGolombs(hasChroma ? 2 : 1)
    for _ in 0..<listLengths.reduce(0, +) {
      if try unit.head.flag() { try unit.head.skipGolombs(2) }
      if hasChroma, try unit.head.flag() { try unit.head.skipGolombs(4) }
    }
  }

  private mutating func readMarking() throws {
    let start = unit.head.cursor
    if links.idrID != nil {
      let isLongTerm = try unit.head.number(bits: 2).value & 1 == 1
      if isLongTerm { throw Unsupported() }
    } else if try unit.head.flag() {
      var removals: [Int] = []
      while case let operation = try unit.head.golomb().value, operation != 0 {
        guard operation == 1 else { throw Unsupported() }
        removals.append(try unit.head.golomb().value + 1)
      }
      links.removals = removals
    }
    places.marking = start..<unit.head.cursor
  }

  // MARK: Writing

  private func code(modifications: [[Int]]) -> NALBits {
    var code = NALBits()
    for distances in modifications {
      code.append(distances.isEmpty ? 0 : 1, bits: 1)
      for (previous, distance) in zip([0] + distances, distances) {
        code.append(golomb: distance < previous ? 1 : 0)
        // The same picture again is a step all the way round.
        code.append(golomb: (abs(distance - previous) - 1) & (pictureNumberCount - 1))
      }
      if !distances.isEmpty { code.append(golomb: 3) }
    }
    return code
  }

  private static func marking(of links: Links) -> NALBits {
    var code = NALBits()
    guard links.idrID == nil, let removals = links.removals else {
      // An IDR picture lets the earlier ones be shown, and is a short-term reference.
      code.append(0, bits: links.idrID == nil ? 1 : 2)
      return code
    }
    code.append(1, bits: 1)
    for number in removals.flatMap({ [1, $0 - 1] }) + [0] { code.append(golomb: number) }
    return code
  }
}
