internal import CFFmpeg
internal import CKernels
import Support

/// A part of an upright picture that has the shape of the whole, in shares of its sides.
package typealias ZoomedPart = (x: Double, y: Double, side: Double)

extension Retoucher {
  /// Fills the frame with a part of it. The part may lie between pixels, so that a slow zoom moves evenly.
  package func zoom(_ frame: VideoFrame, to part: ZoomedPart) throws -> VideoFrame {
    let orientation = frame.traits.orientation
    let x = orientation.flipsX ? 1 - part.x - part.side : part.x
    let y = orientation.flipsY ? 1 - part.y - part.side : part.y
    let (left, top) = orientation.isTransposed ? (y, x) : (x, y)
    let format = frame.format.workable
    let layout = allocated(av_pix_fmt_desc_get(format)).pointee
    let original =
      format == frame.format.withoutRange
      ? frame.raw : try Scaler().copy(of: frame.raw, as: format, traits: frame.traits)
    defer { withExtendedLifetime(original) {} }
    let source = Planes(original.pointer)
    let fields = frame.traits.isInterlaced && frame.size.height >= 8 ? 2 : 1
    // Chroma that belongs to the left one of its pixels must not slip as they grow.
    let isLeft = layout.log2_chroma_w == 1 && frame.raw.pointer.pointee.chroma_location != AVCHROMA_LOC_CENTER
    var hasMemory = true
    let zoomed = try changing(frame) { target in
      for number in 0..<Int(av_pix_fmt_count_planes(format)) {
        let (columns, rows) = source.samples(under: PixelRect(x: 0, y: 0, size: source.size), of: number)
        for field in 0..<fields {
          let height = (rows.count - field + fields - 1) / fields
          func plane(of planes: Planes) -> Plane {
            Plane(
              data: planes.row(field, of: number), stride: planes.strides[number] * Int32(fields),
              width: Int32(columns.count), height: Int32(height), bits: Int32(format.bitDepth))
          }
          let across = isLeft && (number == 1 || number == 2) ? 0.25 : 0
          let down = fields == 1 ? 0 : field == 0 ? 0.25 : -0.25
          let view = View(
            x: left * Double(columns.count) + across * (1 - part.side),
            y: top * Double(height) + down * (1 - part.side),
            width: part.side * Double(columns.count), height: part.side * Double(height))
          hasMemory =
            resample(plane(of: source), view, plane(of: target), 1, KernelCode.fastest == .vector) && hasMemory
        }
      }
    }
    guard hasMemory else { throw Failure("not enough memory to zoom a \(frame.size.text) picture") }
    return zoomed
  }
}

extension Bitmap {
  /// Fills `area` with a part of the picture that lies in `sourceArea` of another. Only for the thread that is making it.
  package func fill(_ area: PixelRect, with part: ZoomedPart, of source: Bitmap, in sourceArea: PixelRect) {
    func plane(_ area: PixelRect, of bitmap: Bitmap) -> Plane {
      Plane(
        data: UnsafeMutableRawPointer(bitmap.row(area.y) + area.x).assumingMemoryBound(to: UInt8.self),
        stride: Int32(bitmap.stride), width: Int32(area.size.width), height: Int32(area.size.height), bits: 8)
    }
    let (width, height) = (Double(sourceArea.size.width), Double(sourceArea.size.height))
    let view = View(x: part.x * width, y: part.y * height, width: part.side * width, height: part.side * height)
    withExtendedLifetime(source) {
      _ = resample(plane(sourceArea, of: source), view, plane(area, of: self), 4, KernelCode.fastest == .vector)
    }
  }
}
