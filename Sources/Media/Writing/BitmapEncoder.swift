internal import CFFmpeg
import Support

/// Encodes drawn pictures as an evenly paced video track. Owned by one thread.
package final class BitmapEncoder {
  package let format: StreamFormat
  private let encoder: Encoder
  private let size: PixelSize
  private let scaler: Scaler = Scaler()
  private let quantiser: FilterChain?
  private var count: Int64 = 0

  /// With a `palette` it makes indexed pictures, as GIF needs.
  package init(_ recipe: EncoderRecipe, size: PixelSize, framesPerSecond: Int, palette: Palette? = nil) throws {
    self.size = size
    quantiser = try palette?.makeQuantiser(size: size)
    encoder = try Encoder(recipe) { context, _ in
      context.pointee.width = Int32(size.width)
      context.pointee.height = Int32(size.height)
      context.pointee.pix_fmt = palette == nil ? AV_PIX_FMT_YUV420P : AV_PIX_FMT_PAL8
      context.pointee.time_base = AVRational(num: 1, den: Int32(framesPerSecond))
      context.pointee.thread_count = Machine.encoderThreads
      context.pointee.colorspace = AVCOL_SPC_BT709
      context.pointee.color_primaries = AVCOL_PRI_BT709
      context.pointee.flags |= AV_CODEC_FLAG_GLOBAL_HEADER
    }
    format = StreamFormat(encoder)
  }

  /// The packets that are ready, counted in frames. Nil asks for the last ones.
  package func encode(_ bitmap: Bitmap?) throws -> [Packet] {
    var pictures = try bitmap.map { [try convert($0)] } ?? []
    if let quantiser { pictures = try quantiser.process(pictures.last) }
    var packets: [Packet] = []
    for picture in pictures + (bitmap == nil ? [nil] : []) {
      try encoder.send(picture)
      while let packet = try encoder.receive() { packets.append(packet) }
    }
    return packets
  }

  private func convert(_ bitmap: Bitmap) throws -> RawFrame {
    let picture = try quantiser == nil ? RawFrame(size: size, format: AV_PIX_FMT_YUV420P) : RawFrame(copying: bitmap)
    if quantiser == nil {
      try scaler.convert(
        Planes(bitmap, size: size), to: Planes(picture.pointer), traits: .drawn, flags: ff_scale_accurately)
    }
    picture.pointer.pointee.pts = count
    count += 1
    return picture
  }
}

/// The 256 colours that best serve the pictures that it has been shown. Owned by one thread.
package final class Palette {
  private let counter: FilterChain

  package init(size: PixelSize) throws {
    counter = try FilterChain([Self.source(size), ("palettegen", "stats_mode=full"), ("buffersink", "")])
  }

  package func study(_ bitmap: Bitmap) throws { _ = try counter.process(RawFrame(copying: bitmap)) }

  fileprivate func makeQuantiser(size: PixelSize) throws -> FilterChain {
    guard let colours = try counter.process(nil).first else { throw Failure("cannot make a palette") }
    // An ordered dither stays the same from frame to frame, so that only what moves is stored.
    let chain = try FilterChain(
      [Self.source(size), ("paletteuse", "dither=bayer:bayer_scale=3:diff_mode=rectangle"), ("buffersink", "")],
      side: Self.source(PixelSize(width: 16, height: 16)))
    colours.pointer.pointee.pts = 0
    try chain.pushToSide(colours)
    return chain
  }

  private static func source(_ size: PixelSize) -> FilterChain.Stage {
    ("buffer", "video_size=\(size.width)x\(size.height):pix_fmt=bgra:time_base=1/25:pixel_aspect=1/1")
  }
}

extension RawFrame {
  fileprivate convenience init(copying bitmap: Bitmap) throws {
    try self.init(size: bitmap.size, format: AV_PIX_FMT_BGRA)
    av_image_copy_plane(
      pointer.pointee.data.0, pointer.pointee.linesize.0, bitmap.pixels.assumingMemoryBound(to: UInt8.self),
      Int32(bitmap.stride), Int32(bitmap.size.width * 4), Int32(bitmap.size.height))
    pointer.pointee.pts = 0
  }
}
