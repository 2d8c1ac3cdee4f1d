internal import CFFmpeg
import Support

/// Keeps frames from being stretched where an output has one shape but its source changes. Owned by one thread.
package final class Letterboxer {
  /// Shapes closer than this share are the same to the eye.
  private static let tolerance: Double = 0.02

  package private(set) var hasAddedBars: Bool = false
  private let model: VideoFrame
  private let conformer: Conformer

  package init(like model: VideoFrame) {
    self.model = model
    conformer = Conformer(like: model)
  }

  /// Each is a width over a height.
  package static func isOneShape(_ first: Double, _ second: Double) -> Bool { abs(first / second - 1) <= tolerance }

  /// The frame itself if it has the model's shape; else a frame of the model's size, with black bars beside it.
  package func fit(_ frame: VideoFrame) throws -> VideoFrame {
    guard !Self.isOneShape(frame.traits.aspect, model.traits.aspect) else { return frame }
    hasAddedBars = true
    return try conformer.conform(frame)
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
