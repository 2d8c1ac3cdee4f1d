internal import CFFmpeg
import Support

/// How stored pixels map to the screen: first an optional transposition, then flips.
package struct Orientation: Hashable, Sendable {
  package static let upright: Orientation = Orientation(isTransposed: false, flipsX: false, flipsY: false)

  package let isTransposed: Bool
  package let flipsX: Bool
  package let flipsY: Bool

  package var isMirrored: Bool { isTransposed == (flipsX == flipsY) }

  /// Degrees clockwise, after any left-right mirroring.
  package var rotation: Int { isTransposed ? (flipsX ? 90 : 270) : (flipsY ? 180 : 0) }
}

extension Orientation {
  /// From a display matrix, to the nearest quarter turn. All of it is read, because an angle alone hides a mirror.
  init?(matrix: UnsafePointer<UInt8>?, size: Int) {
    guard let matrix, size >= 36 else { return nil }
    let m = (0..<5).map { UnsafeRawPointer(matrix).loadUnaligned(fromByteOffset: $0 * 4, as: Int32.self) }
    isTransposed = m[1].magnitude > m[0].magnitude
    (flipsX, flipsY) = isTransposed ? (m[3] < 0, m[1] < 0) : (m[0] < 0, m[4] < 0)
  }
}

/// What the container says about its pictures; it applies where a frame says nothing itself.
struct ContainerTraits: Sendable {
  let orientation: Orientation?
  let pixelAspect: Double?
  let matrix: AVColorSpace
  let transfer: AVColorTransferCharacteristic
  let primaries: AVColorPrimaries
  let range: AVColorRange
  let margins: ContainerCrop.Margins?

  init(_ stream: UnsafeMutablePointer<AVStream>) {
    var size = 0
    let data = ff_stream_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, &size)
    orientation = Orientation(matrix: data, size: size)
    pixelAspect = stream.pointee.sample_aspect_ratio.positiveValue
    let parameters = stream.pointee.codecpar.pointee
    matrix = parameters.color_space
    transfer = parameters.color_trc
    primaries = parameters.color_primaries
    range = parameters.color_range
    margins = ContainerCrop.Margins(stream)
  }
}

/// Everything beside its samples that showing a picture takes. Read from each frame, as it can change mid-stream.
package struct PictureTraits: Equatable, Sendable {
  package enum DynamicRange: String, Sendable {
    case standard = "SDR"
    case perceptualQuantizer = "PQ"
    case hybridLogGamma = "HLG"
  }

  /// Those of standard definition are close enough to BT.709 to count as that, as they do in most players.
  enum Primaries: UInt8, Sendable {
    case bt709
    case p3
    case bt2020
  }

  enum Field: Sendable {
    case top
    case bottom
  }

  package let orientation: Orientation
  /// Width over height, as shown.
  package internal(set) var aspect: Double
  package let dynamicRange: DynamicRange
  var primaries: Primaries = .bt709
  /// The earlier field of an interlaced picture.
  var field: Field?
  var isFullRange: Bool
  /// One of swscale's `SWS_CS_` values.
  var matrix: Int32
  /// What has been cut off the stored picture.
  var crop: ContainerCrop?

  package var isInterlaced: Bool { field != nil }
  package var isCropped: Bool { crop != nil }

  /// For pictures that the program draws itself.
  static let drawn: PictureTraits = PictureTraits(
    orientation: .upright, aspect: 1, dynamicRange: .standard, field: nil, isFullRange: false, matrix: SWS_CS_ITU709)
}

extension PictureTraits {
  /// The same for the picture with `crop` applied, or for nil without the crop that it has.
  func cropped(by crop: ContainerCrop?) -> PictureTraits {
    func stretch(_ crop: ContainerCrop?) -> Double {
      crop.map { PixelSize(width: $0.columns.count, height: $0.rows.count).aspect / $0.storedSize.aspect } ?? 1
    }
    let change = stretch(crop) / stretch(self.crop)
    var traits = self
    traits.crop = crop
    traits.aspect *= orientation.isTransposed ? 1 / change : change
    return traits
  }

  init(_ pointer: UnsafeMutablePointer<AVFrame>, container: ContainerTraits) {
    let frame = pointer.pointee
    let ownMatrix = av_frame_get_side_data(pointer, AV_FRAME_DATA_DISPLAYMATRIX)?.pointee
    orientation = container.orientation ?? Orientation(matrix: ownMatrix?.data, size: ownMatrix?.size ?? 0) ?? .upright
    let pixelAspect = (container.pixelAspect ?? frame.sample_aspect_ratio.positiveValue).flatMap {
      (0.1...10).contains($0) ? $0 : nil
    }
    let codedAspect = PixelSize(width: Int(frame.width), height: Int(frame.height)).aspect * (pixelAspect ?? 1)
    aspect = orientation.isTransposed ? 1 / codedAspect : codedAspect
    field = ff_frame_is_interlaced(pointer) == 0 ? nil : ff_frame_is_top_field_first(pointer) != 0 ? .top : .bottom

    dynamicRange =
      switch frame.color_trc == AVCOL_TRC_UNSPECIFIED ? container.transfer : frame.color_trc {
      case AVCOL_TRC_SMPTE2084: .perceptualQuantizer
      case AVCOL_TRC_ARIB_STD_B67: .hybridLogGamma
      default: .standard
      }
    primaries =
      switch frame.color_primaries == AVCOL_PRI_UNSPECIFIED ? container.primaries : frame.color_primaries {
      case AVCOL_PRI_BT2020: .bt2020
      case AVCOL_PRI_SMPTE431, AVCOL_PRI_SMPTE432: .p3
      case AVCOL_PRI_UNSPECIFIED, AVCOL_PRI_RESERVED, AVCOL_PRI_RESERVED0: dynamicRange == .standard ? .bt709 : .bt2020
      default: .bt709
      }
    let range = frame.color_range == AVCOL_RANGE_UNSPECIFIED ? container.range : frame.color_range
    isFullRange = range == AVCOL_RANGE_JPEG || AVPixelFormat(frame.format).withoutRange.rawValue != frame.format
    // Untagged HD is BT.709 by convention, and untagged SD is BT.601.
    let untagged =
      dynamicRange != .standard
      ? SWS_CS_BT2020 : frame.width >= 1280 || frame.height > 576 ? SWS_CS_ITU709 : SWS_CS_ITU601
    matrix =
      switch frame.colorspace == AVCOL_SPC_UNSPECIFIED ? container.matrix : frame.colorspace {
      case AVCOL_SPC_BT709: SWS_CS_ITU709
      case AVCOL_SPC_BT470BG, AVCOL_SPC_SMPTE170M: SWS_CS_ITU601
      case AVCOL_SPC_BT2020_NCL, AVCOL_SPC_BT2020_CL: SWS_CS_BT2020
      case AVCOL_SPC_SMPTE240M: SWS_CS_SMPTE240M
      case AVCOL_SPC_FCC: SWS_CS_FCC
      default: untagged
      }
  }
}
