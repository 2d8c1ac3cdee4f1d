internal import CFFmpeg
import Support

/// Gives the brightness of frames, upright. Owned by one thread.
package final class LumaReader {
  private let scaler: Scaler = Scaler()

  package init() {}

  /// At `size`, once it has been turned clockwise by `degrees`. The usual frame takes no copy.
  package func luma(of frame: VideoFrame, size: PixelSize, turnedBy degrees: Int = 0) throws -> LumaPicture {
    let turn = frame.traits.orientation.turned(by: degrees)
    let stored = turn.isTransposed ? size.transposed : size
    var raw = frame.raw
    let source = Planes(raw.pointer)
    let hasPlane = source.format.isYUV && source.format.workable == source.format && source.format.bitDepth == 8
    if !hasPlane || source.size != stored || turn != .upright {
      raw = try RawFrame(size: stored, format: AV_PIX_FMT_GRAY8)
      try withExtendedLifetime(frame) {
        try scaler.convert(source, to: Planes(raw.pointer), traits: frame.traits, flags: ff_scale_bilinear)
      }
      if turn != .upright { raw = try raw.turned(turn) }
    }
    let planes = Planes(raw.pointer)
    return LumaPicture(allocated(planes.data[0]), size: size, stride: Int(planes.strides[0]), owner: raw)
  }
}
