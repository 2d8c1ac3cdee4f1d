import CFFmpeg
import Support
import TestSupport
import Testing

@testable import Media

/// A picture whose samples are `sample(plane)`.
private func picture(_ size: PixelSize, _ format: AVPixelFormat, sample: (Int) -> Int) throws -> RawFrame {
  let frame = try RawFrame(size: size, format: format)
  let planes = Planes(frame.pointer)
  for plane in 0..<3 {
    let count =
      Int(planes.strides[plane]) * (plane > 0 && format.colours == .yuv420 ? (size.height + 1) / 2 : size.height)
    let start = UnsafeMutableRawPointer(planes.data[plane]!)
    if format.bitDepth > 8 {
      for number in 0..<count / 2 {
        start.storeBytes(of: UInt16(sample(plane)), toByteOffset: number * 2, as: UInt16.self)
      }
    } else {
      for number in 0..<count { start.storeBytes(of: UInt8(sample(plane)), toByteOffset: number, as: UInt8.self) }
    }
  }
  return frame
}

@Suite(.enabled(if: KernelCode.fastest == .vector)) struct KernelTests {
  private static let formats = [
    AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUV420P10LE, AV_PIX_FMT_YUV422P10LE, AV_PIX_FMT_YUV444P12LE,
  ]

  @Test func vectorScalingGivesTheSamplesOfScalarScaling() throws {
    var random = SeededGenerator(seed: 3)
    for _ in 0..<150 {
      let sizes = (0..<2).map { _ in
        PixelSize(width: .random(in: 1...90, using: &random), height: .random(in: 1...20, using: &random))
      }
      let from = Self.formats.randomElement(using: &random)!
      let to = Self.formats[..<2].randomElement(using: &random)!
      let source = try picture(sizes[0], from) { _ in .random(in: 0..<1 << from.bitDepth, using: &random) }
      let results = try [KernelCode.scalar, .vector].map { code in
        let target = try picture(sizes[1], to) { _ in 0 }
        #expect(Planes(source.pointer).scale(into: Planes(target.pointer), using: code))
        return VideoFrame(target, number: 0, traits: .drawn).checksum
      }
      #expect(results[0] == results[1], "\(sizes)")
    }
  }

  @Test(arguments: [(300, 7), (7, 300), (64, 64), (97, 33)]) func scalingKeepsAFlatColour(from: Int, to: Int) throws {
    let source = try picture(PixelSize(width: from, height: from), AV_PIX_FMT_YUV420P10LE) { [940, 64, 512][$0] }
    let size = PixelSize(width: to, height: to)
    let target = try picture(size, AV_PIX_FMT_YUV420P) { _ in 0 }
    let wanted = try picture(size, AV_PIX_FMT_YUV420P) { [235, 16, 128][$0] }
    #expect(Planes(source.pointer).scale(into: Planes(target.pointer), using: .vector))
    #expect(Set([target, wanted].map { VideoFrame($0, number: 0, traits: .drawn).checksum }).count == 1)
  }

  @Test(arguments: [PictureTraits.DynamicRange.hybridLogGamma, .perceptualQuantizer, .standard], [false, true])
  func vectorToneMappingIsCloseToScalarToneMapping(range: PictureTraits.DynamicRange, isFullRange: Bool) throws {
    var random = SeededGenerator(seed: 4)
    let size = PixelSize(width: 141, height: 37)
    let source = try picture(size.roundedUpToEven, AV_PIX_FMT_YUV420P10LE) { _ in .random(in: 0..<1024, using: &random)
    }
    let traits = ColourCoding(dynamicRange: range, primaries: .bt2020, matrix: SWS_CS_BT2020, isFullRange: isFullRange)
      .traits
    let codes = try [KernelCode.scalar, .vector].map { code in
      let bitmap = Bitmap(size: size)
      try #require(ToneMap.of(traits)).apply(to: Planes(source.pointer), traits: traits, into: bitmap, using: code)
      return (0..<size.height).flatMap { UnsafeRawBufferPointer(start: bitmap.row($0), count: size.width * 4) }.map(
        Int.init)
    }
    // Where a strong colour leaves almost nothing of one primary, sRGB spends many codes on very little light.
    let pairs = zip(codes[0], codes[1])
    #expect(pairs.count { abs($0 - $1) > ($0 < 64 ? 14 : 3) } == 0)
    #expect(pairs.map { abs($0 - $1) }.reduce(0, +) * 4 < codes[0].count)
    #expect(Set(codes[1]).count > 250)
  }

  /// 75% blue in HLG is 115 cd/m² by ITU-R BT.2100. With the gamma on each channel it would be 203.
  @Test func hybridLogGammaAppliesToTheLuminanceBothWays() throws {
    func mapped(_ codes: [Int], from: PictureTraits.DynamicRange, to: PictureTraits.DynamicRange) throws -> [Int] {
      let frame = try RawFrame(size: PixelSize(width: 2, height: 2), format: AV_PIX_FMT_YUV444P10LE)
      let planes = Planes(frame.pointer)
      func row(_ y: Int, of plane: Int) -> UnsafeMutablePointer<UInt16> { planes.row(y, of: plane) }
      for plane in 0..<3 { for y in 0..<2 { row(y, of: plane).update(repeating: UInt16(codes[plane]), count: 2) } }
      let codings = [from, to].map {
        ColourCoding(dynamicRange: $0, primaries: .bt2020, matrix: SWS_CS_BT2020, isFullRange: false)
      }
      ColourMap(from: codings[0], to: codings[1]).apply(to: planes)
      return withExtendedLifetime(frame) { (0..<3).map { Int(row(0, of: $0).pointee) } }
    }
    let (hybrid, quantized) = ([103, 848, 485], [91, 746, 493])
    #expect(
      zip(try mapped(hybrid, from: .hybridLogGamma, to: .perceptualQuantizer), quantized).allSatisfy {
        abs($0 - $1) <= 3
      })
    #expect(
      zip(try mapped(quantized, from: .perceptualQuantizer, to: .hybridLogGamma), hybrid).allSatisfy {
        abs($0 - $1) <= 3
      })
  }
}
