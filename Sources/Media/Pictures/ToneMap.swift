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
  private static let referenceWhite: Float = 203
  /// The light that becomes full white: 1000 cd/m2, the usual mastering peak.
  private static let peak: Float = 1000 / referenceWhite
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

  /// By ten-bit signal: the light, and the factor that rolls it off into the range of `encoded`.
  private let light: [Float]
  private let gain: [Float]
  private let encoded: [UInt32]

  static func of(_ range: PictureTraits.DynamicRange) -> ToneMap? {
    switch range {
    case .standard: nil
    case .perceptualQuantizer: perceptualQuantizer
    case .hybridLogGamma: hybridLogGamma
    }
  }

  private init(nits: (Double) -> Double) {
    light = (0..<Self.inputLevels).map { Float(nits(Double($0) / Double(Self.inputLevels - 1))) / Self.referenceWhite }
    let (room, top) = (1 - Self.knee, Float(Self.outputLevels - 1))
    let span = (Self.peak - Self.knee) / room
    gain = light.map { light in
      let excess = (light - Self.knee) / room
      return excess <= 0
        ? top : top * min(1, Self.knee + room * excess * (1 + excess / (span * span)) / (1 + excess)) / light
    }
    encoded = (0..<Self.outputLevels).map { level in
      let linear = Double(level) / Double(top)
      return UInt32((255 * (linear <= 0.003_130_8 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055)).rounded())
    }
  }

  /// From ten-bit planar YUV that is at least as large as `bitmap`. `chromaShift` is 1 for 4:2:0 and 0 for 4:4:4.
  func apply(to planes: Planes, chromaShift: Int, isFullRange: Bool, into bitmap: Bitmap) {
    let rows = planes.data.compactMap { $0.map(UnsafeRawPointer.init) }
    guard rows.count >= 3 else { return }
    // The BT.2020 matrix, in 4096ths.
    let (black, luma, chroma) = isFullRange ? (0, 4096, 4096.0) : (64, 4096 * 1023 / 876, 4096.0 * 1023 / 896)
    let (redV, greenU, greenV, blueU) = (
      Int(1.4746 * chroma), Int(0.16455 * chroma), Int(0.57135 * chroma), Int(1.8814 * chroma)
    )
    let top = Float(Self.outputLevels - 1)
    withTables { light, gain, encoded in
      for y in 0..<bitmap.size.height {
        let ys = (rows[0] + y * Int(planes.strides[0])).assumingMemoryBound(to: UInt16.self)
        let us = (rows[1] + (y >> chromaShift) * Int(planes.strides[1])).assumingMemoryBound(to: UInt16.self)
        let vs = (rows[2] + (y >> chromaShift) * Int(planes.strides[2])).assumingMemoryBound(to: UInt16.self)
        let row = bitmap.row(y)
        for x in 0..<bitmap.size.width {
          let (base, u, v) = (
            (Int(ys[x]) &- black) &* luma, Int(us[x &>> chromaShift]) &- 512, Int(vs[x &>> chromaShift]) &- 512
          )
          let red = min(1023, max(0, (base &+ redV &* v) &>> 12))
          let green = min(1023, max(0, (base &- greenU &* u &- greenV &* v) &>> 12))
          let blue = min(1023, max(0, (base &+ blueU &* u) &>> 12))
          // One factor for all three, from the brightest, keeps the hue. Then BT.2020 primaries become BT.709.
          let factor = gain[max(red, green, blue)]
          let (r, g, b) = (light[red] * factor, light[green] * factor, light[blue] * factor)
          func level(_ light: Float) -> UInt32 { encoded[Int(Int32(light > top ? top : light > 0 ? light : 0))] }
          row[x] =
            0xFF00_0000 | level(1.6605 * r - 0.5876 * g - 0.0728 * b) &<< 16
            | level(1.1329 * g - 0.1246 * r - 0.0083 * b) &<< 8 | level(1.1187 * b - 0.0182 * r - 0.1006 * g)
        }
      }
    }
  }

  @inline(__always)
  private func withTables(_ body: (UnsafePointer<Float>, UnsafePointer<Float>, UnsafePointer<UInt32>) -> Void) {
    body(light, gain, encoded)
  }
}
