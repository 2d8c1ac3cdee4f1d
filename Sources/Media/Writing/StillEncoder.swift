internal import CFFmpeg
import Support

package enum StillFormat: Sendable {
  case png
  case jpeg

  /// The bytes of a picture file that holds `bitmap`, which shows `frame`.
  package func encode(_ bitmap: Bitmap, of frame: VideoFrame) throws -> [UInt8] {
    let format = self == .png ? AV_PIX_FMT_RGB24 : AV_PIX_FMT_YUVJ444P
    let picture = try RawFrame(size: bitmap.size, format: format)
    // JPEG is full-range BT.601, whatever the video was.
    var traits = frame.traits
    traits.matrix = SWS_CS_ITU601
    traits.isFullRange = true
    try Scaler().convert(
      Planes(bitmap, size: bitmap.size), to: Planes(picture.pointer), traits: traits, flags: ff_scale_accurately)

    let recipe = self == .png ? EncoderRecipe("png", ["pred": "mixed"]) : EncoderRecipe("mjpeg", ["flags": "+qscale"])
    let encoder = try Encoder(recipe) { context, _ in
      context.pointee.width = Int32(bitmap.size.width)
      context.pointee.height = Int32(bitmap.size.height)
      context.pointee.pix_fmt = format
      context.pointee.color_range = AVCOL_RANGE_JPEG
      context.pointee.time_base = AVRational(num: 1, den: 25)
      context.pointee.sample_aspect_ratio = AVRational(num: 1, den: 1)
    }
    picture.pointer.pointee.quality = 2 * FF_QP2LAMBDA
    try encoder.send(picture)
    try encoder.send(nil)
    guard let packet = try encoder.receive() else { throw Failure("the \(recipe.name) encoder gave no picture") }
    return Array(packet.bytes)
  }
}
