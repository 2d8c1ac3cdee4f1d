internal import CFFmpeg
import Support

/// Shrinks frames to a few samples, for comparing them. Owned by one thread.
package final class FrameShrinker {
  private let size: PixelSize
  private let scaler: Scaler = Scaler()
  private var shrunk: RawFrame?

  package init(to size: PixelSize) { self.size = size }

  /// Luma and both chroma planes, one after the other, each of the full size and with 8 bits.
  package func samples(of frame: VideoFrame) throws -> [UInt8] {
    let target = Planes(try RawFrame.reusing(&shrunk, size: size, format: AV_PIX_FMT_YUV444P).pointer)
    try scaler.scaleQuickly(Planes(shownPartOf: frame), to: target, traits: frame.traits, otherwise: ff_scale_area)
    var samples = [UInt8](repeating: 0, count: 3 * size.width * size.height)
    av_image_copy_to_buffer(
      &samples, Int32(samples.count), target.data.map { UnsafePointer($0) }, target.strides, target.format,
      Int32(size.width), Int32(size.height), 1)
    return samples
  }
}
