internal import CFFmpeg
import Support

/// How much of a frame its proxy keeps.
package struct ProxyQuality: Equatable, Sendable {
  /// The most that it has; a smaller frame keeps its size.
  package let pixels: Int
  /// 2 is the best, 31 the smallest.
  package let quantiser: Int

  package init(pixels: Int, quantiser: Int) {
    self.pixels = pixels
    self.quantiser = quantiser
  }

  func size(for frame: VideoFrame) -> PixelSize {
    let factor = (Double(pixels) / Double(frame.size.width * frame.size.height)).squareRoot()
    return frame.size.scaled(by: min(1, factor)).roundedUpToEven
  }
}

extension PictureTraits {
  /// A proxy holds only one field of an interlaced frame.
  var ofProxy: PictureTraits {
    var traits = self
    traits.field = nil
    return traits
  }
}

/// Shrinks frames and compresses them, a packet for each and without delay. Owned by one thread.
final class ProxyEncoder {
  private let recipe: EncoderRecipe
  private let format: AVPixelFormat
  private let scaler: Scaler = Scaler()
  private var shrunk: RawFrame?
  private var open: (encoder: Encoder, size: PixelSize)?
  private var count: Int64 = 0

  init(_ recipe: EncoderRecipe, _ format: AVPixelFormat) {
    self.recipe = recipe
    self.format = format
  }

  func encode(_ frame: VideoFrame, quality: ProxyQuality, isKeyframe: Bool) throws -> Packet {
    let size = quality.size(for: frame)
    let picture = try RawFrame.reusing(&shrunk, size: size, format: format)
    try scaler.scaleQuickly(
      Planes(shownPartOf: frame), to: Planes(picture.pointer), traits: frame.traits, otherwise: ff_scale_area)
    count += 1
    picture.pointer.pointee.pts = count
    picture.pointer.pointee.quality = Int32(quality.quantiser) * FF_QP2LAMBDA
    picture.pointer.pointee.pict_type = isKeyframe ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE
    let encoder = try encoder(for: size)
    try encoder.send(picture)
    guard let packet = try encoder.receive() else { throw Failure("cannot compress a preview picture") }
    return packet
  }

  private func encoder(for size: PixelSize) throws -> Encoder {
    if let open, open.size == size { return open.encoder }
    let encoder = try Encoder(recipe) { context, _ in
      context.pointee.width = Int32(size.width)
      context.pointee.height = Int32(size.height)
      context.pointee.pix_fmt = format
      if format != format.withoutRange { context.pointee.color_range = AVCOL_RANGE_JPEG }
      context.pointee.time_base = AVRational(num: 1, den: 25)
      context.pointee.flags |= AV_CODEC_FLAG_QSCALE
    }
    open = (encoder, size)
    return encoder
  }
}
