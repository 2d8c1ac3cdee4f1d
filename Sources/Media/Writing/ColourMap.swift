internal import CFFmpeg
import Glibc
import Support

/// Changes the colours of planar YUV of more than eight bits, pixel by pixel, by way of red, green and blue.
///
/// swscale knows neither primaries nor transfer functions, and FFmpeg's filter for HDR needs a library that not every
/// build has.
struct ColourMap {
  /// Between samples and signals of red, green and blue in 0...1.
  struct Coder {
    let black: Float
    let lumaSpan: Float
    let neutral: Float
    let chromaSpan: Float
    let red: Float
    let green: Float
    let blue: Float

    init(_ coding: ColourCoding, bitDepth: Int) {
      let unit = Float(1 << (bitDepth - 8))
      black = coding.isFullRange ? 0 : 16 * unit
      lumaSpan = coding.isFullRange ? 256 * unit - 1 : 219 * unit
      neutral = 128 * unit
      chromaSpan = coding.isFullRange ? 256 * unit - 1 : 224 * unit
      (red, blue) = ColourCoding.weights(ofMatrix: coding.matrix)
      green = 1 - red - blue
    }
  }

  /// The last entry of each table.
  private static let top: Int = 8191

  private let from: ColourCoding
  private let to: ColourCoding
  private let gain: Float
  /// By signal: the new signal or, if the channels mix, the light.
  private let curve: [Float]
  /// By the fourth root of the light as a share of the target's brightest, the new signal. Empty unless they mix.
  private let signals: [Float]

  /// `gain` multiplies the light on the screen.
  init(from: ColourCoding, to: ColourCoding, gain: Float = 1) {
    self.from = from
    self.to = to
    self.gain = gain
    let steps = (0...Self.top).map { Float($0) / Float(Self.top) }
    let brightest = to.dynamicRange.light(of: 1)
    let lights = steps.map(from.dynamicRange.light)
    let isHybrid = from.dynamicRange == .hybridLogGamma
    if from.primaries == to.primaries, isHybrid == (to.dynamicRange == .hybridLogGamma) {
      let factor = isHybrid ? powf(gain, 1 / PictureTraits.DynamicRange.hybridGamma) : gain
      curve = lights.map { to.dynamicRange.signal(of: min($0 * factor, brightest)) }
      signals = []
    } else {
      curve = lights
      signals = steps.map { to.dynamicRange.signal(of: $0 * $0 * $0 * $0 * brightest) }
    }
  }

  func apply(to planes: Planes) { apply(to: planes, curve: curve, signals: signals) }

  private func apply(to planes: Planes, curve: UnsafePointer<Float>, signals: UnsafePointer<Float>) {
    let layout = allocated(av_pix_fmt_desc_get(planes.format)).pointee
    let input = Coder(from, bitDepth: planes.format.bitDepth)
    let output = Coder(to, bitDepth: planes.format.bitDepth)
    let highest = Float(1 << planes.format.bitDepth - 1)
    let mixes = !self.signals.isEmpty
    let toShare = 1 / to.dynamicRange.light(of: 1)
    let weights = (from: from.primaries.luminance, to: to.primaries.luminance)
    let ofRed = from.primaries.light([1, 0, 0], in: to.primaries) * gain
    let ofGreen = from.primaries.light([0, 1, 0], in: to.primaries) * gain
    let ofBlue = from.primaries.light([0, 0, 1], in: to.primaries) * gain
    let lumaStep = 1 / input.lumaSpan
    let redStep = (2 - 2 * input.red) / input.chromaSpan
    let blueStep = (2 - 2 * input.blue) / input.chromaSpan
    func entry(_ value: Float) -> Int {
      Int(Int32(value > 1 ? Float(Self.top) : value > 0 ? value * Float(Self.top) + 0.5 : 0))
    }
    func sample(_ value: Float) -> UInt16 { UInt16(value > highest ? highest : value > 0 ? value + 0.5 : 0) }
    func signal(_ light: Float) -> Float { signals[entry(light > 0 ? light.squareRoot().squareRoot() : 0)] }

    // Each sample of chroma belongs to a block of luma, and becomes the mean of what that block asks for.
    let blockWidth = 1 << Int(layout.log2_chroma_w)
    let blockHeight = 1 << Int(layout.log2_chroma_h)
    let width = planes.size.width
    let lumaStride = Int(planes.strides[0]) / 2
    for y in stride(from: 0, to: planes.size.height, by: blockHeight) {
      let lumas: UnsafeMutablePointer<UInt16> = planes.row(y, of: 0)
      let blues: UnsafeMutablePointer<UInt16> = planes.row(y / blockHeight, of: 1)
      let reds: UnsafeMutablePointer<UInt16> = planes.row(y / blockHeight, of: 2)
      let rows = min(blockHeight, planes.size.height - y)
      for block in 0..<(width + blockWidth - 1) / blockWidth {
        let toRed = (Float(reds[block]) - input.neutral) * redStep
        let toBlue = (Float(blues[block]) - input.neutral) * blueStep
        let toGreen = -(input.red * toRed + input.blue * toBlue) / input.green
        let columns = block * blockWidth..<min(width, (block + 1) * blockWidth)
        var redness: Float = 0
        var blueness: Float = 0
        for row in 0..<rows {
          for x in columns {
            let base = (Float(lumas[row &* lumaStride &+ x]) - input.black) * lumaStep
            var red = curve[entry(base + toRed)]
            var green = curve[entry(base + toGreen)]
            var blue = curve[entry(base + toBlue)]
            if mixes {
              let shown = from.dynamicRange.displayed(SIMD3(red, green, blue), luminance: weights.from)
              let mixed = ofRed * shown.x + ofGreen * shown.y + ofBlue * shown.z
              let light = to.dynamicRange.channels(displaying: mixed, luminance: weights.to) * toShare
              red = signal(light.x)
              green = signal(light.y)
              blue = signal(light.z)
            }
            let luma = output.red * red + output.green * green + output.blue * blue
            lumas[row &* lumaStride &+ x] = sample(output.black + luma * output.lumaSpan)
            redness += red - luma
            blueness += blue - luma
          }
        }
        let share = output.chromaSpan / Float(rows * columns.count)
        reds[block] = sample(output.neutral + redness * share / (2 - 2 * output.red))
        blues[block] = sample(output.neutral + blueness * share / (2 - 2 * output.blue))
      }
    }
  }
}
