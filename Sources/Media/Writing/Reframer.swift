internal import CFFmpeg
import Support

/// Redraws frames by a layout. The results are upright and progressive, and have square pixels. Owned by one thread.
package final class Reframer {
  /// How finely the results store their colours.
  package enum Samples {
    case likeSource
    /// 4:2:0, which every player takes, with eight bits unless it is HDR.
    case common
    /// 4:4:4, for pictures that go on to become RGB.
    case full
  }

  /// The part of the source to keep, its clockwise turn in degrees, the result's size, and the watermark's area in that.
  package typealias Layout = (crop: PixelRect, rotation: Int, size: PixelSize, mark: PixelRect?)

  package let toneMaps: Bool
  private let layout: Layout
  private let source: PixelSize
  private let mark: Bitmap?
  private let samples: Samples
  private let scaler: Scaler = Scaler()
  private let colourer: Scaler = Scaler()
  private let converter: PictureConverter = PictureConverter(quality: .best)
  /// The first frame settles these.
  private var format: AVPixelFormat?
  private var stamp: MarkStamp?

  /// `source` is the size in which the layout's crop is measured. `toneMaps` turns HDR into SDR.
  package init(_ layout: Layout, source: PixelSize, mark: Bitmap?, samples: Samples, toneMaps: Bool) {
    self.layout = layout
    self.source = source
    self.mark = mark
    self.samples = samples
    self.toneMaps = toneMaps
  }

  package func redraw(_ given: VideoFrame) throws -> VideoFrame {
    let frame = try given.deinterlaced()
    let turn = frame.traits.orientation.turned(by: layout.rotation)
    let format = format ?? workingFormat(for: frame, isTransposed: turn.isTransposed)
    self.format = format
    var traits = PictureTraits(
      orientation: .upright, aspect: layout.size.aspect, dynamicRange: frame.traits.dynamicRange,
      primaries: frame.traits.primaries, field: nil,
      isFullRange: frame.traits.isFullRange && frame.format.isYUV, matrix: frame.traits.matrix)

    var picture = try RawFrame(size: turn.isTransposed ? layout.size.transposed : layout.size, format: format)
    try withExtendedLifetime(try frame.cropped(to: layout.crop, of: source).raw) { part in
      try scaler.convert(Planes(part.pointer), to: Planes(picture.pointer), traits: traits, flags: ff_scale_bicubic)
      av_frame_copy_props(picture.pointer, part.pointer)
    }
    if turn != .upright { picture = try picture.turned(turn) }
    if toneMaps, traits.dynamicRange != .standard {
      picture = try toneMapped(VideoFrame(picture, number: frame.number, traits: traits))
      traits = PictureTraits(
        orientation: .upright, aspect: traits.aspect, dynamicRange: .standard, field: nil, isFullRange: false,
        matrix: SWS_CS_ITU709)
    }
    if let mark, let area = layout.mark {
      stamp = try stamp ?? MarkStamp(mark, at: area, format: Planes(picture.pointer).format, traits: traits)
      stamp?.apply(to: Planes(picture.pointer))
    }
    Self.label(picture.pointer, with: traits)
    return VideoFrame(picture, number: frame.number, traits: traits)
  }

  private func workingFormat(for frame: VideoFrame, isTransposed: Bool) -> AVPixelFormat {
    let isHDR = frame.traits.dynamicRange != .standard
    let depth = max(isHDR ? 10 : 8, samples == .likeSource ? frame.bitDepth : 8)
    let colours: AVPixelFormat.Colours =
      switch samples {
      case .common: .yuv420
      case .full: .yuv444
      // 4:2:2 cannot be turned on its side.
      case .likeSource: frame.format.colours == .yuv422 && isTransposed ? .yuv444 : frame.format.colours
      }
    return .planar(colours, bitDepth: depth, hasAlpha: frame.hasAlpha)
  }

  private func toneMapped(_ frame: VideoFrame) throws -> RawFrame {
    let picture = try RawFrame(size: layout.size, format: samples == .full ? AV_PIX_FMT_YUV444P : AV_PIX_FMT_YUV420P)
    try withExtendedLifetime(try converter.bitmap(of: frame, size: layout.size)) { bitmap in
      try colourer.convert(
        Planes(bitmap, size: layout.size), to: Planes(picture.pointer), traits: .drawn, flags: ff_scale_accurately)
    }
    picture.pointer.pointee.color_primaries = AVCOL_PRI_BT709
    picture.pointer.pointee.color_trc = AVCOL_TRC_BT709
    return picture
  }

  private static func label(_ picture: UnsafeMutablePointer<AVFrame>, with traits: PictureTraits) {
    av_frame_remove_side_data(picture, AV_FRAME_DATA_DISPLAYMATRIX)
    ff_frame_clear_interlacing(picture)
    picture.pointee.sample_aspect_ratio = AVRational(num: 1, den: 1)
    guard !AVPixelFormat(picture.pointee.format).isRGB else { return }
    picture.pointee.color_range = traits.isFullRange ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG
    // Players guess an unstated matrix from the size, which is now another.
    guard [AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_RGB, AVCOL_SPC_RESERVED].contains(picture.pointee.colorspace) else {
      return
    }
    picture.pointee.colorspace =
      switch traits.matrix {
      case SWS_CS_ITU709: AVCOL_SPC_BT709
      case SWS_CS_BT2020: AVCOL_SPC_BT2020_NCL
      case SWS_CS_SMPTE240M: AVCOL_SPC_SMPTE240M
      case SWS_CS_FCC: AVCOL_SPC_FCC
      default: AVCOL_SPC_SMPTE170M
      }
  }
}
