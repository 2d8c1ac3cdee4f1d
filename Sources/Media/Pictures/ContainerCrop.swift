internal import CFFmpeg
import Support

/// The part of a stored picture that its container says to show: QuickTime's `clap` or Matroska's PixelCrop. FFmpeg
/// reads it from 7.1 on, and leaves applying it to its caller.
struct ContainerCrop: Hashable, Sendable {
  /// In pixels, as the container states them.
  struct Margins: Sendable {
    let top: Int
    let bottom: Int
    let left: Int
    let right: Int

    init?(_ stream: UnsafeMutablePointer<AVStream>) {
      var size = 0
      guard let data = ff_stream_side_data(stream, AVPacketSideDataType(ff_side_data_crop), &size), size >= 16 else {
        return nil
      }
      func margin(_ index: Int) -> Int {
        Int(UInt32(littleEndian: UnsafeRawPointer(data).loadUnaligned(fromByteOffset: index * 4, as: UInt32.self)))
      }
      top = margin(0)
      bottom = margin(1)
      left = margin(2)
      right = margin(3)
    }
  }

  let storedSize: PixelSize
  let columns: Range<Int>
  let rows: Range<Int>

  /// Nil if the margins are empty, or leave no picture.
  init?(_ margins: Margins, of frame: RawFrame) {
    let stored = Planes(frame.pointer)
    let width = stored.size.width - margins.left - margins.right
    let height = stored.size.height - margins.top - margins.bottom
    guard width > 0, height > 0, PixelSize(width: width, height: height) != stored.size,
      let layout = av_pix_fmt_desc_get(stored.format)?.pointee, layout.flags & UInt64(AV_PIX_FMT_FLAG_BITSTREAM) == 0
    else { return nil }
    // Any other start would swap the chroma samples of a packed format, or the fields of an interlaced picture.
    let columnStep = stored.format.isPlanar ? 1 : 1 << Int(layout.log2_chroma_w)
    let rowStep = ff_frame_is_interlaced(frame.pointer) == 0 ? 1 : 2 << Int(layout.log2_chroma_h)
    let left = margins.left / columnStep * columnStep
    let top = margins.top / rowStep * rowStep
    storedSize = stored.size
    columns = left..<left + width
    rows = top..<top + height
  }

  func apply(to frame: RawFrame) throws -> RawFrame { try frame.view(columns: columns, rows: rows) }

  /// Puts black margins around a picture of the cropped size.
  func pad(_ frame: RawFrame, isFullRange: Bool) throws -> RawFrame {
    let format = AVPixelFormat(frame.pointer.pointee.format)
    let padded = try RawFrame(size: storedSize, format: format)
    var planes = Planes(padded.pointer)
    av_image_fill_black(
      &planes.data, planes.strides.map(Int.init), format, isFullRange ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG,
      Int32(storedSize.width), Int32(storedSize.height))
    let inside = try apply(to: padded)
    let status = withExtendedLifetime(inside) { av_frame_copy(inside.pointer, frame.pointer) }
    guard status >= 0 else { throw Failure("cannot restore the picture's margins: \(errorText(status))") }
    av_frame_copy_props(padded.pointer, frame.pointer)
    return padded
  }
}

extension StreamFormat {
  /// An encoder's pictures are cropped already.
  func removeCrop() { sideData[ff_side_data_crop] = nil }
}
