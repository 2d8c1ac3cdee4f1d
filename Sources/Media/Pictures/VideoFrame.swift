internal import CFFmpeg
import Support

/// A decoded picture. It never changes, so any thread may read it.
package final class VideoFrame: Sendable {
  /// What decoded it.
  package enum Origin: Sendable {
    case software
    /// Without deblocking, so that it differs a little from what a straight decode gives.
    case hurriedSoftware
    case card
  }

  package let number: Int
  package let traits: PictureTraits
  package let origin: Origin
  /// Nobody writes to it once it is in here; whoever needs other labels takes a reference of their own.
  nonisolated(unsafe) let raw: RawFrame
  /// The decoded picture that `raw` is a part of, if the container crops it.
  nonisolated(unsafe) private let stored: RawFrame?

  init(_ raw: RawFrame, number: Int, traits: PictureTraits, origin: Origin = .software, stored: RawFrame? = nil) {
    self.raw = raw
    self.stored = stored
    self.number = number
    self.traits = traits
    self.origin = origin
  }

  convenience init(_ raw: RawFrame, number: Int, container: ContainerTraits, origin: Origin = .software) {
    let traits = PictureTraits(raw.pointer, container: container)
    if let crop = container.margins.flatMap({ ContainerCrop($0, of: raw) }), let part = try? crop.apply(to: raw) {
      self.init(part, number: number, traits: traits.cropped(by: crop), origin: origin, stored: raw)
    } else {
      self.init(raw, number: number, traits: traits, origin: origin)
    }
  }

  package var isRough: Bool { origin == .hurriedSoftware }

  /// The same picture under another number, such as the one that it has in a join.
  package func numbered(_ other: Int) -> VideoFrame {
    other == number ? self : VideoFrame(raw, number: other, traits: traits, origin: origin, stored: stored)
  }

  /// With the margins that the container crops, to stand between copied frames. Those of a painted frame are black.
  func uncropped() throws -> VideoFrame {
    guard let crop = traits.crop else { return self }
    let whole = try stored ?? crop.pad(raw, isFullRange: traits.isFullRange)
    return VideoFrame(whole, number: number, traits: traits.cropped(by: nil), origin: origin)
  }

  /// With those margins.
  var storedSize: PixelSize { traits.crop?.storedSize ?? size }

  /// As coded and cropped: before rotation and pixel aspect.
  package var size: PixelSize {
    PixelSize(width: Int(raw.pointer.pointee.width), height: Int(raw.pointer.pointee.height))
  }

  /// Upright and with square pixels. Stretched rather than squeezed, so that no detail is lost.
  package var displaySize: PixelSize {
    let coded = traits.orientation.isTransposed ? size.transposed : size
    let limit = Double(MediaLimits.pictureSide * 2)
    return traits.aspect >= coded.aspect
      ? PixelSize(width: Int(min(limit, Double(coded.height) * traits.aspect).rounded()), height: coded.height)
      : PixelSize(width: coded.width, height: Int(min(limit, Double(coded.width) / traits.aspect).rounded()))
  }

  package var pixelFormat: String { String(optional: av_get_pix_fmt_name(format)) ?? "unknown" }

  package var byteCount: Int {
    Int(max(0, av_image_get_buffer_size(format, raw.pointer.pointee.width, raw.pointer.pointee.height, 1)))
  }

  /// A checksum of the decoded samples: equal for equal pictures.
  package var checksum: UInt64 {
    var samples = [UInt8](repeating: 0, count: byteCount)
    let planes = Planes(raw.pointer)
    av_image_copy_to_buffer(
      &samples, Int32(samples.count), planes.data.map { UnsafePointer($0) }, planes.strides, format,
      raw.pointer.pointee.width, raw.pointer.pointee.height, 1)
    return samples.reduce(0xCBF2_9CE4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 }
  }

  var format: AVPixelFormat { AVPixelFormat(raw.pointer.pointee.format) }
}
