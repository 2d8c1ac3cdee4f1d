internal import CFFmpeg

extension AVPixelFormat {
  /// The plain twin of a "J" format. Given a J format, swscale converts the range whether asked to or not.
  var withoutRange: AVPixelFormat {
    switch self {
    case AV_PIX_FMT_YUVJ420P: AV_PIX_FMT_YUV420P
    case AV_PIX_FMT_YUVJ422P: AV_PIX_FMT_YUV422P
    case AV_PIX_FMT_YUVJ444P: AV_PIX_FMT_YUV444P
    case AV_PIX_FMT_YUVJ440P: AV_PIX_FMT_YUV440P
    case AV_PIX_FMT_YUVJ411P: AV_PIX_FMT_YUV411P
    default: self
    }
  }

  /// Whether it stores luma and chroma, as opposed to RGB, a palette or grey alone.
  var isYUV: Bool { (av_pix_fmt_desc_get(self)?.pointee.nb_components ?? 0) >= 3 && !isRGB }

  /// Direct or through a palette.
  var isRGB: Bool { has(flag: AV_PIX_FMT_FLAG_RGB) || hasPalette }
  var hasPalette: Bool { has(flag: AV_PIX_FMT_FLAG_PAL) }
  /// FFmpeg says so of every palette too, but few of those are transparent.
  var hasAlpha: Bool { has(flag: AV_PIX_FMT_FLAG_ALPHA) && !hasPalette }
  var bitDepth: Int { Int(av_pix_fmt_desc_get(self)?.pointee.comp.0.depth ?? 8) }

  /// Whether each component has a plane of its own.
  var isPlanar: Bool {
    av_pix_fmt_desc_get(self).map { av_pix_fmt_count_planes(self) == Int32($0.pointee.nb_components) } ?? false
  }

  /// How the colours of a planar format are stored.
  enum Colours {
    case rgb
    case yuv444
    case yuv422
    case yuv420
  }

  /// The nearest that a planar format has.
  var colours: Colours {
    guard !isRGB else { return .rgb }
    guard isYUV, let layout = av_pix_fmt_desc_get(self)?.pointee else { return .yuv420 }
    return layout.log2_chroma_w == 0 ? .yuv444 : layout.log2_chroma_h == 0 ? .yuv422 : .yuv420
  }

  /// The smallest planar format with at least this many bits.
  static func planar(_ colours: Colours, bitDepth: Int, hasAlpha: Bool) -> AVPixelFormat {
    let alpha = hasAlpha ? "a" : ""
    let stem =
      switch colours {
      case .rgb: "gbr\(alpha)p"
      case .yuv444: "yuv\(alpha)444p"
      case .yuv422: "yuv\(alpha)422p"
      case .yuv420: "yuv\(alpha)420p"
      }
    let formats = [8, 10, 12].filter { $0 >= bitDepth }.map { av_get_pix_fmt($0 == 8 ? stem : "\(stem)\($0)le") }
    return formats.first { $0 != AV_PIX_FMT_NONE } ?? av_get_pix_fmt(stem + "16le")
  }

  private func has(flag: Int32) -> Bool { (av_pix_fmt_desc_get(self)?.pointee.flags ?? 0) & UInt64(flag) != 0 }
}
