import EditModel
import Glibc
import Media
import Support

/// Guesses what a composition's frames take when they are encoded, from what they take in the source.
///
/// A source may be compressed hard or hardly at all, so it counts only in part, and usual footage for the rest.
struct Complexity {
  /// The level at which `frameBytes` is given.
  static let usualLevel: Double = 23
  /// Bytes grow more slowly than the picture's area, since a large picture has less detail in each pixel.
  static let areaExponent: Double = 0.75
  /// Of usual footage in H.264 at the usual level, for an area of one: 4.5 Mbit/s for 1080p30.
  private static let usualBytes: Double = 0.34

  /// How this footage compares with that.
  private let factor: Double
  /// Of a frame of the source.
  private let sourceBytes: Double
  private let sourceArea: Double

  init(_ job: CutJob, composition: Composition) {
    var bytes = 0.0
    var count = 0.0
    for stretch in composition.stretches where !job.isForeign(stretch.source) {
      let index = job.sources[stretch.source].index
      let frames = index.frames
      // A few frames say little without the rest of their GOP.
      let limit = frames.keyframe(after: stretch.frames.upperBound - 1) ?? frames.frameCount
      let whole = frames.keyframe(atOrBefore: stretch.frames.lowerBound)..<limit
      let total = whole.reduce(0) { $0 + Int(index.packets[index.packet(ofFrame: $1)].size) }
      bytes += Double(total) * Double(stretch.frames.count) / Double(whole.count)
      count += Double(stretch.frames.count)
    }
    sourceBytes = max(1, bytes / count)
    sourceArea = job.model.size.area
    let ratio = sourceBytes / (Self.usualBytes * pow(sourceArea, Self.areaExponent))
    factor = ratio < 1 ? pow(ratio, 0.8) : min(2.5, pow(ratio, 0.4))
  }

  /// In H.264 at the usual level.
  func frameBytes(at size: PixelSize) -> Double { factor * Self.usualBytes * pow(size.area, Self.areaExponent) }

  /// With the settings of `VideoRecipes` where no limit applies.
  func bytes(at size: PixelSize, frames: Int, codec: Codec, isEdge: Bool) -> Double {
    if codec.isIntraOnly || codec == .ffv1 || codec == .quickTimeAnimation {
      return sourceBytes * size.area / sourceArea * Double(frames)
    }
    // Relative to the usual level, as measured on footage of cameras, films and screens.
    let cost: Double =
      switch codec {
      case .h264: isEdge ? 4 : 2
      case .hevc: isEdge ? 2.4 : 1.4
      case .av1: isEdge ? 3 : 1.5
      case .vp9: isEdge ? 3.6 : 1.5
      case .mpeg2, .h263: isEdge ? 3 : 2
      default: 4
      }
    // The first frame is a whole picture.
    return frameBytes(at: size) * cost * Double(frames + 4)
  }

  func gifBytes(at size: PixelSize, frames: Int) -> Double {
    size.area * (0.5 + min(0.6, 0.4 * factor) * Double(frames - 1))
  }
}
