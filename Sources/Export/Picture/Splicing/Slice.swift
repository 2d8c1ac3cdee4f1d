import Media

/// A slice of H.264 or HEVC, read as far as the id of its picture set.
struct Slice {
  /// Of H.264 only: whether it refers to no other picture.
  private(set) var isIntra: Bool = false
  private var unit: SplitUnit
  private let field: NALBits.Field

  /// Nil unless `bytes` are a slice whose header can be read.
  init?(_ bytes: [UInt8], syntax: NALSyntax) {
    guard syntax.isSlice(bytes) else { return nil }
    unit = SplitUnit(bytes, reach: 12)
    do {
      try unit.head.skip(syntax.headerBits)
      switch syntax {
      case .h264:
        // The first macroblock.
        try unit.head.golomb()
        isIntra = H264Slice.Kind(code: try unit.head.golomb().value) == .intra
      case .hevc:
        // Whether it is the picture's first slice, and in keyframes no_output_of_prior_pics_flag.
        try unit.head.skip(syntax.type(of: bytes) >= 16 ? 2 : 1)
      }
      field = try unit.head.golomb()
    } catch {
      return nil
    }
  }

  var pictureSetID: Int { field.value }

  /// The unit with another id, which is one of its picture set's `possibleIDs`.
  func unit(withPictureSet id: Int) -> [UInt8] {
    var changed = unit
    changed.head.replace(field, with: id)
    return changed.bytes
  }
}
