internal import CFFmpeg
import Support

extension Orientation {
  /// This, and then a multiple of 90 degrees clockwise.
  package func turned(by degrees: Int) -> Orientation {
    let quarter = Orientation(isTransposed: true, flipsX: true, flipsY: false)
    return (0..<(degrees / 90) & 3).reduce(self) { before, _ in before.followed(by: quarter) }
  }

  func followed(by next: Orientation) -> Orientation {
    Orientation(
      isTransposed: isTransposed != next.isTransposed, flipsX: (next.isTransposed ? flipsY : flipsX) != next.flipsX,
      flipsY: (next.isTransposed ? flipsX : flipsY) != next.flipsY)
  }

  /// What leads from the screen back to the stored pixels.
  var undone: Orientation { isTransposed ? Orientation(isTransposed: true, flipsX: flipsY, flipsY: flipsX) : self }

  /// As a display matrix: 16.16 fixed point, but for its last column.
  var matrix: [Int32] {
    let x: Int32 = flipsX ? -1 << 16 : 1 << 16
    let y: Int32 = flipsY ? -1 << 16 : 1 << 16
    return (isTransposed ? [0, y, 0, x, 0, 0] : [x, 0, 0, 0, y, 0]) + [0, 0, 1 << 30]
  }
}

extension RawFrame {
  /// A copy with `orientation` applied. The format is planar, and subsampled alike both ways if it is transposed.
  func turned(_ orientation: Orientation) throws -> RawFrame {
    let source = Planes(pointer)
    let size = orientation.isTransposed ? source.size.transposed : source.size
    let turned = try RawFrame(size: size, format: source.format)
    av_frame_copy_props(turned.pointer, pointer)
    guard let layout = av_pix_fmt_desc_get(source.format)?.pointee else { return turned }
    let target = Planes(turned.pointer)
    let sampleSize = Int(layout.comp.0.step)
    for plane in 0..<Int(layout.nb_components) {
      guard var corner = source.data[plane], let rows = target.data[plane] else { continue }
      let isChroma = plane == 1 || plane == 2
      let width = -(-size.width >> (isChroma ? layout.log2_chroma_w : 0))
      let height = -(-size.height >> (isChroma ? layout.log2_chroma_h : 0))
      let stride = Int(source.strides[plane])
      var (across, down) = orientation.isTransposed ? (stride, sampleSize) : (sampleSize, stride)
      if orientation.flipsX {
        corner = corner + (width - 1) * across
        across = -across
      }
      if orientation.flipsY {
        corner = corner + (height - 1) * down
        down = -down
      }
      for y in 0..<height {
        var from = corner + y * down
        var to = rows + y * Int(target.strides[plane])
        let end = to + width * sampleSize
        while to < end {
          to[0] = from[0]
          to[sampleSize - 1] = from[sampleSize - 1]
          from = from + across
          to = to + sampleSize
        }
      }
    }
    return turned
  }
}
