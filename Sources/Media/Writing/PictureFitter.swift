internal import CFFmpeg
import Support

/// Brings frames to the one size and pixel format of an encoder, untouched where they have it. Owned by one thread.
final class PictureFitter {
  /// Of the result.
  let size: PixelSize
  let format: AVPixelFormat
  private let scaler: Scaler = Scaler()

  init(_ frame: VideoFrame, encoder: String) {
    format = Self.format(for: frame.format.withoutRange, encoder: encoder)
    // H.264 and HEVC crop in whole chroma samples.
    let isSubsampled = av_pix_fmt_desc_get(format)?.pointee.log2_chroma_w != 0
    size = encoder.hasPrefix("libx26") && isSubsampled ? frame.size.roundedUpToEven : frame.size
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

  private static func format(for wanted: AVPixelFormat, encoder: String) -> AVPixelFormat {
    guard let list = avcodec_find_encoder_by_name(encoder).flatMap(ff_encoder_pixel_formats) else { return wanted }
    let offered = Array((0...).lazy.map { list[$0] }.prefix { $0 != AV_PIX_FMT_NONE })
    if offered.contains(wanted) { return wanted }
    let planar = offered.filter { format in
      guard let layout = av_pix_fmt_desc_get(format)?.pointee, format.isYUV, format == format.withoutRange else {
        return false
      }
      return av_pix_fmt_count_planes(format) == Int32(layout.nb_components)
    }
    // Few players take 4:4:4, which would be the nearest to RGB.
    let nearest = wanted.isRGB ? AV_PIX_FMT_YUV420P : wanted
    return avcodec_find_best_pix_fmt_of_list(planar + [AV_PIX_FMT_NONE], nearest, 0, nil)
  }
}

extension AVPixelFormat {
  /// Direct or through a palette.
  var isRGB: Bool {
    av_pix_fmt_desc_get(self).map { $0.pointee.flags & UInt64(AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL) != 0 } ?? false
  }
}
