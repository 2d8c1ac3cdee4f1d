internal import CFFmpeg
import Support

/// Proxies of a few consecutive frames as one short GOP, in a third of the bytes that JPEG pictures would take.
///
/// It is MPEG-4 part 2, whose encoder and decoder are part of FFmpeg itself. The bytes are the traits, and then each
/// packet after its length.
package struct ProxyGOP: Sendable {
  package fileprivate(set) var frames: Range<Int>
  package fileprivate(set) var bytes: [UInt8]

  package init(frames: Range<Int>, bytes: [UInt8]) {
    self.frames = frames
    self.bytes = bytes
  }
}

/// Builds GOPs frame by frame. Owned by one thread.
package final class ProxyGOPEncoder {
  private struct Open {
    var gop: ProxyGOP
    let traits: PictureTraits
    let size: PixelSize
    let quality: ProxyQuality
  }

  private let encoder: ProxyEncoder = ProxyEncoder(EncoderRecipe("mpeg4", ["g": "300"]), AV_PIX_FMT_YUV420P)
  private var open: Open?

  package init() {}

  /// Those of the GOP that is being built.
  package var frames: Range<Int> { open?.gop.frames ?? 0..<0 }

  /// False if the GOP must be finished first.
  package func canAppend(_ frame: VideoFrame) -> Bool {
    open.map { $0.gop.frames.upperBound == frame.number && $0.traits == frame.traits && $0.size == frame.size } ?? true
  }

  /// A GOP keeps the quality that it began with.
  package func append(_ frame: VideoFrame, quality: ProxyQuality) throws {
    var current =
      open.take()
      ?? Open(
        gop: ProxyGOP(frames: frame.number..<frame.number, bytes: frame.traits.packed), traits: frame.traits,
        size: frame.size, quality: quality)
    let packet = try encoder.encode(frame, quality: current.quality, isKeyframe: current.gop.frames.isEmpty)
    current.gop.frames = current.gop.frames.lowerBound..<frame.number + 1
    current.gop.bytes.pack(UInt32(packet.bytes.count))
    current.gop.bytes += packet.bytes
    open = current
  }

  /// Nil if no frame has been appended.
  package func finish() -> (gop: ProxyGOP, quality: ProxyQuality)? { open.take().map { ($0.gop, $0.quality) } }
}

/// Opens the frames of one GOP, in any order, decoding each only once. Owned by one thread.
package final class ProxyGOPDecoder {
  package let frames: Range<Int>
  private let traits: PictureTraits
  private let decoder: Decoder
  private var rest: Unpacker
  private var decoded: [VideoFrame] = []

  /// `earlier` gives up its FFmpeg decoder, which saves opening one.
  package init(_ gop: ProxyGOP, replacing earlier: ProxyGOPDecoder? = nil) throws {
    frames = gop.frames
    rest = Unpacker(gop.bytes)
    traits = try PictureTraits(unpacking: &rest)
    decoder = try earlier?.decoder ?? Decoder(codec: AV_CODEC_ID_MPEG4) { $0.pointee.flags |= AV_CODEC_FLAG_LOW_DELAY }
    decoder.flush()
  }

  package func frame(_ number: Int) throws -> VideoFrame {
    guard frames.contains(number) else { throw Unpacker.damage }
    while decoded.count <= number - frames.lowerBound {
      let length = Int(try rest.next(UInt32.self))
      decoder.send(Packet(bytes: Array(try rest.bytes(length))))
      guard case .frame(let raw) = decoder.receive() else { throw Unpacker.damage }
      decoded.append(VideoFrame(raw, number: frames.lowerBound + decoded.count, traits: traits))
    }
    return decoded[number - frames.lowerBound]
  }
}

extension PictureTraits {
  private static let dynamicRanges: [DynamicRange] = [.standard, .perceptualQuantizer, .hybridLogGamma]

  /// Without the field, which a proxy does not have.
  fileprivate var packed: [UInt8] {
    var bytes = [orientation.isTransposed, orientation.flipsX, orientation.flipsY, isFullRange].map {
      UInt8($0 ? 1 : 0)
    }
    bytes.pack(UInt8(Self.dynamicRanges.firstIndex(of: dynamicRange) ?? 0))
    bytes.pack(primaries.rawValue)
    bytes.pack(matrix)
    bytes.pack(aspect.bitPattern)
    return bytes
  }

  fileprivate init(unpacking rest: inout Unpacker) throws {
    let flags = try rest.bytes(4).map { $0 != 0 }
    let range = Int(try rest.next(UInt8.self))
    guard let primaries = Primaries(rawValue: try rest.next(UInt8.self)) else { throw Unpacker.damage }
    let matrix = try rest.next(Int32.self)
    let aspect = Double(bitPattern: try rest.next())
    guard Self.dynamicRanges.indices.contains(range), aspect.isNormal, aspect > 0 else { throw Unpacker.damage }
    self.init(
      orientation: Orientation(isTransposed: flags[0], flipsX: flags[1], flipsY: flags[2]), aspect: aspect,
      dynamicRange: Self.dynamicRanges[range], primaries: primaries, field: nil, isFullRange: flags[3], matrix: matrix)
  }
}
