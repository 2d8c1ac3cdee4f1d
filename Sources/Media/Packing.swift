internal import CFFmpeg
import Support

extension [UInt8] {
  /// Appends a number for `Unpacker`, the low byte first.
  package mutating func pack<Number: FixedWidthInteger>(_ number: Number) {
    Swift.withUnsafeBytes(of: number.littleEndian) { append(contentsOf: $0) }
  }
}

/// Reads numbers and bytes that the program stored. Running out of them throws.
package struct Unpacker {
  package static let damage: Failure = Failure("stored data is damaged")

  private let all: [UInt8]
  private var offset: Int = 0

  package init(_ bytes: [UInt8]) { all = bytes }

  var remaining: Int { all.count - offset }

  package mutating func next<Number: FixedWidthInteger & BitwiseCopyable>(_: Number.Type = Number.self) throws -> Number
  {
    let start = offset
    try skip(MemoryLayout<Number>.size)
    return Number(littleEndian: all.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: start, as: Number.self) })
  }

  package mutating func bytes(_ count: Int) throws -> ArraySlice<UInt8> {
    try skip(count)
    return all[offset - count..<offset]
  }

  private mutating func skip(_ count: Int) throws {
    guard (0...remaining).contains(count) else { throw Self.damage }
    offset += count
  }
}

/// The CRC-32 of `bytes`.
package func checksum(of bytes: ArraySlice<UInt8>) -> UInt32 {
  bytes.withUnsafeBufferPointer { buffer in
    buffer.baseAddress.map { av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), .max, $0, buffer.count) } ?? .max
  }
}

/// Another release of FFmpeg can split a file into other packets, so what one has stored is of no use to the next.
let ffmpegVersion: String = "\(avformat_version()).\(avcodec_version())"
