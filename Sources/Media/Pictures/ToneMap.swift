internal import CFFmpeg
internal import CKernels
import Glibc
import Support

/// Maps HDR and wide gamuts to sRGB: through lookup tables in the scalar code, and polynomials in the vector kernel.
///
/// FFmpeg's tone-mapping filters work on the full picture, far too slowly for playback, and need a library that not
/// every build has.
struct ToneMap: Sendable {
  private static let inputLevels: Int = 1024
  private static let outputLevels: Int = 4096
  /// Light below this passes unchanged; the rest rolls off.
  private static let knee: Float = 0.5
  /// Below this light, sRGB is a straight line.
  private static let toe: Double = 0.003_130_8
  private static let standard: ToneMap = ToneMap(.standard)
  private static let perceptualQuantizer: ToneMap = ToneMap(.perceptualQuantizer)
  private static let hybridLogGamma: ToneMap = ToneMap(.hybridLogGamma)

  /// By ten-bit signal. Diffuse white is 1.
  private let light: [Float]
  /// By the fourth root of HLG's luminance as a share of the peak: the factor that its system gamma comes to.
  private let systemGain: [Float]
  private let encoded: [UInt32]
  /// The same for the vector kernel, but for the picture's matrix, range and primaries.
  private let curve: ToneCurve

  /// Nil for ordinary video, whose signal the screen takes as it is.
  static func of(_ traits: PictureTraits) -> ToneMap? {
    switch traits.dynamicRange {
    case .standard: traits.primaries == .bt709 ? nil : standard
    case .perceptualQuantizer: perceptualQuantizer
    case .hybridLogGamma: hybridLogGamma
    }
  }

  private init(_ range: PictureTraits.DynamicRange) {
    func systemGain(atRoot root: Double) -> Double { pow(root, 4 * Double(PictureTraits.DynamicRange.hybridGamma - 1)) }
    let steps = (0..<Self.inputLevels).map { Double($0) / Double(Self.inputLevels - 1) }
    light = steps.map { range.light(of: Float($0)) }
    self.systemGain = steps.map { Float(systemGain(atRoot: $0)) }
    encoded = (0..<Self.outputLevels).map {
      UInt32(Self.code(of: Double($0) / Double(Self.outputLevels - 1)).rounded())
    }

    var curve = ToneCurve()
    curve.knee = Self.knee
    // With white as the peak, nothing rolls off.
    curve.peak = range == .standard ? 1 : PictureTraits.DynamicRange.usualPeak
    curve.has_system_gamma = range == .hybridLogGamma
    curve.toe = Float(Self.toe)
    curve.toe_slope = Float(Self.code(of: Self.toe) / Self.toe)
    fitPolynomial(&curve.root_of_light, over: -1...1) { Double(range.light(of: Float($0 + 1) / 2)).squareRoot() }
    fitPolynomial(&curve.system_gain, over: 0.1...1, to: systemGain(atRoot:))
    fitPolynomial(&curve.code, over: Self.toe.squareRoot()...1) { Self.code(of: $0 * $0) }
    self.curve = curve
  }

  /// The sRGB code, from 0 to 255.
  private static func code(of light: Double) -> Double {
    255 * (light <= toe ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055)
  }

  /// From ten-bit 4:2:0 or 4:4:4 planes that are at least as large as `bitmap`. Only the first has vector code.
  func apply(to picture: Planes, traits: PictureTraits, into bitmap: Bitmap, using code: KernelCode) {
    guard let planes = picture.forKernels else { return }
    var curve = curve
    let chroma: Float = 1 / (traits.isFullRange ? 1023 : 896)
    let (red, blue) = ColourCoding.weights(ofMatrix: traits.matrix)
    curve.black = traits.isFullRange ? 0 : 64
    curve.luma = 1 / (traits.isFullRange ? 1023 : 876)
    curve.red_v = (2 - 2 * red) * chroma
    curve.blue_u = (2 - 2 * blue) * chroma
    curve.green_u = curve.blue_u * blue / (1 - red - blue)
    curve.green_v = curve.red_v * red / (1 - red - blue)
    let weights = traits.primaries.luminance / curve.peak
    curve.luminance = (weights.x, weights.y, weights.z)
    let ofRed = traits.primaries.light([1, 0, 0], in: .bt709)
    let ofGreen = traits.primaries.light([0, 1, 0], in: .bt709)
    let ofBlue = traits.primaries.light([0, 0, 1], in: .bt709)
    curve.primaries = (ofRed.x, ofGreen.x, ofBlue.x, ofRed.y, ofGreen.y, ofBlue.y, ofRed.z, ofGreen.z, ofBlue.z)
    let isHalved = picture.format == AV_PIX_FMT_YUV420P10LE
    let pixels = bitmap.pixels.assumingMemoryBound(to: UInt8.self)
    if code == .vector, isHalved,
      tone_map(&curve, planes[0], planes[1], planes[2], pixels, Int32(bitmap.stride), Int32(bitmap.size.height))
    {
      return
    }
    Self.lookUp(planes, chromaShift: isHalved ? 1 : 0, curve: curve, light, systemGain, encoded, into: bitmap)
  }

  private static func lookUp(
    _ planes: [Plane], chromaShift: Int, curve: ToneCurve, _ light: UnsafePointer<Float>,
    _ systemGain: UnsafePointer<Float>,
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
    func code(_ light: Float) -> UInt32 { encoded[entry(light * Float(outputLevels - 1), top: outputLevels - 1)] }
    let room = 1 - curve.knee
    let span = (curve.peak - curve.knee) / room
    /// The factor that rolls the light off.
    func gain(of light: Float) -> Float {
      let excess = (light - curve.knee) / room
      return excess <= 0 ? 1 : min(1, curve.knee + room * excess * (1 + excess / (span * span)) / (1 + excess)) / light
    }
    let weights = curve.luminance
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
        let red = light[signal(base + curve.red_v * v)]
        let green = light[signal(base - curve.green_u * u - curve.green_v * v)]
        let blue = light[signal(base + curve.blue_u * u)]
        var factor: Float = 1
        if curve.has_system_gamma {
          factor =
            systemGain[signal((weights.0 * red + weights.1 * green + weights.2 * blue).squareRoot().squareRoot())]
        }
        // One factor for all three, from the brightest, keeps the hue.
        factor *= gain(of: factor * max(red, green, blue))
        let r = red * factor
        let g = green * factor
        let b = blue * factor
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
