internal import CFFmpeg
internal import CKernels
import Support

/// A view of pixels in memory. It owns nothing.
struct Planes {
  var data: [UnsafeMutablePointer<UInt8>?]
  var strides: [Int32]
  var size: PixelSize
  let format: AVPixelFormat

  init(_ pointer: UnsafeMutablePointer<AVFrame>) {
    let frame = pointer.pointee
    data = [frame.data.0, frame.data.1, frame.data.2, frame.data.3]
    strides = [frame.linesize.0, frame.linesize.1, frame.linesize.2, frame.linesize.3]
    size = PixelSize(width: Int(frame.width), height: Int(frame.height))
    format = AVPixelFormat(frame.format).withoutRange
  }

  init(_ bitmap: Bitmap, size: PixelSize) {
    data = [bitmap.pixels.assumingMemoryBound(to: UInt8.self), nil, nil, nil]
    strides = [Int32(bitmap.stride), 0, 0, 0]
    self.size = size
    format = AV_PIX_FMT_BGRA
  }

  /// What is shown of a frame: of an interlaced one, only the earlier field, which has no combing.
  init(shownPartOf frame: VideoFrame) {
    self.init(frame.raw.pointer)
    guard let field = frame.traits.field, format.isYUV, size.height >= 8 else { return }
    if field == .bottom { data = zip(data, strides).map { $0?.advanced(by: Int($1)) } }
    strides = strides.map { $0 * 2 }
    size = PixelSize(width: size.width, height: size.height / 4 * 2)
  }

  /// Luma and both chroma planes as the kernels take them. Nil for any other way of storing a picture.
  var forKernels: [Plane]? {
    guard format.isYUV, format.isPlanar, let layout = av_pix_fmt_desc_get(format)?.pointee,
      (8...14).contains(layout.comp.0.depth), layout.comp.0.shift == 0, layout.flags & UInt64(AV_PIX_FMT_FLAG_BE) == 0
    else { return nil }
    return (0..<3).map { plane in
      func side(_ length: Int, _ shift: UInt8) -> Int32 { Int32(plane == 0 ? length : -(-length >> shift)) }
      return Plane(
        data: data[plane], stride: strides[plane], width: side(size.width, layout.log2_chroma_w),
        height: side(size.height, layout.log2_chroma_h), bits: layout.comp.0.depth)
    }
  }

  /// Scales with the program's own kernel, several times as fast as swscale. False if it does not take the formats.
  func scale(into target: Planes, using code: KernelCode) -> Bool {
    guard let from = forKernels, let to = target.forKernels else { return false }
    return zip(from, to).allSatisfy { scale_plane($0, $1, code == .vector) }
  }
}

/// The kernels come in two forms. The scalar one is the reference that the vector one is tested against.
enum KernelCode {
  case scalar
  case vector

  static let fastest: KernelCode = has_vector_kernels() ? .vector : .scalar
}
