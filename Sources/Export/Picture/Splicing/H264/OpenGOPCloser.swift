import Media

/// Lets a copy of H.264 start at an open keyframe, by rewriting the slice headers up to the next IDR picture.
///
/// The keyframe becomes an IDR picture, so the counts of frames and of their order start again there. The frames
/// before it and its leading frames are gone, so the source's references are followed, and each slice is told where
/// its own now are. No macroblock changes.
struct OpenGOPCloser {
  /// The frame or field whose slices are passing.
  private struct Current {
    let slice: H264Slice
    let frame: ReferenceFrames.Frame
    let isSecondField: Bool
  }

  /// The references are followed for at least this many frames. After that a shift of the counts is all that it takes.
  private static let followedFrames: Int = 32
  /// Data partitions, and the further views of 3D.
  private static let unsupportedTypes: Set<UInt8> = [2, 3, 4, 14, 20, 21]

  /// How many frames from the keyframe on may decode wrongly. A list of theirs has lost a picture, and only the
  /// macroblocks tell whether that was used; or their data was shifted.
  private(set) var doubtfulFrames: Int = 0
  private let framing: NALUnits.Framing
  private let idrID: Int
  private var sets: SetsInForce
  private var layouts: [Int: H264SliceLayout] = [:]
  private var current: Current?
  /// As the source has them, before and after the current picture.
  private var references: ReferenceFrames = ReferenceFrames()
  private var nextReferences: ReferenceFrames = ReferenceFrames()
  /// That of the last reference picture, which the next one's low bits are near to.
  private var referenceOrder: Int = 0
  /// The new number of each written frame, by its serial, until it is settled.
  private var newNumbers: [Int: Int] = [:]
  private var keyframe: ReferenceFrames.Frame?
  /// What is taken from the numbers of the frames after the keyframe.
  private var numberShift: Int?
  /// Whether the source and the copy have the same references, equally far apart.
  private var isSettled: Bool = false

  /// `idrID` must differ from that of an IDR picture just before.
  init(_ record: ConfigurationRecord, idrID: Int) {
    framing = record.framing
    sets = SetsInForce(record.sets)
    self.idrID = idrID
  }

  /// Whether a keyframe's first picture could be an IDR picture.
  static func canStart(at keyframe: Packet, record: ConfigurationRecord) -> Bool {
    var closer = OpenGOPCloser(record, idrID: 0)
    guard
      let slices = try? NALUnits.separated(keyframe.bytes, framing: record.framing).compactMap({ try closer.read($0) })
    else { return false }
    return !slices.isEmpty && slices.allSatisfy { $0.field != slices[0].field || ($0.kind == .intra && $0.isReference) }
  }

  /// Follows a packet that is not written: one before the keyframe, or one of its leading frames.
  mutating func skip(_ packet: Packet) throws {
    for unit in NALUnits.separated(packet.bytes, framing: framing) {
      if let slice = try read(unit) { _ = follow(slice) }
    }
  }

  /// Takes the units of the keyframe, and then of each packet that is written.
  mutating func rewrite(_ units: [[UInt8]]) throws -> [[UInt8]] {
    try units.compactMap { unit in
      guard let slice = try read(unit) else {
        return SEIMessage.editing(unit, syntax: .h264, types: [SEIMessage.markingRepetition]) { _ in nil }
      }
      let (bytes, shiftsData) = slice.unit(with: try newLinks(of: slice, in: follow(slice)))
      if shiftsData { doubtfulFrames = newNumbers.count }
      return bytes
    }
  }

  // MARK: The source

  /// Nil for all but a slice.
  private mutating func read(_ unit: [UInt8]) throws -> H264Slice? {
    if Self.unsupportedTypes.contains(NALSyntax.h264.type(of: unit)) { throw H264Slice.Unsupported() }
    if let set = ParameterSet(unit, syntax: .h264) {
      sets.add([set])
      layouts = [:]
    }
    guard NALSyntax.h264.isSlice(unit) else { return nil }
    return try H264Slice(unit) { id in
      let layout = try layouts[id] ?? H264SliceLayout(pictureSet: id, among: sets)
      layouts[id] = layout
      return layout
    }
  }

