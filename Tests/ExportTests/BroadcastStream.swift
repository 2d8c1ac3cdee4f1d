import Foundation
import TestSupport

@testable import Export

/// Open-GOP H.264 as broadcasts have it and x264 cannot make it: with field pictures, and with reference lists that
/// still hold frames from before the keyframe. Its 64x64 pictures are flat blocks, copied at random from references.
struct BroadcastStream {
  static let frameCount = 73
  /// Anchor frames, each of which has two B-frames before it, from one keyframe to the next.
  private static let anchorsInGOP = 5
  private static let referenceCount = 4

  private let hasFields: Bool
  private let reachesPastKeyframes: Bool
  private var random = SeededGenerator(seed: 3)
  private(set) var bytes = Data()

  /// With `reachesPastKeyframes`, frames after a keyframe use those before it, so that no copy can start there.
  init(hasFields: Bool, reachesPastKeyframes: Bool = false) {
    self.hasFields = hasFields
    self.reachesPastKeyframes = reachesPastKeyframes
    for anchor in 0...Self.frameCount / 3 {
      if anchor.isMultiple(of: Self.anchorsInGOP) { addHeaders() }
      for frame in [3 * anchor, 3 * anchor - 2, 3 * anchor - 1] where frame >= 0 {
        for field in 0..<(hasFields ? 2 : 1) { addPicture(frame: frame, anchor: anchor, field: field) }
      }
    }
  }

  private mutating func addHeaders() {
    // The Main profile; frame numbers of four bits, orders of six, and 4x2 pairs of macroblocks.
    var sequence = NALBits(plain: [0x67, 77, 0, 30])
    for number in [0, 0, 0, 2, Self.referenceCount] { sequence.append(golomb: number) }
    sequence.append(0, bits: 1)
    for number in [3, 1] { sequence.append(golomb: number) }
    // Fields are allowed, and nothing is cropped. Then 25 frames a second, and one frame of reordering.
    for (value, bits) in [(0b0010, 4), (0b100001, 6), (1, 32), (50, 32), (0b100011, 6)] {
      sequence.append(value, bits: bits)
    }
    for number in [0, 0, 9, 9, 1, Self.referenceCount] { sequence.append(golomb: number) }
    add(sequence)
    // CAVLC, and every default.
    bytes += [0, 0, 0, 1, 0x68, 0xCE, 0x38, 0x80]
    // A recovery point.
    bytes += [0, 0, 0, 1, 6, 6, 1, 0xC4, 0x80]
  }

  private mutating func addPicture(frame: Int, anchor: Int, field: Int) {
    let isAnchor = frame == 3 * anchor
    let isIntra = isAnchor && field == 0 && anchor.isMultiple(of: Self.anchorsInGOP)
    let isIDR = isIntra && anchor == 0
    let (length, usable) = firstList(anchor: anchor, isAnchor: isAnchor, field: field)
    var bits = NALBits(plain: [isIDR ? 0x65 : isAnchor ? 0x41 : 0x01])
    for number in [0, isIntra ? 2 : isAnchor ? 0 : 1, 0] { bits.append(golomb: number) }
    bits.append((anchor + (isAnchor ? 0 : 1)) % 16, bits: 4)
    if hasFields { bits.append(2 + field, bits: 2) } else { bits.append(0, bits: 1) }
    if isIDR { bits.append(golomb: 0) }
    bits.append((2 * frame + field) % 64, bits: 6)
    if !isIntra {
      // The lists' lengths, and no modifications.
      bits.append(3, bits: isAnchor ? 1 : 2)
      for count in isAnchor ? [length] : [length, 1] { bits.append(golomb: count - 1) }
      bits.append(0, bits: isAnchor ? 1 : 2)
    }
    if isAnchor { bits.append(0, bits: isIDR ? 2 : 1) }
    // A coarse quantizer.
    bits.append(golomb: 39)
    for _ in 0..<(hasFields ? 8 : 16) {
      // No macroblock is skipped.
      if !isIntra { bits.append(golomb: 0) }
      guard !isIntra, Int.random(in: 0..<4, using: &random) > 0, let reference = usable.randomElement(using: &random)
      else {
        // Predicted from its neighbours' mean, with one coefficient of either sign.
        for number in [isIntra ? 3 : isAnchor ? 8 : 26, 0, 0] { bits.append(golomb: number) }
        bits.append(Bool.random(using: &random) ? 0b0111 : 0b0101, bits: 4)
        continue
      }
      // From the first list, with no motion and no coefficients.
      bits.append(golomb: isAnchor ? 0 : 1)
      if length == 2 { bits.append(1 - reference, bits: 1) } else if length > 2 { bits.append(golomb: reference) }
      bits.append(0b111, bits: 3)
    }
    add(bits)
  }

  /// Its length, and the places in it that the picture may use.
  private func firstList(anchor: Int, isAnchor: Bool, field: Int) -> (length: Int, usable: [Int]) {
    let sinceKeyframe = anchor % Self.anchorsInGOP
    let isSecondField = isAnchor && field == 1
    let frames = min(anchor + (isAnchor && !isSecondField ? 0 : 1), Self.referenceCount)
    let length = frames * (hasFields ? 2 : 1) - (isSecondField ? 1 : 0)
    let usable = (0..<length).filter { place in
      if reachesPastKeyframes || (!isAnchor && sinceKeyframe == 0) { return true }
      // Earlier frames come latest first. A second field has its own first field second, and a B-frame the next anchor last.
      let framesBack = isSecondField ? place / 2 - place % 2 : hasFields ? place / 2 : place
      let isLastOfSecondField = isSecondField && place == length - 1
      return (isLastOfSecondField ? frames - 2 : framesBack) < sinceKeyframe || (!isAnchor && framesBack == frames - 1)
    }
    return (length, usable)
  }

  private mutating func add(_ unit: NALBits) {
    var ended = unit
    ended.append(1, bits: 1)
    bytes += [0, 0, 0, 1] + ended.bytes
  }
}
