internal import CFFmpeg
import Support

/// Brings frames to the one size and pixel format of an encoder, untouched where they have it. Owned by one thread.
final class PictureFitter {
  /// Of the result.
  let size: PixelSize
  let format: AVPixelFormat
  private let scaler: Scaler = Scaler()

  /// The result has the `wanted` format if the encoder takes it, and else the nearest.
  init(_ frame: VideoFrame, encoder: EncoderRecipe, wanted: AVPixelFormat, keepsRGB: Bool) {
    let codec = avcodec_find_encoder_by_name(encoder.name)
    // At 480 lines, DV has no 4:2:0.
    let isNTSC = codec?.pointee.id == AV_CODEC_ID_DVVIDEO && frame.size.height == 480 && wanted.colours == .yuv420
    format = isNTSC ? AV_PIX_FMT_YUV411P : Self.format(for: wanted.withoutRange, codec: codec, keepsRGB: keepsRGB)
    // H.264 and HEVC crop in whole chroma samples.
    let cropsInChroma = codec.flatMap { NALSyntax(Codec($0.pointee.id)) } != nil
    let isSubsampled = av_pix_fmt_desc_get(format)?.pointee.log2_chroma_w != 0
    size = cropsInChroma && isSubsampled ? frame.size.roundedUpToEven : frame.size
  }

  /// A frame that the caller may relabel.
  func fit(_ frame: VideoFrame) throws -> RawFrame {
    var picture = RawFrame()
    if frame.size == size, frame.format.withoutRange == format {
      av_frame_ref(picture.pointer, frame.raw.pointer)
      picture.pointer.pointee.format = format.rawValue
    } else {
      picture = try RawFrame(size: size, format: format)
      av_frame_copy_props(picture.pointer, frame.raw.pointer)
      var traits = frame.traits
      if frame.format.isRGB { traits.isFullRange = false }
      try scaler.convert(
        Planes(frame.raw.pointer), to: Planes(picture.pointer), traits: traits, flags: ff_scale_bicubic)
    }
    return picture
  }

  private static func format(for wanted: AVPixelFormat, codec: UnsafePointer<AVCodec>?, keepsRGB: Bool)
    -> AVPixelFormat
  {
    guard let list = codec.flatMap(ff_encoder_pixel_formats) else { return wanted }
    var offered = Array((0...).lazy.map { list[$0] }.prefix { $0 != AV_PIX_FMT_NONE })
    // FFmpeg 8 lists other kinds of transparent VP9, but calls them experimental and refuses them.
    if codec?.pointee.id == AV_CODEC_ID_VP9 { offered.removeAll { $0.hasAlpha && $0 != AV_PIX_FMT_YUVA420P } }
    if offered.contains(wanted), keepsRGB || !wanted.isRGB { return wanted }
    let yuv = offered.filter { $0.isYUV && $0.isPlanar && $0 == $0.withoutRange }
    let rgb = offered.filter { $0.isRGB && !$0.hasPalette }
    let staysRGB = (wanted.isRGB && keepsRGB && !rgb.isEmpty) || yuv.isEmpty
    // Few players take 4:4:4, which would be the nearest to RGB.
    let nearest = wanted.isRGB && !staysRGB ? .planar(.yuv420, bitDepth: 8, hasAlpha: wanted.hasAlpha) : wanted
    // FFmpeg would give up bits or colours to keep alpha, which only some of an encoder's formats have.
    let candidates = (staysRGB ? rgb : yuv).filter { wanted.hasAlpha || !$0.hasAlpha }
    return avcodec_find_best_pix_fmt_of_list(candidates + [AV_PIX_FMT_NONE], nearest, wanted.hasAlpha ? 1 : 0, nil)
  }
}
