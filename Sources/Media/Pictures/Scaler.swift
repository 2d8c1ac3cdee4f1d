internal import CFFmpeg
import Support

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

  /// Like `convert`, but by the vector kernel wherever that takes the formats.
  func scaleQuickly(_ source: Planes, to target: Planes, traits: PictureTraits, otherwise flags: Int32) throws {
    if KernelCode.fastest == .vector, source.scale(into: target, using: .vector) { return }
    try convert(source, to: target, traits: traits, flags: flags)
  }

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
        let table = sws_getCoefficients(traits.matrix)
        let range: Int32 = traits.isFullRange ? 1 : 0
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
    pointer.pointee.width = Int32(size.width)
    pointer.pointee.height = Int32(size.height)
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
