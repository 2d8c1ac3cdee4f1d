internal import CFFmpeg
import Glibc
import Support

extension Retoucher {
  /// The frame, with `share` of another that has the same `PictureFormat` dissolved into it.
  package func mix(_ frame: VideoFrame, with other: VideoFrame, share: Double) throws -> VideoFrame {
    // Colours beneath clear pixels would come to light where the other frame is opaque.
    let flat = try flatten(other, keepingAlpha: true)
    let added =
      flat.format.withoutRange == frame.format.workable
      ? flat.raw : try Scaler().copy(of: flat.raw, as: frame.format.workable, traits: flat.traits)
    defer { withExtendedLifetime(added) {} }
    return try changing(flatten(frame, keepingAlpha: true)) { planes in
      var linear = 0..<Int(av_pix_fmt_count_planes(planes.format))
      if frame.traits.dynamicRange != .standard, planes.format.isYUV, planes.format.bitDepth > 8 {
        LightMixer(ColourCoding(frame)).mix(Planes(added.pointer), into: planes, share: Float(share))
        linear = linear.dropFirst(3)
      }
      for plane in linear { planes.mix(plane, of: Planes(added.pointer), share: share) }
    }
  }
}

extension Planes {
  fileprivate func mix(_ plane: Int, of other: Planes, share: Double) {
    let (columns, rows) = samples(under: PixelRect(x: 0, y: 0, size: size), of: plane)
    // In 15 bits after the point.
    let weight = UInt32(max(0, min(1, share)) * 32768)
    func mix<Sample: FixedWidthInteger>(_: Sample.Type) {
      for y in rows {
        let own: UnsafeMutablePointer<Sample> = row(y, of: plane)
        let added: UnsafeMutablePointer<Sample> = other.row(y, of: plane)
        for x in columns {
          let sum =
            UInt32(truncatingIfNeeded: own[x]) &* (32768 &- weight) &+ UInt32(truncatingIfNeeded: added[x]) &* weight
          own[x] = Sample(truncatingIfNeeded: (sum &+ 16384) &>> 15)
        }
      }
    }
    if format.bitDepth > 8 { mix(UInt16.self) } else { mix(UInt8.self) }
  }
}
