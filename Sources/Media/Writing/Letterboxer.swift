internal import CFFmpeg
import Support

/// Keeps frames from being stretched where an output has one shape but its source changes. Owned by one thread.
package final class Letterboxer {
  /// Shapes closer than this share are the same to the eye.
  private static let tolerance: Double = 0.02

  package private(set) var hasAddedBars: Bool = false
  private let model: VideoFrame
  private let scaler: Scaler = Scaler()

  package init(like model: VideoFrame) { self.model = model }

  package static func haveOneShape(_ first: VideoFrame, _ second: VideoFrame) -> Bool {
    abs(first.traits.aspect / second.traits.aspect - 1) <= tolerance
  }

  /// The frame itself if it has the model's shape; else a frame of the model's size, with black bars beside it.
  package func fit(_ given: VideoFrame) throws -> VideoFrame {
    guard !Self.haveOneShape(given, model) else { return given }
    hasAddedBars = true
    let frame = given.deinterlaced() ?? given
    let format = AVPixelFormat.planar(frame.format.colours, bitDepth: frame.bitDepth, hasAlpha: frame.hasAlpha)
    let upright = model.traits.orientation.isTransposed ? model.size.transposed : model.size
    let size = frame.traits.orientation.isTransposed ? upright.transposed : upright
    let canvas = try RawFrame(size: size, format: format)
    av_frame_copy_props(canvas.pointer, frame.raw.pointer)
    canvas.pointer.pointee.sample_aspect_ratio = model.raw.pointer.pointee.sample_aspect_ratio
    var planes = Planes(canvas.pointer)
    let strides = planes.strides.map(Int.init)
    av_image_fill_black(
      &planes.data, strides, format, frame.traits.isFullRange ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG,
      Int32(size.width), Int32(size.height))

    // Width over height, each as a share of the canvas as it is stored.
    let shownRatio = frame.traits.aspect / model.traits.aspect
    let ratio = frame.traits.orientation.isTransposed ? 1 / shownRatio : shownRatio
    // In even numbers, so that no colour sample is shared with a bar.
    func bar(_ side: Int, filled share: Double) -> Int { min(side - 1, Int(Double(side) * (1 - share))) / 4 * 2 }
    let left = bar(size.width, filled: min(1, ratio))
    let top = bar(size.height, filled: min(1, 1 / ratio))
    let window = try canvas.view(columns: left..<size.width - left, rows: top..<size.height - top)
    try withExtendedLifetime((window, frame)) {
      try scaler.convert(
        Planes(frame.raw.pointer), to: Planes(window.pointer), traits: frame.traits, flags: ff_scale_bicubic)
    }
    var traits = frame.traits
    traits.aspect = model.traits.aspect
    return VideoFrame(canvas, number: frame.number, traits: traits)
  }
}

extension RawFrame {
  /// A frame that shares this part of the pixels.
  func view(columns: Range<Int>, rows: Range<Int>) throws -> RawFrame {
    let part = RawFrame()
    var status = av_frame_ref(part.pointer, pointer)
    part.pointer.pointee.crop_left = columns.lowerBound
    part.pointer.pointee.crop_right = Int(pointer.pointee.width) - columns.upperBound
    part.pointer.pointee.crop_top = rows.lowerBound
    part.pointer.pointee.crop_bottom = Int(pointer.pointee.height) - rows.upperBound
    if status >= 0 { status = av_frame_apply_cropping(part.pointer, Int32(AV_FRAME_CROP_UNALIGNED)) }
    guard status >= 0 else { throw Failure("cannot crop the picture: \(errorText(status))") }
    return part
  }
}
