import COpenH264
import Foundation
import TestSupport
import Testing

/// An MP4's video as a player without FFmpeg meets it after a seek. It shares no code with trimline, and decodes with
/// OpenH264, libde265 or libaom.
struct ForeignPlayer {
  /// Where a player takes the parameter sets of H.264 and HEVC from.
  enum Trust: CaseIterable {
    /// Only the track's header, as `hvc1` allows.
    case header
    /// The header's first set of each kind, and then the stream, as Firefox does.
    case stream
  }

  private let file: Data
  private let samples: [(bytes: Range<Int>, isKeyframe: Bool)]
  private let codec: String
  private let width: Int
  private let height: Int

  init(_ path: String) throws {
    file = try contents(of: path)
    samples = try probe(path, "packet=size,pos,flags", "-select_streams v").map { row in
      let cells = row.split(separator: ",")
      let offset = try #require(Int(cells[1]))
      return (offset..<offset + (try #require(Int(cells[0]))), cells[2].hasPrefix("K"))
    }
    let facts = try probe(path, "stream=codec_name,width,height", "-select_streams v")[0].split(separator: ",")
    codec = String(facts[0])
    width = try #require(Int(facts[1]))
    height = try #require(Int(facts[2]))
  }

  /// In the order in which they are stored.
  var keyframes: [Int] { samples.indices.filter { samples[$0].isKeyframe } }

  /// The numbers that the frames show, from a keyframe to the end of the file.
  func frames(from keyframe: Int, trusting trust: Trust) throws -> [Int?] {
    try lumaPlanes(from: keyframe, trusting: trust).map { plane in
      plane.flatMap { plane in
        Clip.frameNumber { Int(plane[Int($1 * Double(height)) * width + Int($0 * Double(width))]) }
      }
    }
  }

  /// Nil stands for an error.
  func lumaPlanes(from keyframe: Int, trusting trust: Trust) throws -> [Data?] {
    let packets = samples[keyframe...].map { file[$0.bytes] }
    guard codec != "av1" else {
      let temporalDelimiter = Data([0x12, 0])
      return try decode(Data(packets.map { temporalDelimiter + $0 }.joined())) {
        ["aomdec", "--rawvideo", "-o", $1, $0]
      }
    }
    let listed = try headerSets()
    var kinds: Set<UInt8> = []
    let header = trust == .header ? listed : listed.filter { kinds.insert(type(of: $0)).inserted }
    let units = packets.map { Self.units(in: $0, lengthBytes: 4).filter { trust == .stream || !isSet($0) } }
    let stream = ([header + units[0]] + units.dropFirst()).map { Data($0.map { Data([0, 0, 0, 1]) + $0 }.joined()) }
    // Without a worker thread, libde265's program overwrites the last picture before any change of sequence.
    return codec == "h264"
      ? try decodeH264(stream)
      : try decode(Data(stream.joined())) { ["libde265-dec265", "-q", "-t", "1", "-o", $1, $0] }
  }

  private func type(of unit: Data) -> UInt8 { unit.first.map { codec == "hevc" ? $0 >> 1 : $0 & 31 } ?? 0 }

  private func isSet(_ unit: Data) -> Bool { (codec == "hevc" ? 32...34 : 7...8).contains(type(of: unit)) }

  func sets(ofPacket number: Int) -> [Data] {
    Self.units(in: file[samples[number].bytes], lengthBytes: 4).filter(isSet)
  }

  func headerSets() throws -> [Data] {
    let isHEVC = codec == "hevc"
    let record = try #require(file.range(of: Data((isHEVC ? "hvcC" : "avcC").utf8))).upperBound
    var offset = record + (isHEVC ? 23 : 5)
    var sets: [Data] = []
    for list in 0..<(isHEVC ? Int(file[record + 22]) : 2) {
      offset += isHEVC ? 3 : 1
      let count = Int(file[offset - 1] & (!isHEVC && list == 0 ? 31 : 255))
      let units = Self.units(in: file[offset...], lengthBytes: 2, count: count)
      offset = units.last?.endIndex ?? offset
      sets += units.filter(isSet)
    }
    return sets
  }

  private static func units(in data: Data, lengthBytes: Int, count: Int = .max) -> [Data] {
    var rest = data
    var units: [Data] = []
    while !rest.isEmpty, units.count < count {
      let length = rest.prefix(lengthBytes).reduce(0) { $0 << 8 | Int($1) }
      units.append(rest.dropFirst(lengthBytes).prefix(length))
      rest = rest.dropFirst(lengthBytes + length)
    }
    return units
  }

  /// `command` gets the names of a stream, and of a file for its 4:2:0 pictures.
  private func decode(_ stream: Data, command: (String, String) -> [String]) throws -> [Data?] {
    let folder = try ScratchFolder()
    try run(command(folder.write(stream, to: "stream"), folder.file("pictures")))
    let pictures = try contents(of: folder.file("pictures"))
    return stride(from: 0, to: pictures.count, by: width * height * 3 / 2).map {
      Data(pictures[$0...].prefix(width * height))
    }
  }

  private func decodeH264(_ packets: [Data]) throws -> [Data?] {
    let decoder = try #require(openh264_open())
    defer { WelsDestroyDecoder(decoder) }
    var planes: [Data?] = []
    for packet in packets + repeatElement(Data(), count: 4) {
      var picture = SBufferInfo()
      if !openh264_decode(decoder, Array(packet), Int32(packet.count), &picture) { planes.append(nil) }
      guard picture.iBufferStatus == 1, let luma = picture.pDst.0 else { continue }
      let stride = Int(picture.UsrData.sSystemBuffer.iStride.0)
      planes.append((0..<height).reduce(into: Data()) { $0.append(luma + $1 * stride, count: width) })
    }
    return planes
  }
}
