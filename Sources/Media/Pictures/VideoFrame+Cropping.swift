internal import CFFmpeg
import Support

extension VideoFrame {
  /// A part of the picture, without a copy. `crop` is measured on the picture as it is shown at the size `shown`.
  /// Nil keeps all of it.
  package func cropped(to crop: PixelRect?, of shown: PixelSize) throws -> VideoFrame {
    guard let crop else { return self }
    // A crop at an odd row would swap the fields.
    let frame = try deinterlaced()
    let orientation = traits.orientation
    func span(_ start: Int, _ length: Int, of shown: Int, in stored: Int, isFlipped: Bool) -> Range<Int> {
      let first = max(0, isFlipped ? shown - start - length : start)
      let lower = min(stored - 1, (first * stored + shown / 2) / shown)
      return lower..<min(stored, max(lower + 1, ((first + length) * stored + shown / 2) / shown))
    }
    let across = span(crop.x, crop.size.width, of: shown.width, in: uprightSize.width, isFlipped: orientation.flipsX)
    let down = span(crop.y, crop.size.height, of: shown.height, in: uprightSize.height, isFlipped: orientation.flipsY)
    var (columns, rows) = orientation.isTransposed ? (down, across) : (across, down)
    // Where luma and chroma share a plane, only whole groups of pixels can be skipped. Fewer would show what is cut off.
    if frame.format.isYUV, av_pix_fmt_count_planes(frame.format) == 1 {
      columns = min((columns.lowerBound + 3) & ~3, (columns.upperBound - 1) & ~3)..<columns.upperBound
    }
    var part = frame.traits
    part.aspect = crop.size.aspect
    part.crop = nil
    return VideoFrame(try frame.raw.view(columns: columns, rows: rows), number: number, traits: part)
  }
}
