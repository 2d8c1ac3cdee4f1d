internal import CFFmpeg
internal import CKernels
import Glibc
import Support

/// Maps BT.2020 HDR to sRGB: through lookup tables in the scalar code, and through polynomials in the vector kernel.
///
/// FFmpeg's tone-mapping filters work on the full picture, far too slowly for playback, and need a library that not
/// every build has.
struct ToneMap: Sendable {
  private static let inputLevels: Int = 1024
  private static let outputLevels: Int = 4096
  /// ITU-R BT.2408 puts diffuse white at 203 cd/m2. Light is measured in these units here.
  private static let referenceWhite: Double = 203
  /// The light that becomes full white: 1000 cd/m2, the usual mastering peak.
  private static let peak: Float = Float(1000 / referenceWhite)
  /// Light below this passes unchanged; the rest rolls off.
  private static let knee: Float = 0.5
  /// Below this light, sRGB is a straight line.
  private static let toe: Double = 0.003_130_8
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
  /// The same for the vector kernel, but for the range of the samples.
  private let curve: ToneCurve

  static func of(_ range: PictureTraits.DynamicRange) -> ToneMap? {
    switch range {
    case .standard: nil
    case .perceptualQuantizer: perceptualQuantizer
    case .hybridLogGamma: hybridLogGamma
    }
  }

  private init(nits: (Double) -> Double) {
    light = (0..<Self.inputLevels).map { Float(nits(Double($0) / Double(Self.inputLevels - 1)) / Self.referenceWhite) }
    let room = 1 - Self.knee
    let top = Float(Self.outputLevels - 1)
    let span = (Self.peak - Self.knee) / room
    gain = light.map { light in
      let excess = (light - Self.knee) / room
      return excess <= 0
        ? top : top * min(1, Self.knee + room * excess * (1 + excess / (span * span)) / (1 + excess)) / light
    }
    encoded = (0..<Self.outputLevels).map { UInt32(Self.code(of: Double($0) / Double(top)).rounded()) }

    var curve = ToneCurve()
    curve.knee = Self.knee
    curve.peak = Self.peak
    // BT.2020 to BT.709.
    curve.primaries = (1.6605, -0.5876, -0.0728, -0.1246, 1.1329, -0.0083, -0.0182, -0.1006, 1.1187)
    curve.toe = Float(Self.toe)
    curve.toe_slope = Float(Self.code(of: Self.toe) / Self.toe)
    fitPolynomial(&curve.root_of_light, over: -1...1) { (nits(($0 + 1) / 2) / Self.referenceWhite).squareRoot() }
    fitPolynomial(&curve.code, over: Self.toe.squareRoot()...1) { Self.code(of: $0 * $0) }
    self.curve = curve
  }

  /// The sRGB code, from 0 to 255.
  private static func code(of light: Double) -> Double {
    255 * (light <= toe ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055)
  }

  /// From ten-bit 4:2:0 or 4:4:4 planes that are at least as large as `bitmap`. Only the first has vector code.
  func apply(to picture: Planes, isFullRange: Bool, into bitmap: Bitmap, using code: KernelCode) {
    guard let planes = picture.forKernels else { return }
    var curve = curve
    // The BT.2020 matrix.
    let chroma: Float = 1 / (isFullRange ? 1023 : 896)
    curve.black = isFullRange ? 0 : 64
    curve.luma = 1 / (isFullRange ? 1023 : 876)
    curve.red_v = 1.4746 * chroma
    curve.green_u = 0.16455 * chroma
    curve.green_v = 0.57135 * chroma
    curve.blue_u = 1.8814 * chroma
    let isHalved = picture.format == AV_PIX_FMT_YUV420P10LE
    let pixels = bitmap.pixels.assumingMemoryBound(to: UInt8.self)
    if code == .vector, isHalved,
      tone_map(&curve, planes[0], planes[1], planes[2], pixels, Int32(bitmap.stride), Int32(bitmap.size.height))
    {
      return
    }
    Self.lookUp(planes, chromaShift: isHalved ? 1 : 0, curve: curve, light, gain, encoded, into: bitmap)
  }

  private static func lookUp(
    _ planes: [Plane], chromaShift: Int, curve: ToneCurve, _ light: UnsafePointer<Float>, _ gain: UnsafePointer<Float>,
    _ encoded: UnsafePointer<UInt32>, into bitmap: Bitmap
  ) {
    func samples(_ plane: Plane, row: Int) -> UnsafePointer<UInt16> {
      UnsafeRawPointer(plane.data + row * Int(plane.stride)).assumingMemoryBound(to: UInt16.self)
    }
    /// The nearest entry of a table whose last is `top`.
    func entry(_ value: Float, top: Int) -> Int {
      Int(Int32(value > Float(top) ? Float(top) : value > 0 ? value + 0.5 : 0))
    }
    func signal(_ value: Float) -> Int { entry(value * Float(inputLevels - 1), top: inputLevels - 1) }
    func code(_ light: Float) -> UInt32 { encoded[entry(light, top: outputLevels - 1)] }
    let mix = curve.primaries
    for y in 0..<bitmap.size.height {
      let ys = samples(planes[0], row: y)
      let us = samples(planes[1], row: y >> chromaShift)
      let vs = samples(planes[2], row: y >> chromaShift)
      let row = bitmap.row(y)
      for x in 0..<bitmap.size.width {
        let base = (Float(ys[x]) - curve.black) * curve.luma
        let u = Float(us[x &>> chromaShift]) - 512
        let v = Float(vs[x &>> chromaShift]) - 512
        let red = signal(base + curve.red_v * v)
        let green = signal(base - curve.green_u * u - curve.green_v * v)
        let blue = signal(base + curve.blue_u * u)
        // One factor for all three, from the brightest, keeps the hue.
        let factor = gain[max(red, green, blue)]
        let r = light[red] * factor
        let g = light[green] * factor
        let b = light[blue] * factor
        let redCode = code(mix.0 * r + mix.1 * g + mix.2 * b)
        let greenCode = code(mix.3 * r + mix.4 * g + mix.5 * b)
        let blueCode = code(mix.6 * r + mix.7 * g + mix.8 * b)
        row[x] = 0xFF00_0000 | redCode &<< 16 | greenCode &<< 8 | blueCode
      }
    }
  }
}

/// Fills a C array of floats with the polynomial, highest power first, that meets `function` at Chebyshev's points.
private func fitPolynomial<Terms>(
  _ terms: inout Terms, over range: ClosedRange<Double>, to function: (Double) -> Double
) {
  let count = MemoryLayout<Terms>.size / MemoryLayout<Float>.size
  let radius = (range.upperBound - range.lowerBound) / 2
  let points = (0..<count).map { range.lowerBound + radius * (1 + cos(.pi * (Double($0) + 0.5) / Double(count))) }
  var sum = [Double](repeating: 0, count: count)
  for point in points {
    // Lagrange's term: the function's value at this point, and zero at all the others.
    var term = [function(point)]
    for other in points where other != point {
      term = zip(term + [0], [0] + term).map { ($0 - $1 * other) / (point - other) }
    }
    sum = zip(sum, term).map(+)
  }
  withUnsafeMutableBytes(of: &terms) { bytes in sum.map(Float.init).withUnsafeBytes { bytes.copyMemory(from: $0) } }
}
