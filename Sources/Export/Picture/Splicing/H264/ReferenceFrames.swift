/// The frames that an H.264 decoder keeps for reference, as clause 8.2 of the standard has it for short-term ones.
struct ReferenceFrames {
  /// A frame, or one field of it.
  struct Picture: Hashable {
    let serial: Int
    let field: H264Slice.Field?
  }

  struct Frame {
    /// Tells it from all other frames, which its number does not.
    let serial: Int
    var number: Int
    /// The picture order count of each field that is a reference.
    var orders: [H264Slice.Field: Int]

    var order: Int { orders.values.min() ?? 0 }
  }

  /// In the order in which they were decoded.
  var frames: [Frame] = []

  /// All that `slice` could refer to: frames for a frame, and fields for a field.
  func pictures(for slice: H264Slice) -> [Picture] { Self.pictures(of: frames, for: slice) }

  func distance(of picture: Picture, from slice: H264Slice, numbered number: Int) -> Int? {
    guard let frame = frames.last(where: { $0.serial == picture.serial }) else { return nil }
    let behind = number - frame.number
    let distance = slice.field == nil ? behind : 2 * behind + (picture.field == slice.field ? 0 : 1)
    return distance & (slice.pictureNumberCount - 1)
  }

  /// One of the lists of a slice with these links, whose picture has this `order`. Nil stands for no picture.
  func list(_ list: Int, of slice: H264Slice, links: H264Slice.Links, order: Int) -> [Picture?] {
    let length = slice.listLengths[list]
    var pictures: [Picture?] = Array(initialList(list, of: slice, order: order).prefix(length))
    pictures += repeatElement(nil, count: length - pictures.count)
    for (place, distance) in links.modifications[list].prefix(length).enumerated() {
      let moved = picture(at: distance, from: slice, numbered: links.frameNumber)
      pictures = pictures[..<place] + [moved] + pictures[place...].filter { $0 == nil || $0 != moved }
    }
    return Array(pictures.prefix(length))
  }

  /// Takes in a reference picture that has been decoded. For a second field, `frame` has the first one's serial.
  mutating func add(_ frame: Frame, codedAs slice: H264Slice) {
    if slice.links.idrID != nil { frames = [] }
    let removed = (slice.links.removals ?? []).compactMap { picture(at: $0, from: slice, numbered: frame.number) }
    for picture in removed {
      guard let place = frames.firstIndex(where: { $0.serial == picture.serial }) else { continue }
      frames[place].orders = frames[place].orders.filter { picture.field != nil && $0.key != picture.field }
    }
    frames.removeAll { $0.orders.isEmpty }
    if frames.last?.serial == frame.serial {
      frames[frames.count - 1].orders.merge(frame.orders) { $1 }
    } else {
      frames = frames.suffix(slice.layout.sequence.referenceCount - 1) + [frame]
    }
  }

  private func picture(at distance: Int, from slice: H264Slice, numbered number: Int) -> Picture? {
    pictures(for: slice).last { self.distance(of: $0, from: slice, numbered: number) == distance }
  }

  private func initialList(_ list: Int, of slice: H264Slice, order: Int) -> [Picture] {
    guard slice.kind == .bidirectional else { return Self.pictures(of: frames.reversed(), for: slice) }
    let past = frames.filter { $0.order <= order }.sorted { $0.order > $1.order }
    let future = frames.filter { $0.order > order }.sorted { $0.order < $1.order }
    var lists = [past + future, future + past].map { Self.pictures(of: $0, for: slice) }
    if lists[1].count > 1, lists[0] == lists[1] { lists[1].swapAt(0, 1) }
    return lists[list]
  }

  /// Fields of the slice's own parity take turns with the others, for as long as there are both.
  private static func pictures(of frames: [Frame], for slice: H264Slice) -> [Picture] {
    guard let own = slice.field else {
      return frames.filter { $0.orders.count == 2 }.map { Picture(serial: $0.serial, field: nil) }
    }
    let rows = [own, own == .top ? .bottom : .top].map { field in
      frames.filter { $0.orders[field] != nil }.map { Picture(serial: $0.serial, field: field) }
    }
    return frames.indices.flatMap { turn in rows.compactMap { $0.dropFirst(turn).first } }
  }
}
