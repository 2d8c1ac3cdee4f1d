/// Facts about a container's outline that FFmpeg does not report.
extension SourceFile {
  struct Box {
    let type: String
    let typeOffset: Int64
    let body: Range<Int64>

    var start: Int64 { typeOffset - 4 }
    /// With its length and its type.
    var whole: Range<Int64> { start..<body.upperBound }
  }

  /// An MP4's index.
  var movieBox: Box? { boxes(in: 0..<size).first { $0.type == "moov" } }

  /// Whether any of the first top-level boxes is a movie fragment.
  var isFragmentedMP4: Bool { boxes(in: 0..<size).contains { $0.type == "moof" } }

  /// The offsets of the names of the boxes that list an MP4's sound samples.
  var audioTablePositions: [Int64] {
    sampleTables(ofTracks: "soun").flatMap { boxes(in: $0.body).filter { $0.type != "stsd" }.map(\.typeOffset) }
  }

  /// The most samples that an MP4's header lists for one video track. A count that the file has no room for is damage.
  var largestVideoSampleCount: Int {
    let counts = sampleTables(ofTracks: "vide").compactMap { child("stsz", of: $0) ?? child("stz2", of: $0) }
      .map { Self.number(readableBytes(at: $0.body.lowerBound + 8, count: 4)[...]) }
    return Int(counts.filter { $0 <= size }.max() ?? 0)
  }

  /// The name of each of an MP4's tracks, in their order.
  var trackNames: [String?] {
    guard let movie = movieBox else { return [] }
    return boxes(in: movie.body, atMost: MediaLimits.tracks * 2).filter { $0.type == "trak" }.map { track in
      guard let name = child("name", of: child("udta", of: track)), (1...4096).contains(name.body.count) else {
        return nil
      }
      let bytes = readableBytes(at: name.body.lowerBound, count: name.body.count).prefix { $0 != 0 }
      return bytes.isEmpty ? nil : String(decoding: bytes, as: UTF8.self)
    }
  }

  /// From a header such as `YUV4MPEG2 W640 H360 F30:1`.
  var y4mPictureSize: (width: Int, height: Int)? {
    let line = readableBytes(at: 0, count: 256).prefix { $0 != UInt8(ascii: "\n") }
    let words = String(decoding: line, as: UTF8.self).split(separator: " ")
    func side(_ letter: Character) -> Int? { words.first { $0.first == letter }.flatMap { Int($0.dropFirst()) } }
    guard let width = side("W"), let height = side("H"), width > 0, height > 0 else { return nil }
    return (width, height)
  }

  /// Whether the Matroska segment states a length that the file does not reach. Live recordings state none.
  var endsInsideMatroskaSegment: Bool {
    let head = readableBytes(at: 0, count: 256)
    let segment: [UInt8] = [0x18, 0x53, 0x80, 0x67]
    guard let start = head.indices.dropLast(12).first(where: { head[$0...].starts(with: segment) }) else {
      return false
    }
    let width = min(8, head[start + 4].leadingZeroBitCount + 1)
    let mask = Int64(1) << (7 * width) - 1
    let length = Self.number(head[(start + 4)..<(start + 4 + width)]) & mask
    return length != mask && Int64(start + 4 + width) + length > size
  }

  private func sampleTables(ofTracks handler: String) -> [Box] {
    media(ofTracks: handler).compactMap { child("stbl", of: child("minf", of: $0)) }
  }

  /// `handler` is MP4's name for a kind of track.
  func media(ofTracks handler: String) -> [Box] {
    guard let movie = movieBox else { return [] }
    return boxes(in: movie.body).filter { $0.type == "trak" }.compactMap { track in
      let media = child("mdia", of: track)
      guard let kind = child("hdlr", of: media),
        readableBytes(at: kind.body.lowerBound + 8, count: 4) == Array(handler.utf8)
      else { return nil }
      return media
    }
  }

  func child(_ type: String, of parent: Box?) -> Box? {
    parent.flatMap { boxes(in: $0.body).first { $0.type == type } }
  }

  /// The first few boxes in `range`, read one at a time as they are asked for.
  func boxes(in range: Range<Int64>, atMost count: Int = 32) -> some Sequence<Box> {
    sequence(state: range.lowerBound) { offset -> Box? in
      let header = offset < range.upperBound ? self.readableBytes(at: offset, count: 16) : []
      guard header.count == 16 else { return nil }
      let short = Self.number(header[0..<4])
      // A length of 1 says that the real one follows, in 64 bits.
      let length = short == 1 ? Self.number(header[8..<16]) : short
      let headerLength: Int64 = short == 1 ? 16 : 8
      guard length >= headerLength, length <= range.upperBound - offset else { return nil }
      defer { offset += length }
      return Box(
        type: String(decoding: header[4..<8], as: UTF8.self), typeOffset: offset + 4,
        body: offset + headerLength..<offset + length)
    }.prefix(count)
  }

  /// What cannot be read counts as absent. The demuxer will meet the same failure, and report it.
  private func readableBytes(at offset: Int64, count: Int) -> [UInt8] { (try? bytes(at: offset, count: count)) ?? [] }

  private static func number(_ bigEndian: ArraySlice<UInt8>) -> Int64 { bigEndian.reduce(0) { $0 << 8 | Int64($1) } }
}
