internal import CFFmpeg
import Glibc
import Support

/// Covers, marks and fades frames, in their own samples, so that all else stays as it is. Owned by one thread.
///
/// Frames with a palette come out as RGB.
package final class Retoucher {
  /// How a screen turns an ordinary signal into light. HDR fades along the same curve.
  static let gamma: Float = 2.4

  private let unpacker: Scaler = Scaler()
  private let packer: Scaler = Scaler()
  private var stamp: (bitmap: Bitmap, area: PixelRect, stamp: MarkStamp)?

  package init() {}

  /// Paints opaque black over `areas`, which lie inside `frame.uprightSize`. They grow to whole samples of chroma.
  package func redact(_ frame: VideoFrame, areas: [PixelRect]) throws -> VideoFrame {
    guard !areas.isEmpty || frame.hasPalette else { return frame }
    let layout = allocated(av_pix_fmt_desc_get(frame.format)).pointee
    func widened(_ start: Int, _ length: Int, unit: Int, limit: Int) -> Range<Int> {
      start / unit * unit..<min(limit, (start + length + unit - 1) / unit * unit)
    }
    // Each field has chroma of its own.
    let rowUnit = (frame.traits.isInterlaced ? 2 : 1) << layout.log2_chroma_h
    // The RGB that a palette becomes has no alpha.
    return try changing(frame.hasPalette ? flatten(frame) : frame) { planes in
      for area in areas.map(frame.storedArea) {
        let columns = widened(area.x, area.size.width, unit: 1 << layout.log2_chroma_w, limit: frame.size.width)
        let rows = widened(area.y, area.size.height, unit: rowUnit, limit: frame.size.height)
        let size = PixelSize(width: columns.count, height: rows.count)
        planes.blacken(
          PixelRect(x: columns.lowerBound, y: rows.lowerBound, size: size), isFullRange: frame.traits.isFullRange)
      }
    }
  }

  /// `bitmap` has premultiplied alpha, and is prepared once for as long as it is the same object. All frames are of one
  /// format, and upright.
  package func blend(_ bitmap: Bitmap, at area: PixelRect, into frame: VideoFrame) throws -> VideoFrame {
    if stamp?.bitmap !== bitmap || stamp?.area != area {
      stamp = (bitmap, area, try MarkStamp(bitmap, at: area, format: frame.format.workable, traits: frame.traits))
    }
    return try changing(frame) { stamp?.stamp.apply(to: $0) }
  }

  /// `level` is 0 for black and 1 for the frame as it is.
  package func fade(_ frame: VideoFrame, to level: Double) throws -> VideoFrame {
    guard level < 1 else { return frame }
    return try changing(frame) { planes in
      // The signal of HDR is not a power of its light, so scaling it would wash the colours out.
      if frame.traits.dynamicRange != .standard, planes.format.isYUV, planes.format.bitDepth > 8, level > 0 {
        let coding = ColourCoding(frame)
        return ColourMap(from: coding, to: coding, gain: powf(Float(level), Self.gamma)).apply(to: planes)
      }
      for plane in planes.colourPlanes {
        let (columns, rows) = planes.samples(under: PixelRect(x: 0, y: 0, size: planes.size), of: plane)
        // In 16 bits after the point.
        let gain = UInt32(max(0, level) * 65536)
        let offset = UInt32(planes.black(of: plane, isFullRange: frame.traits.isFullRange)) * (65536 - gain) + 32768
        func scale<Sample: FixedWidthInteger>(_ row: UnsafeMutablePointer<Sample>) {
          for x in columns {
            row[x] = Sample(truncatingIfNeeded: (UInt32(truncatingIfNeeded: row[x]) &* gain &+ offset) &>> 16)
          }
        }
        for y in rows {
          if planes.format.bitDepth > 8 {
            scale(planes.row(y, of: plane) as UnsafeMutablePointer<UInt16>)
          } else {
            scale(planes.row(y, of: plane) as UnsafeMutablePointer<UInt8>)
          }
        }
      }
    }
  }

  /// A copy of the frame, after `change` has had its planes.
  func changing(_ frame: VideoFrame, _ change: (Planes) -> Void) throws -> VideoFrame {
    let planar = try unpacker.copy(of: frame.raw, as: frame.format.workable, traits: frame.traits)
    change(Planes(planar.pointer))
    let result = try packer.restoring(frame.format, to: planar, traits: frame.traits)
    av_frame_copy_props(result.pointer, frame.raw.pointer)
    return VideoFrame(result, number: frame.number, traits: frame.traits)
  }
}

extension Scaler {
  /// The pixels alone, in a frame that the caller may write to.
  func copy(of frame: RawFrame, as format: AVPixelFormat, traits: PictureTraits) throws -> RawFrame {
    let source = Planes(frame.pointer)
    let copy = try RawFrame(size: source.size, format: format)
    try withExtendedLifetime(frame) {
      try convert(source, to: Planes(copy.pointer), traits: traits, flags: ff_scale_accurately)
    }
    return copy
  }

  /// `planar` in the format that it was made from, if that can be written.
  func restoring(_ format: AVPixelFormat, to planar: RawFrame, traits: PictureTraits) throws -> RawFrame {
    guard Planes(planar.pointer).format == format.withoutRange else {
      return sws_isSupportedOutput(format) == 0 ? planar : try copy(of: planar, as: format, traits: traits)
    }
    planar.pointer.pointee.format = format.rawValue
    return planar
  }
}