  /// Returns the picture that the slice belongs to.
  private mutating func follow(_ slice: H264Slice) -> Current {
    let isSameFrame = current?.frame.number == slice.links.frameNumber
    if let current, !slice.startsPicture, isSameFrame, current.slice.field == slice.field { return current }
    let isSecondField =
      isSameFrame && current?.isSecondField == false && Set([current?.slice.field, slice.field]) == [.top, .bottom]
    let serial = (current?.frame.serial ?? 0) + (isSecondField ? 0 : 1)
    var order = 2 * serial + (isSecondField ? 1 : 0)
    if case .stated(let bits) = slice.layout.sequence.orderCoding {
      if slice.links.idrID != nil { referenceOrder = 0 }
      let ahead = (slice.links.order - referenceOrder) & (1 << bits - 1)
      order = referenceOrder + (ahead > 1 << (bits - 1) ? ahead - 1 << bits : ahead)
    }
    let orders = slice.field.map { [$0: order] } ?? [.top: order, .bottom: order + slice.bottomOrder]
    let frame = ReferenceFrames.Frame(serial: serial, number: slice.links.frameNumber, orders: orders)
    references = nextReferences
    if slice.isReference, !isSettled {
      referenceOrder = order
      nextReferences.add(frame, codedAs: slice)
    }
    let picture = Current(slice: slice, frame: frame, isSecondField: isSecondField)
    current = picture
    return picture
  }

  // MARK: The copy

  private mutating func newLinks(of slice: H264Slice, in picture: Current) throws -> H264Slice.Links {
    let keyframe = keyframe ?? picture.frame
    self.keyframe = keyframe
    let isOfKeyframe = picture.frame.serial == keyframe.serial
    // Whatever the leading frames took, the frame after an IDR picture has the number 1.
    if !isOfKeyframe, numberShift == nil { numberShift = slice.links.frameNumber - 1 }
    let numberMask = 1 << slice.layout.sequence.frameNumberBits - 1
    var links = slice.links
    links.frameNumber = numberShift.map { (links.frameNumber - $0) & numberMask } ?? 0
    if case .stated(let bits) = slice.layout.sequence.orderCoding {
      links.order = (links.order - keyframe.order) & (1 << bits - 1)
    }
    if !isSettled, slice.startsPicture, newNumbers.count >= Self.followedFrames, let numberShift {
      isSettled = references.frames.allSatisfy { newNumbers[$0.serial] == ($0.number - numberShift) & numberMask }
    }
    guard !isSettled else { return links }

    newNumbers[picture.frame.serial] = links.frameNumber
    if isOfKeyframe, !picture.isSecondField {
      links.idrID = idrID
      links.removals = nil
      return links
    }
    let kept = written(among: references)
    for list in slice.listLengths.indices {
      links.modifications[list] = try modifications(
        of: list, slice: slice, links: links, order: picture.frame.order, in: kept)
    }
    if slice.isReference { links.removals = removals(of: slice, numbered: links.frameNumber, from: kept) }
    return links
  }

  /// Those that the copy has too, under their new numbers.
  private func written(among all: ReferenceFrames) -> ReferenceFrames {
    ReferenceFrames(
      frames: all.frames.compactMap { frame in
        newNumbers[frame.serial].map { ReferenceFrames.Frame(serial: frame.serial, number: $0, orders: frame.orders) }
      })
  }

  /// What gives a list the pictures that it has in the source. Another takes the place of each one that is gone.
  private mutating func modifications(
    of list: Int, slice: H264Slice, links: H264Slice.Links, order: Int, in kept: ReferenceFrames
  ) throws -> [Int] {
    let available = kept.pictures(for: slice)
    let wanted = references.list(list, of: slice, links: slice.links, order: order).map { picture in
      available.first { $0 == picture }
    }
    if kept.list(list, of: slice, links: links, order: order) == wanted, !wanted.contains(nil) {
      return links.modifications[list]
    }
    if wanted.contains(nil) { doubtfulFrames = newNumbers.count }
    return try wanted.map { picture in
      guard let picture = picture ?? available.first,
        let distance = kept.distance(of: picture, from: slice, numbered: links.frameNumber)
      else { throw H264Slice.Unsupported() }
      return distance
    }
  }

  /// What makes the copy drop the pictures that the source drops.
  private func removals(of slice: H264Slice, numbered number: Int, from kept: ReferenceFrames) -> [Int]? {
    let isFull = kept.frames.count >= slice.layout.sequence.referenceCount
    if isFull, slice.links.removals == nil { return nil }
    let staying = nextReferences.pictures(for: slice)
    let distances = kept.pictures(for: slice).filter { !staying.contains($0) }
      .compactMap { kept.distance(of: $0, from: slice, numbered: number) }
    if let own = slice.links.removals, Set(own) == Set(distances) { return own }
    return distances.isEmpty ? nil : distances
  }
}
