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
    (self.size, format) = (size, AV_PIX_FMT_BGRA)
  }

  /// What is shown of a frame: of an interlaced one, only the earlier field, which has no combing.
  init(shownPartOf frame: VideoFrame) {
    self.init(frame.raw.pointer)
    guard let field = frame.traits.field, format.isYUV, size.height >= 8 else { return }
    if field == .bottom { data = zip(data, strides).map { $0?.advanced(by: Int($1)) } }
    strides = strides.map { $0 * 2 }
    size = PixelSize(width: size.width, height: size.height / 4 * 2)
  }

  /// False unless both are 8-bit 4:2:0, and `target` is at least half as large each way but no larger.
  func shrinkQuickly(into target: Planes) -> Bool {
    format == AV_PIX_FMT_YUV420P && target.format == format
      && (0..<3).allSatisfy { plane in
        func side(_ length: Int) -> Int32 { Int32(plane == 0 ? length : (length + 1) / 2) }
        return shrink_plane(
          data[plane], strides[plane], side(size.width), side(size.height), target.data[plane], target.strides[plane],
          side(target.size.width), side(target.size.height))
      }
  }
}

/// Scales and converts pixels, setting swscale up again only when something changes. Owned by one thread.
final class Scaler {
  private struct Setup: Equatable {
    let from: PixelSize
    let to: PixelSize
    let formats: [AVPixelFormat]
    let flags: Int32
    let matrix: Int32
    let isFullRange: Bool
  }

  private var setup: Setup?
  private var context: ff_scaler?

  deinit { sws_freeContext(context) }

  /// `traits` describe the YUV side. Between two YUV formats the matrix and the range stay as they are.
  func convert(_ source: Planes, to target: Planes, traits: PictureTraits, flags: Int32) throws {
    let wanted = Setup(
      from: source.size, to: target.size, formats: [source.format, target.format], flags: flags, matrix: traits.matrix,
      isFullRange: traits.isFullRange)
    if wanted != setup {
      sws_freeContext(context)
      context = sws_getContext(
        Int32(source.size.width), Int32(source.size.height), source.format,
        Int32(target.size.width), Int32(target.size.height), target.format, flags, nil, nil, nil)
      if context != nil, source.format.isYUV != target.format.isYUV {
        let (table, range) = (sws_getCoefficients(traits.matrix), traits.isFullRange ? Int32(1) : 0)
        sws_setColorspaceDetails(
          context, table, source.format.isYUV ? range : 1, table, target.format.isYUV ? range : 1, 0, 1 << 16, 1 << 16)
      }
      setup = wanted
    }
    guard context != nil else {
      throw Failure("cannot convert a \(source.size.width)x\(source.size.height) picture of this format")
    }
    sws_scale(
      context, source.data.map { UnsafePointer($0) }, source.strides, 0, Int32(source.size.height), target.data,
      target.strides)
  }
}

extension RawFrame {
  /// An uninitialised picture.
  convenience init(size: PixelSize, format: AVPixelFormat) throws {
    self.init()
    (pointer.pointee.width, pointer.pointee.height) = (Int32(size.width), Int32(size.height))
    pointer.pointee.format = format.rawValue
    guard av_frame_get_buffer(pointer, 64) >= 0 else {
      throw Failure("not enough memory for a \(size.width)x\(size.height) picture")
    }
  }

  /// `existing` if it is such a picture already, else a new one.
  static func reusing(_ existing: inout RawFrame?, size: PixelSize, format: AVPixelFormat) throws -> RawFrame {
    if let existing, Planes(existing.pointer).size == size, existing.pointer.pointee.format == format.rawValue {
      return existing
    }
    let frame = try RawFrame(size: size, format: format)
    existing = frame
    return frame
  }
}

extension PixelSize {
  var roundedUpToEven: PixelSize { PixelSize(width: (width + 1) & ~1, height: (height + 1) & ~1) }
}
