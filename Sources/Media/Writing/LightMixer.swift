internal import CFFmpeg
import Glibc
import Support

/// Dissolves two HDR pictures along the curve that ordinary video has. Their own signal is nearly the logarithm of the
/// light, so its mean would be much too dark. For planar YUV of more than eight bits.
struct LightMixer {
  /// The last entry of each table.
  private static let top: Int = 4095

  private let coding: ColourCoding
  /// By signal, the brightness from 0 to 1: the root of the light that an ordinary signal is.
  private let brightness: [Float]
  /// By the square root of the brightness, the signal.
  private let signals: [Float]

  init(_ coding: ColourCoding) {
    let range = coding.dynamicRange
    let gamma = Retoucher.gamma / (range == .hybridLogGamma ? PictureTraits.DynamicRange.hybridGamma : 1)
    let steps = (0...Self.top).map { Float($0) / Float(Self.top) }
    let brightest = range.light(of: 1)
    self.coding = coding
    brightness = steps.map { powf(range.light(of: $0) / brightest, 1 / gamma) }
    signals = steps.map { range.signal(of: powf($0, 2 * gamma) * brightest) }
  }

  /// Both have one size and format.
  func mix(_ other: Planes, into planes: Planes, share: Float) {
    mix(other, into: planes, share: share, brightness: brightness, signals: signals)
  }

  private func mix(
    _ other: Planes, into planes: Planes, share: Float, brightness: UnsafePointer<Float>, signals: UnsafePointer<Float>
  ) {
    let layout = allocated(av_pix_fmt_desc_get(planes.format)).pointee
    let coder = ColourMap.Coder(coding, bitDepth: planes.format.bitDepth)
    let highest = Float(1 << planes.format.bitDepth - 1)
    func entry(_ value: Float) -> Int {
      Int(Int32(value > 1 ? Float(Self.top) : value > 0 ? value * Float(Self.top) + 0.5 : 0))
    }
    func sample(_ value: Float) -> UInt16 { UInt16(value > highest ? highest : value > 0 ? value + 0.5 : 0) }
    func mixed(_ own: Float, _ added: Float) -> Float {
      signals[entry((brightness[entry(own)] * (1 - share) + brightness[entry(added)] * share).squareRoot())]
    }
    /// What a sample of chroma adds to the luma, in each channel.
    func tint(of picture: Planes, x: Int, y: Int) -> (red: Float, green: Float, blue: Float) {
      let reds: UnsafeMutablePointer<UInt16> = picture.row(y, of: 2)
      let blues: UnsafeMutablePointer<UInt16> = picture.row(y, of: 1)
      let red = (Float(reds[x]) - coder.neutral) * (2 - 2 * coder.red) / coder.chromaSpan
      let blue = (Float(blues[x]) - coder.neutral) * (2 - 2 * coder.blue) / coder.chromaSpan
      return (red, -(coder.red * red + coder.blue * blue) / coder.green, blue)
    }

    // Each sample of chroma belongs to a block of luma, and becomes the mean of what that block asks for.
    let (blockWidth, blockHeight) = (1 << Int(layout.log2_chroma_w), 1 << Int(layout.log2_chroma_h))
    let blocks = planes.samples(under: PixelRect(x: 0, y: 0, size: planes.size), of: 1)
    for blockY in blocks.rows {
      let rows = blockY * blockHeight..<min(planes.size.height, (blockY + 1) * blockHeight)
      let blues: UnsafeMutablePointer<UInt16> = planes.row(blockY, of: 1)
      let reds: UnsafeMutablePointer<UInt16> = planes.row(blockY, of: 2)
      for blockX in blocks.columns {
        let columns = blockX * blockWidth..<min(planes.size.width, (blockX + 1) * blockWidth)
        let (own, added) = (tint(of: planes, x: blockX, y: blockY), tint(of: other, x: blockX, y: blockY))
        var redness: Float = 0
        var blueness: Float = 0
        for y in rows {
          let lumas: UnsafeMutablePointer<UInt16> = planes.row(y, of: 0)
          let addedLumas: UnsafeMutablePointer<UInt16> = other.row(y, of: 0)
          for x in columns {
            let base = (Float(lumas[x]) - coder.black) / coder.lumaSpan
            let addedBase = (Float(addedLumas[x]) - coder.black) / coder.lumaSpan
            let red = mixed(base + own.red, addedBase + added.red)
            let blue = mixed(base + own.blue, addedBase + added.blue)
            let luma =
              coder.red * red + coder.green * mixed(base + own.green, addedBase + added.green) + coder.blue * blue
            lumas[x] = sample(coder.black + luma * coder.lumaSpan)
            redness += red - luma
            blueness += blue - luma
          }
        }
        let weight = coder.chromaSpan / Float(rows.count * columns.count)
        reds[blockX] = sample(coder.neutral + redness * weight / (2 - 2 * coder.red))
        blues[blockX] = sample(coder.neutral + blueness * weight / (2 - 2 * coder.blue))
      }
    }
  }
}
