import Glibc
import Support

/// Maps BT.2020 HDR to sRGB through lookup tables.
///
/// FFmpeg's tone-mapping filters work in floating point on the full picture, far too slowly for playback, and need
/// a library that not every build has.
struct ToneMap: Sendable {
  private static let inputLevels: Int = 1024
  private static let outputLevels: Int = 4096
  /// ITU-R BT.2408 puts diffuse white at 203 cd/m2. Light is measured in these units here.
  private static let referenceWhite: Double = 203
  /// The light that becomes full white: 1000 cd/m2, the usual mastering peak.
  private static let peak: Float = 1000 / 203
  /// Light below this passes unchanged; the rest rolls off.
  private static let knee: Float = 0.5
  private static let perceptualQuantizer: ToneMap = ToneMap { signal in
    let power = pow(signal, 1 / 78.84375)
    return 10_000 * pow(max(0, power - 0.835_937_5) / (18.851_562_5 - 18.6875 * power), 1 / 0.159_301_757_812_5)
  }
  private static let hybridLogGamma: ToneMap = ToneMap { signal in
    let scene = signal <= 0.5 ? signal * signal / 3 : (exp((signal - 0.559_910_73) / 0.178_832_77) + 0.284_668_92) / 12
    return 1000 * pow(scene, 1.2)
  }

  private let light: [Float]
  private let encoded: [UInt32]

  static func of(_ range: PictureTraits.DynamicRange) -> ToneMap? {
    switch range {
    case .standard: nil
    case .perceptualQuantizer: perceptualQuantizer
    case .hybridLogGamma: hybridLogGamma
    }
  }

  private init(nits: (Double) -> Double) {
    light = (0..<Self.inputLevels).map { Float(nits(Double($0) / Double(Self.inputLevels - 1)) / Self.referenceWhite) }
    encoded = (0..<Self.outputLevels).map { level in
      let linear = Double(level) / Double(Self.outputLevels - 1)
      return UInt32((255 * (linear <= 0.003_130_8 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055)).rounded())
    }
  }

  func apply(to bitmap: Bitmap) {
    fill(bitmap) { x, y in
      let pixel = bitmap.row(y)[x]
      let bytes = SIMD3(pixel >> 16, pixel >> 8, pixel) & 255
      return bytes &<< 2 | bytes &>> 6
    }
  }

  /// From 16-bit BGRA.
  func apply(toDeep planes: Planes, into bitmap: Bitmap) {
    guard let base = planes.data[0].map(UnsafeRawPointer.init) else { return }
    let stride = Int(planes.strides[0])
    fill(bitmap) { x, y in
      let pixel = base.load(fromByteOffset: y * stride + x * 8, as: SIMD4<UInt16>.self) &>> 6
      return SIMD3(UInt32(pixel.z), UInt32(pixel.y), UInt32(pixel.x))
    }
  }

  /// `signal` gives a pixel's red, green and blue in ten bits.
  @inline(__always)
  private func fill(_ bitmap: Bitmap, signal: (Int, Int) -> SIMD3<UInt32>) {
    let (top, room) = (Float(Self.outputLevels - 1), 1 - Self.knee)
    let span = (Self.peak - Self.knee) / room
    light.withUnsafeBufferPointer { light in
      encoded.withUnsafeBufferPointer { encoded in
        for y in 0..<bitmap.size.height {
          let row = bitmap.row(y)
          for x in 0..<bitmap.size.width {
            let code = signal(x, y)
            // BT.2020 primaries to BT.709.
            var colour = SIMD4<Float>(1.6605, -0.1246, -0.0182, 0) * light[Int(code.x)]
            colour += SIMD4<Float>(-0.5876, 1.1329, -0.1006, 0) * light[Int(code.y)]
            colour += SIMD4<Float>(-0.0728, -0.0083, 1.1187, 0) * light[Int(code.z)]
            // Scaling all three by the brightest keeps the hue.
            let brightest = max(colour.x, colour.y, colour.z)
            var gain = top
            if brightest > Self.knee {
              let excess = (brightest - Self.knee) / room
              gain *= min(1, Self.knee + room * excess * (1 + excess / (span * span)) / (1 + excess)) / brightest
            }
            colour *= gain
            let (red, green, blue) = (Int(max(0, colour.x)), Int(max(0, colour.y)), Int(max(0, colour.z)))
            row[x] = 0xFF00_0000 | encoded[red] << 16 | encoded[green] << 8 | encoded[blue]
          }
        }
      }
    }
  }
}
