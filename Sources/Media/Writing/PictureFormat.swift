internal import CFFmpeg
import Support

/// How a frame's picture is stored and shown. Frames that agree in all of it can follow each other in one track.
package struct PictureFormat: Hashable, Sendable {
  package let size: PixelSize
  package let displaySize: PixelSize
  package let orientation: Orientation
  /// FFmpeg's name for the pixel format.
  package let samples: String
  package let colours: ColourCoding
  package let isInterlaced: Bool
  private let crop: ContainerCrop?

  package init(_ frame: VideoFrame) {
    size = frame.size
    displaySize = frame.displaySize
    orientation = frame.traits.orientation
    samples = String(optional: av_get_pix_fmt_name(frame.format.withoutRange)) ?? "unknown"
    colours = ColourCoding(frame)
    isInterlaced = frame.traits.isInterlaced
    crop = frame.traits.crop
  }
}

/// Which colour a picture's samples stand for.
package struct ColourCoding: Hashable, Sendable {
  /// Of a picture that was tone-mapped.
  static let standard: ColourCoding = ColourCoding(
    dynamicRange: .standard, primaries: .bt709, matrix: SWS_CS_ITU709, isFullRange: false)

  package let dynamicRange: PictureTraits.DynamicRange
  let primaries: PictureTraits.Primaries
  /// One of swscale's `SWS_CS_` values. For RGB and grey, this and the range say how they become YUV.
  let matrix: Int32
  let isFullRange: Bool

  /// For `Scaler`.
  var traits: PictureTraits {
    PictureTraits(
      orientation: .upright, aspect: 1, dynamicRange: dynamicRange, primaries: primaries, field: nil,
      isFullRange: isFullRange, matrix: matrix)
  }

  /// The shares of red and of blue in luma.
  static func weights(ofMatrix matrix: Int32) -> (red: Float, blue: Float) {
    switch matrix {
    case SWS_CS_ITU709, SWS_CS_SMPTE240M: (0.2126, 0.0722)
    case SWS_CS_BT2020: (0.2627, 0.0593)
    default: (0.299, 0.114)
    }
  }
}

extension ColourCoding {
  init(_ frame: VideoFrame) {
    dynamicRange = frame.traits.dynamicRange
    primaries = frame.traits.primaries
    matrix = frame.format.isYUV ? frame.traits.matrix : SWS_CS_ITU709
    isFullRange = frame.format.isYUV && frame.traits.isFullRange
  }
}
