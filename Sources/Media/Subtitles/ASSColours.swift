internal import CAss

/// The colours of an ASS script that names a `YCbCr Matrix`.
///
/// Its author chose them to match the picture after being coded by that matrix, and decoded by the video's own.
struct ASSColours {
  private typealias Coding = (red: Float, blue: Float, isFullRange: Bool)

  /// The shares of red and of blue in luma.
  private static let matrices: [(limited: ASS_YCbCrMatrix, full: ASS_YCbCrMatrix, red: Float, blue: Float)] = [
    (YCBCR_BT601_TV, YCBCR_BT601_PC, 0.299, 0.114), (YCBCR_BT709_TV, YCBCR_BT709_PC, 0.2126, 0.0722),
    (YCBCR_SMPTE240M_TV, YCBCR_SMPTE240M_PC, 0.212, 0.087), (YCBCR_FCC_TV, YCBCR_FCC_PC, 0.3, 0.11),
  ]

  private let script: Coding
  private let video: Coding

  /// Nil if the colours are meant as they are, which they always are on HDR.
  init?(_ named: ASS_YCbCrMatrix, video coding: ColourCoding?) {
    guard let coding, coding.dynamicRange == .standard,
      let matrix = Self.matrices.first(where: { $0.limited == named || $0.full == named })
    else { return nil }
    let weights = ColourCoding.weights(ofMatrix: coding.matrix)
    script = (matrix.red, matrix.blue, matrix.full == named)
    video = (weights.red, weights.blue, coding.isFullRange)
  }

  /// Both are 0xRRGGBB.
  func shown(_ colour: UInt32) -> UInt32 {
    let given = [16, 8, 0].map { Float(colour >> $0 & 255) }
    let own = script.red * given[0] + (1 - script.red - script.blue) * given[1] + script.blue * given[2]
    var luma = own
    var scale: Float = 1
    if script.isFullRange != video.isFullRange {
      luma = min(max(script.isFullRange ? (luma - 16) * 255 / 219 : luma * 219 / 255 + 16, 0), 255)
      scale = script.isFullRange ? 255 / 224 : 224 / 255
    }
    // How far each channel lies from the luma.
    let red = (given[0] - own) * scale * (1 - video.red) / (1 - script.red)
    let blue = (given[2] - own) * scale * (1 - video.blue) / (1 - script.blue)
    let offsets = [red, -(video.red * red + video.blue * blue) / (1 - video.red - video.blue), blue]
    // What no screen can show loses saturation, and keeps its luma.
    let share = offsets.reduce(Float(1)) { abs($1) < 0.01 ? $0 : min($0, ($1 > 0 ? 255 - luma : -luma) / $1) }
    return offsets.reduce(0) { $0 << 8 | UInt32(min(max(luma + $1 * share, 0), 255).rounded()) }
  }
}
