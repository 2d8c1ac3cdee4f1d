internal import CFFmpeg
import Support

/// A frame shrunk and JPEG-compressed: cheap to keep by the thousand, and quick to show during motion.
package final class SmallCopy: Sendable {
  package let number: Int
  let traits: PictureTraits
  let jpeg: [UInt8]

  init(number: Int, traits: PictureTraits, jpeg: [UInt8]) {
    (self.number, self.traits, self.jpeg) = (number, traits, jpeg)
  }

  package var byteCount: Int { jpeg.count }
}

/// Makes and opens small copies. They keep their frame's colour encoding, so they show in the same colours.
/// Owned by one thread.
package final class SmallCopyCoder {
  private static let pixels: Double = 640 * 360
  /// The JPEG quantiser: 2 is the best, 31 the smallest.
  private static let quantiser: Int32 = 7

  private let scaler: Scaler = Scaler()
  private var shrunk: RawFrame?
  private var encoder: UnsafeMutablePointer<AVCodecContext>?
  private var decoder: Decoder?

  package init() {}

  deinit { avcodec_free_context(&encoder) }

  package func copy(of frame: VideoFrame) throws -> SmallCopy {
    let source = Planes(shownPartOf: frame)
    let factor = min(1, (Self.pixels / Double(frame.size.width * frame.size.height)).squareRoot())
    let size = PixelSize(width: Int(Double(frame.size.width) * factor), height: Int(Double(frame.size.height) * factor))
      .roundedUpToEven
    var traits = frame.traits
    traits.field = nil
    // The encoder wants the "J" label; the samples keep whatever range `traits` gives.
    let picture = try RawFrame.reusing(&shrunk, size: size, format: AV_PIX_FMT_YUVJ420P)
    try scaler.convert(source, to: Planes(picture.pointer), traits: traits, flags: ff_scale_area)

    let (encoder, packet) = (try encoder(for: size), Packet())
    picture.pointer.pointee.quality = Self.quantiser * FF_QP2LAMBDA
    picture.pointer.pointee.pts = max(0, picture.pointer.pointee.pts) + 1
    guard avcodec_send_frame(encoder, picture.pointer) >= 0, avcodec_receive_packet(encoder, packet.pointer) >= 0 else {
      throw Failure("cannot compress a preview picture")
    }
    return SmallCopy(number: frame.number, traits: traits, jpeg: Array(packet.bytes))
  }

  package func frame(from copy: SmallCopy) throws -> VideoFrame {
    let decoder = try self.decoder ?? Decoder(codec: AV_CODEC_ID_MJPEG)
    self.decoder = decoder
    let packet = Packet()
    if av_new_packet(packet.pointer, Int32(copy.jpeg.count)) >= 0 {
      packet.pointer.pointee.data.update(from: copy.jpeg, count: copy.jpeg.count)
      decoder.send(packet)
    }
    guard case .frame(let raw) = decoder.receive() else { throw Failure("cannot open a preview picture") }
    return VideoFrame(raw, number: copy.number, traits: copy.traits)
  }

  private func encoder(for size: PixelSize) throws -> UnsafeMutablePointer<AVCodecContext> {
    if let encoder, Int(encoder.pointee.width) == size.width, Int(encoder.pointee.height) == size.height {
      return encoder
    }
    avcodec_free_context(&encoder)
    let codec = avcodec_find_encoder(AV_CODEC_ID_MJPEG)
    let context = allocated(avcodec_alloc_context3(codec))
    encoder = context
    (context.pointee.width, context.pointee.height) = (Int32(size.width), Int32(size.height))
    (context.pointee.pix_fmt, context.pointee.color_range) = (AV_PIX_FMT_YUVJ420P, AVCOL_RANGE_JPEG)
    context.pointee.time_base = AVRational(num: 1, den: 25)
    context.pointee.flags |= AV_CODEC_FLAG_QSCALE
    // Optimal tables would take a second pass.
    av_opt_set(context.pointee.priv_data, "huffman", "default", 0)
    guard avcodec_open2(context, codec, nil) >= 0 else {
      avcodec_free_context(&encoder)
      throw Failure("this FFmpeg has no JPEG encoder")
    }
    return context
  }
}
