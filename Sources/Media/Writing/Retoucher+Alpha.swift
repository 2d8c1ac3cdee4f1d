internal import CFFmpeg
import Glibc
import Support

/// Keyers leave the colours of an erased background beneath its alpha, where any reader that ignores alpha finds them.
extension Retoucher {
  /// Lays the frame over black. With `keepingAlpha`, only what is clear becomes black, and it stays clear.
  package func flatten(_ frame: VideoFrame, keepingAlpha: Bool = false) throws -> VideoFrame {
    if frame.hasPalette { return try flattenPalette(of: frame) }
    guard frame.hasAlpha else { return frame }
    return try changing(frame) { planes in
      let isFullRange = frame.traits.isFullRange
      if planes.format.bitDepth > 8 {
        planes.flatten(UInt16.self, keepingAlpha: keepingAlpha, isFullRange: isFullRange)
      } else {
        planes.flatten(UInt8.self, keepingAlpha: keepingAlpha, isFullRange: isFullRange)
      }
    }
  }

  /// Its entries keep their alpha, for the formats that store it.
  private func flattenPalette(of frame: VideoFrame) throws -> VideoFrame {
    let copy = RawFrame()
    guard av_frame_ref(copy.pointer, frame.raw.pointer) >= 0, av_frame_make_writable(copy.pointer) >= 0,
      let palette = copy.pointer.pointee.data.1
    else { throw Failure("not enough memory for a \(frame.size.text) picture") }
    // Blue, green, red and alpha.
    for byte in 0..<Int(AVPALETTE_SIZE) where byte & 3 != 3 {
      palette[byte] = UInt8(Int(palette[byte]) * Int(palette[byte | 3]) / 255)
    }
    return VideoFrame(copy, number: frame.number, traits: frame.traits)
  }
}

extension Planes {
  fileprivate func flatten<Sample: FixedWidthInteger>(_: Sample.Type, keepingAlpha: Bool, isFullRange: Bool) {
    let layout = allocated(av_pix_fmt_desc_get(format)).pointee
    let opaque = black(of: 3, isFullRange: isFullRange)
    let opaqueRow = [Sample](repeating: Sample(truncatingIfNeeded: opaque), count: size.width)
    func alpha(_ y: Int) -> UnsafeMutablePointer<Sample> { row(min(y, size.height - 1), of: 3) }
    let isOpaque = (0..<size.height).map { memcmp(alpha($0), opaqueRow, size.width * MemoryLayout<Sample>.size) == 0 }
    for plane in colourPlanes {
      let (across, down) = plane == 0 ? (0, 0) : (Int(layout.log2_chroma_w), Int(layout.log2_chroma_h))
      let (columns, rows) = samples(under: PixelRect(x: 0, y: 0, size: size), of: plane)
      let black = black(of: plane, isFullRange: isFullRange)
      for y in rows where !isOpaque[y << down] || !isOpaque[min(y << down + down, size.height - 1)] {
        let (colours, upper, lower) = (
          row(y, of: plane) as UnsafeMutablePointer<Sample>, alpha(y << down), alpha(y << down + down)
        )
        for x in columns {
          // A sample of chroma serves up to four pixels.
          let (left, right) = (x << across, min(x << across + across, size.width - 1))
          let share = min(opaque, (Int(upper[left]) + Int(upper[right]) + Int(lower[left]) + Int(lower[right])) / 4)
          // Lossy alpha is not quite zero where it is clear.
          if keepingAlpha, share > opaque >> 7 { continue }
          colours[x] = Sample(truncatingIfNeeded: black + (Int(colours[x]) - black) * share / opaque)
        }
      }
    }
    guard !keepingAlpha else { return }
    for y in 0..<size.height { alpha(y).update(from: opaqueRow, count: size.width) }
  }
}
