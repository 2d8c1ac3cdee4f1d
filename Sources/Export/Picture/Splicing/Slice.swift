import Media

/// A slice of H.264 or HEVC, read as far as the id of its picture set.
struct Slice {
  /// The id always lies within this many bytes.
  private static let headerReach: Int = 12

  private var head: NALBits
  private let tail: ArraySlice<UInt8>
  private let field: NALBits.Field

  /// Nil unless `unit` is a slice whose header can be read.
  init?(_ unit: [UInt8], syntax: NALSyntax) {
    guard syntax.isSlice(unit) else { return nil }
    // Emulation prevention starts afresh after a byte that is not zero, so the rest can stay as it is.
    let headLength = unit.dropFirst(Self.headerReach).firstIndex { $0 > 3 }.map { $0 + 1 } ?? unit.count
    var bits = NALBits(unit[..<headLength])
    do {
      try bits.skip(syntax.headerBits)
      switch syntax {
      case .h264:
        // The first macroblock and the slice's type.
        try bits.golomb()
        try bits.golomb()
      case .hevc:
        // Whether it is the picture's first slice, and in keyframes no_output_of_prior_pics_flag.
        try bits.skip(syntax.type(of: unit) >= 16 ? 2 : 1)
      }
      field = try bits.golomb()
    } catch {
      return nil
    }
    head = bits
    tail = unit[headLength...]
  }

  var pictureSetID: Int { field.value }

  /// The unit with another id, which is one of its picture set's `possibleIDs`.
  func unit(withPictureSet id: Int) -> [UInt8] {
    var changed = head
    changed.replace(field, with: id)
    let bytes = changed.bytes + tail
    // A unit must not end in a zero, which would be taken for a part of the next start code.
    return bytes.last == 0 ? bytes + [3] : bytes
  }
}
