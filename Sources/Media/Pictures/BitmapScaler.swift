internal import CFFmpeg
import Support

/// Scales finished pictures. Owned by one thread.
package final class BitmapScaler {
  private let scaler: Scaler = Scaler()

  package init() {}

  /// `frame` is the one that `source` shows.
  package func draw(_ source: Bitmap, of frame: VideoFrame, into target: Bitmap) throws {
    try scaler.convert(
      Planes(source, size: source.size), to: Planes(target, size: target.size), traits: frame.traits,
      flags: ff_scale_accurately)
  }
}
