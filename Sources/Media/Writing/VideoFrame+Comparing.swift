internal import CFFmpeg
import Glibc

extension VideoFrame {
  /// Whether the decoder met errors in this picture, or lacked one that it refers to.
  package var isDamaged: Bool {
    raw.pointer.pointee.decode_error_flags != 0 || raw.pointer.pointee.flags & AV_FRAME_FLAG_CORRUPT != 0
  }

  package var isFullRange: Bool { traits.isFullRange && !format.isRGB }

  package var bitDepth: Int { format.bitDepth }
  package var isRGB: Bool { format.isRGB }
  package var hasAlpha: Bool { format.hasAlpha }

  package func hasSameSamples(as other: VideoFrame) -> Bool {
    let mine = Planes(raw.pointer)
    let theirs = Planes(other.raw.pointer)
    guard mine.size == theirs.size, mine.format == theirs.format, let layout = av_pix_fmt_desc_get(format)?.pointee
    else { return false }
    return (0..<Int(max(0, av_pix_fmt_count_planes(format)))).allSatisfy { plane in
      guard let left = mine.data[plane], let right = theirs.data[plane] else { return false }
      let length = Int(max(0, av_image_get_linesize(format, Int32(size.width), Int32(plane))))
      let rows = -(-size.height >> (plane == 1 || plane == 2 ? layout.log2_chroma_h : 0))
      return (0..<rows).allSatisfy {
        memcmp(left + $0 * Int(mine.strides[plane]), right + $0 * Int(theirs.strides[plane]), length) == 0
      }
    }
  }
}
