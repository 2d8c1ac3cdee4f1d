internal import CFFmpeg
import Support

/// For planar formats whose samples are whole bytes or little-endian words.
extension Planes {
  /// Without alpha.
  var colourPlanes: Range<Int> { 0..<(format.isYUV || format.isRGB ? 3 : 1) }

  func row<Sample>(_ y: Int, of plane: Int) -> UnsafeMutablePointer<Sample> {
    UnsafeMutableRawPointer(allocated(data[plane]) + y * Int(strides[plane])).assumingMemoryBound(to: Sample.self)
  }

  /// The samples of a plane that any pixel of `area` has a share in.
  func samples(under area: PixelRect, of plane: Int) -> (columns: Range<Int>, rows: Range<Int>) {
    let layout = allocated(av_pix_fmt_desc_get(format)).pointee
    let isChroma = plane == 1 || plane == 2
    func span(_ start: Int, _ length: Int, shift: UInt8) -> Range<Int> {
      isChroma ? (start >> shift)..<((start + length - 1) >> shift + 1) : start..<start + length
    }
    return (
      span(area.x, area.size.width, shift: layout.log2_chroma_w),
      span(area.y, area.size.height, shift: layout.log2_chroma_h)
    )
  }

  /// A plane's sample of opaque black.
  func black(of plane: Int, isFullRange: Bool) -> Int {
    guard colourPlanes.contains(plane) else { return 1 << format.bitDepth - 1 }
    guard format.isYUV else { return 0 }
    return (plane > 0 ? 128 : isFullRange ? 0 : 16) << (format.bitDepth - 8)
  }

  func blacken(_ area: PixelRect, isFullRange: Bool) {
    for plane in 0..<Int(av_pix_fmt_count_planes(format)) {
      let (columns, rows) = samples(under: area, of: plane)
      func fill<Sample>(with value: Sample) {
        for y in rows { (row(y, of: plane) + columns.lowerBound).update(repeating: value, count: columns.count) }
      }
      let value = black(of: plane, isFullRange: isFullRange)
      if format.bitDepth > 8 { fill(with: UInt16(value)) } else { fill(with: UInt8(value)) }
    }
  }
}

extension AVPixelFormat {
  /// Itself if `Planes` can work on its samples, and else the planar format that holds the same.
  var workable: AVPixelFormat {
    let layout = allocated(av_pix_fmt_desc_get(self)).pointee
    let isOdd = layout.flags & UInt64(AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_FLOAT) != 0 || layout.comp.0.shift != 0
    if isPlanar, !isOdd, !hasPalette, (8...16).contains(bitDepth) { return withoutRange }
    return .planar(isYUV ? colours : .rgb, bitDepth: bitDepth, hasAlpha: hasAlpha)
  }
}

extension VideoFrame {
  /// Where a part of the upright picture is stored. Both are in the stored pixels, whatever their shape.
  func storedArea(of area: PixelRect) -> PixelRect {
    let orientation = traits.orientation
    let x = orientation.flipsX ? uprightSize.width - area.x - area.size.width : area.x
    let y = orientation.flipsY ? uprightSize.height - area.y - area.size.height : area.y
    return orientation.isTransposed
      ? PixelRect(x: y, y: x, size: area.size.transposed) : PixelRect(x: x, y: y, size: area.size)
  }

  /// Turned as it is shown, but with the pixels that it is stored in.
  package var uprightSize: PixelSize { traits.orientation.isTransposed ? size.transposed : size }

  package var hasPalette: Bool { format.hasPalette }
}
