import Glibc

extension PictureTraits.DynamicRange {
  /// ITU-R BT.2408 puts diffuse white here, in cd/m².
  private static let white: Float = 203
  /// The light of 1000 cd/m²: the usual mastering peak, and that of the screen for which HLG is taken.
  static let usualPeak: Float = 1000 / white
  /// ITU-R BT.2100's system gamma for that screen.
  static let hybridGamma: Float = 1.2

  /// The light of one channel's signal in 0...1, where 1 is diffuse white.
  ///
  /// For HLG it is the light of the scene, which is yet to be `displayed`.
  func light(of signal: Float) -> Float {
    switch self {
    case .standard:
      return signal <= 0.04045 ? signal / 12.92 : powf((signal + 0.055) / 1.055, 2.4)
    case .perceptualQuantizer:
      let power = powf(signal, 1 / 78.84375)
      return 10_000 / Self.white * powf(max(0, power - 0.835_937_5) / (18.851_562_5 - 18.6875 * power), 6.277_394_6)
    case .hybridLogGamma:
      let scene =
        signal <= 0.5 ? signal * signal / 3 : (expf((signal - 0.559_910_73) / 0.178_832_77) + 0.284_668_92) / 12
      return Self.usualPeak * scene
    }
  }

  /// The reverse of `light(of:)`.
  func signal(of light: Float) -> Float {
    switch self {
    case .standard:
      return light <= 0.003_130_8 ? 12.92 * light : 1.055 * powf(light, 1 / 2.4) - 0.055
    case .perceptualQuantizer:
      let power = powf(light * Self.white / 10_000, 0.159_301_76)
      return powf((0.835_937_5 + 18.851_562_5 * power) / (1 + 18.6875 * power), 78.84375)
    case .hybridLogGamma:
      let scene = light / Self.usualPeak
      return scene <= 1 / 12 ? (3 * scene).squareRoot() : 0.178_832_77 * logf(12 * scene - 0.284_668_92) + 0.559_910_73
    }
  }

  /// What a screen makes of the channels' light. HLG's gamma applies to the luminance, so that it changes no hue.
  func displayed(_ light: SIMD3<Float>, luminance weights: SIMD3<Float>) -> SIMD3<Float> {
    raising(light, weights, to: Self.hybridGamma)
  }

  /// The reverse of `displayed`.
  func channels(displaying light: SIMD3<Float>, luminance weights: SIMD3<Float>) -> SIMD3<Float> {
    raising(light, weights, to: 1 / Self.hybridGamma)
  }

  private func raising(_ light: SIMD3<Float>, _ weights: SIMD3<Float>, to gamma: Float) -> SIMD3<Float> {
    guard self == .hybridLogGamma else { return light }
    let luminance = (light * weights).sum() / Self.usualPeak
    return luminance > 0 ? light * powf(luminance, gamma - 1) : .zero
  }
}

extension PictureTraits.Primaries {
  /// The shares of red, green and blue in luminance.
  var luminance: SIMD3<Float> {
    switch self {
    case .bt709: [0.2126, 0.7152, 0.0722]
    case .p3: [0.2290, 0.6917, 0.0793]
    case .bt2020: [0.2627, 0.6780, 0.0593]
    }
  }

  /// The light of a colour in other primaries.
  func light(_ light: SIMD3<Float>, in other: Self) -> SIMD3<Float> {
    func mix(_ rows: [SIMD3<Float>], _ light: SIMD3<Float>) -> SIMD3<Float> {
      SIMD3((rows[0] * light).sum(), (rows[1] * light).sum(), (rows[2] * light).sum())
    }
    return self == other ? light : mix(other.fromWidest, mix(toWidest, light))
  }

  /// The rows of the matrix that leads to BT.2020.
  private var toWidest: [SIMD3<Float>] {
    switch self {
    case .bt709: [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    case .p3: [[0.7538, 0.1986, 0.0476], [0.0457, 0.9418, 0.0125], [-0.0012, 0.0176, 0.9836]]
    case .bt2020: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    }
  }

  private var fromWidest: [SIMD3<Float>] {
    switch self {
    case .bt709: [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
    case .p3: [[1.3436, -0.2822, -0.0614], [-0.0653, 1.0758, -0.0105], [0.0028, -0.0196, 1.0168]]
    case .bt2020: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    }
  }
}
