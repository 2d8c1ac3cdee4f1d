import Support

/// Completes a written MP4 or MOV. FFmpeg gives MOV no Dolby Vision record, and neither of them Dolby's own tags.
///
/// A box cannot be added without moving the samples behind it. So the name of the track's handler, which comes before
/// the sample description, is made longer by the size of the box, and gives that room up afterwards.
struct DolbyVisionBox {
  private static let size: Int = 32
  /// The fields of a picture's sample description, before its boxes.
  private static let descriptionLength: Int64 = 78

  let record: DolbyVisionRecord
  /// Whether the handler's name is `roomyName`.
  let hasRoom: Bool

  /// MOV counts the name's bytes in one byte.
  static func roomyName(ofHandler name: String?) -> String {
    (name.flatMap { (1...200).contains($0.utf8.count) ? $0 : nil } ?? "VideoHandler")
      + String(repeating: " ", count: size)
  }

  func write(to descriptor: Int32, named path: FilePath) throws {
    let file = try SourceFile(duplicating: descriptor, named: path)
    guard let media = file.media(ofTracks: "vide").first, let handler = file.child("hdlr", of: media),
      let information = file.child("minf", of: media), let tables = file.child("stbl", of: information),
      let list = file.child("stsd", of: tables), list.body.count > 8,
      let description = Array(file.boxes(in: list.body.lowerBound + 8..<list.body.upperBound)).first,
      handler.body.count > 24, handler.body.upperBound <= information.start,
      description.body.count > Self.descriptionLength
    else { throw Muxer.Rejection(reason: "its index has no place for the Dolby Vision record") }

    let start = handler.start
    var bytes = try file.bytes(at: start, count: Int(description.body.upperBound - start))
    func overwrite(at position: Int64, with new: [UInt8]) {
      bytes.replaceSubrange(Int(position - start)..<Int(position - start) + new.count, with: new)
    }
    // A player that knows no Dolby Vision must not take it for plain HEVC.
    if !record.hasOrdinaryPicture, let tag = ["hvc1": "dvh1", "hev1": "dvhe"][description.type] {
      overwrite(at: description.typeOffset, with: Array(tag.utf8))
    }
    if hasRoom {
      let inner = description.body.lowerBound + Self.descriptionLength..<description.body.upperBound
      let children = Array(file.boxes(in: inner))
      for (box, growth) in [(handler, -1), (information, 1), (tables, 1), (list, 1), (description, 1)] {
        overwrite(at: box.start, with: Self.bigEndian(Int(box.body.upperBound - box.start) + growth * Self.size))
      }
      let nameLength = handler.body.lowerBound + 24
      overwrite(at: nameLength, with: [bytes[Int(nameLength - start)] &- UInt8(Self.size)])
      // It follows the codec's own record.
      let place = children.first?.body.upperBound ?? inner.lowerBound
      bytes.insert(
        contentsOf: box(named: children.contains { $0.type == type } ? "free" : type), at: Int(place - start))
      bytes.removeSubrange(Int(handler.body.upperBound - start) - Self.size..<Int(handler.body.upperBound - start))
    }
    if let code = bytes.withUnsafeBytes({ writeFully($0, to: descriptor, at: start) }) {
      throw Failure(path, "cannot write", errno: code)
    }
  }

  private var type: String { record.profile <= 7 ? "dvcC" : record.profile <= 10 ? "dvvC" : "dvwC" }

  private func box(named name: String) -> [UInt8] {
    let fields = record.fields
    let flags: UInt8 = (fields[4] & 1) << 2 | (fields[5] & 1) << 1 | fields[6] & 1
    let body: [UInt8] = [
      fields[0], fields[1], fields[2] << 1 | fields[3] >> 5 & 1, fields[3] << 3 | flags,
      fields[7] << 4 | (fields[8] & 3) << 2,
    ]
    let filled = Self.bigEndian(Self.size) + Array(name.utf8) + body
    return filled + [UInt8](repeating: 0, count: Self.size - filled.count)
  }

  private static func bigEndian(_ number: Int) -> [UInt8] {
    withUnsafeBytes(of: UInt32(clamping: number).bigEndian, Array.init)
  }
}
