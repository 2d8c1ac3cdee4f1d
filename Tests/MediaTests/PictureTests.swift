import Foundation
import Media
import Support
import TestSupport
import Testing

private func isClose(_ colour: [Int], to wanted: [Int], within tolerance: Int = 6) -> Bool {
  zip(colour, wanted).allSatisfy { abs($0 - $1) <= tolerance }
}

/// The frame as the window, a saved still, a proxy and the preview track show it.
private func views(of frame: VideoFrame) throws -> [Bitmap] {
  let coder = ProxyFrameCoder()
  let encoder = ProxyGOPEncoder()
  try encoder.append(frame, quality: ProxyQuality(pixels: 640 * 360, quantiser: 4))
  let stored = try ProxyGOPDecoder(#require(encoder.finish()).gop).frame(frame.number)
  return try [frame.shown(), frame.shown(.best), coder.frame(from: coder.proxy(of: frame)).shown(), stored.shown()]
}

struct PictureTests {
  static let orange = "-f lavfi -i color=0xD06020:d=0.1:s="

  @Test(arguments: [
    ("160x96", "out_color_matrix=bt601", "-pix_fmt yuv420p"),
    ("1280x720", "out_color_matrix=bt709", "-pix_fmt yuv420p"),
    ("160x96", "out_color_matrix=bt709", "-pix_fmt yuv420p -colorspace bt709"),
    ("1280x720", "out_color_matrix=bt601", "-pix_fmt yuv420p -colorspace smpte170m"),
    ("160x96", "out_color_matrix=bt2020", "-pix_fmt yuv420p10le -colorspace bt2020nc"),
    ("160x96", "out_range=pc", "-pix_fmt yuvj420p"),
    ("160x96", "out_range=pc", "-pix_fmt yuv422p10le -color_range pc"),
    ("161x97", "out_color_matrix=bt601", "-pix_fmt yuv444p"),
    ("161x97", "out_color_matrix=bt601", "-c:v png"),
  ])
  func coloursFollowTheTagsOrElseTheSize(size: String, scaling: String, output: String) throws {
    let clip = Clip(
      "colour.mkv", Self.orange + "\(size),format=rgb24 -vf scale=\(scaling) -c:v libx264 -preset ultrafast \(output)")
    for view in try views(of: Opened(clip).file.firstFrame) {
      #expect(
        isClose(view.colour(0.5, 0.5), to: [0xD0, 0x60, 0x20])
          && isClose(view.colour(0.999, 0.999), to: [0xD0, 0x60, 0x20]))
    }
  }

  /// Each matrix is a, b, c, d of an MP4 track header; the corner is where the red top left quarter ends up.
  @Test(arguments: [
    ([1, 0, 0, 1], 0.25, 0.25), ([0, 1, -1, 0], 0.75, 0.25), ([-1, 0, 0, -1], 0.75, 0.75), ([0, -1, 1, 0], 0.25, 0.75),
    ([-1, 0, 0, 1], 0.75, 0.25), ([1, 0, 0, -1], 0.25, 0.75), ([0, 1, 1, 0], 0.25, 0.25), ([0, -1, -1, 0], 0.75, 0.75),
  ])
  func rotationAndMirroringFollowTheWholeMatrix(matrix: [Int32], x: Double, y: Double) throws {
    let clip = Clip(
      "corner.mp4", "-f lavfi -i color=blue:d=0.1:s=128x64,drawbox=0:0:64:32:red:fill,setsar=3/2 " + Clip.h264)
    var data = try Data(contentsOf: URL(filePath: clip.path()))
    let start = try #require(data.firstRange(of: Data("tkhd".utf8))).upperBound + 40
    for (value, place) in zip(matrix, [0, 4, 12, 16]) {
      data.replaceSubrange(
        start + place..<start + place + 4, with: withUnsafeBytes(of: (value << 16).bigEndian, Array.init))
    }
    let folder = try ScratchFolder()
    try data.write(to: URL(filePath: folder.file("turned.mp4")))
    let frame = try Opened(folder.file("turned.mp4")).file.firstFrame
    #expect(
      frame.displaySize == (matrix[0] == 0 ? PixelSize(width: 64, height: 192) : PixelSize(width: 192, height: 64)))
    #expect(frame.traits.orientation.isMirrored == (matrix[0] * matrix[3] - matrix[1] * matrix[2] < 0))
    for view in try views(of: frame) {
      #expect(
        [view.colour(x, y), view.colour(1 - x, y), view.colour(x, 1 - y)].map { $0[0] > 200 } == [true, false, false])
    }
  }

  /// Grey ramps whose ten-bit codes are black, 18% grey, reference white and the peak by ITU-R BT.2408.
  @Test(arguments: [("smpte2084", [64, 397, 573, 723]), ("arib-std-b67", [64, 397, 721, 940])])
  func highDynamicRangeIsToneMapped(transfer: String, codes: [Int]) throws {
    let luma = codes.enumerated().map { "\($1)*eq(floor(X/32),\($0))" }.joined(separator: "+")
    let clip = Clip(
      "hdr.mkv",
      "-f lavfi -i nullsrc=d=0.1:s=128x64,format=yuv420p10le,geq='\(luma)':512:512,setparams=colorspace=bt2020nc:color_trc=\(transfer) -c:v ffv1 -colorspace bt2020nc -color_trc \(transfer)"
    )
    for view in try views(of: Opened(clip).file.firstFrame) {
      let greys = (0..<4).map { view.colour((Double($0) + 0.5) / 4, 0.5) }
      #expect(greys.allSatisfy { $0.max()! - $0.min()! <= 14 })
      #expect(isClose(greys.map { $0[1] }, to: [0, 100, 225, 255], within: 10), "\(greys)")
    }
  }

  /// One blue of sRGB, in the ten-bit codes that ITU-R BT.2087 and BT.2100 give it under each set of tags.
  @Test(arguments: [
    ("bt2020", "bt2020-10", "bt2020nc", "363:672:500"), ("smpte432", "bt709", "bt709", "355:681:483"),
    ("bt2020", "smpte2084", "bt2020nc", "372:579:507"), ("bt709", "smpte2084", "bt709", "367:586:495"),
    ("smpte432", "smpte2084", "bt709", "367:583:498"), ("bt2020", "arib-std-b67", "bt2020nc", "354:663:501"),
    ("bt709", "arib-std-b67", "bt709", "347:679:480"),
  ])
  func coloursFollowTheirPrimariesTransferAndMatrix(primaries: String, transfer: String, matrix: String, codes: String)
    throws
  {
    let clip = Clip(
      "tagged.mkv",
      "-f lavfi -i nullsrc=d=0.04:s=64x64,format=yuv420p10le,geq=\(codes),setparams=range=tv:colorspace=\(matrix)"
        + ":color_primaries=\(primaries):color_trc=\(transfer) -c:v ffv1 -color_primaries \(primaries)"
        + " -color_trc \(transfer) -colorspace \(matrix)")
    let colours = try views(of: Opened(clip).file.firstFrame).map { $0.colour(0.5, 0.5) }
    // Proxies have only eight bits.
    for (colour, tolerance) in zip(colours, [2, 1, 6, 6]) {
      #expect(isClose(colour, to: [70, 80, 180], within: tolerance), "\(colours)")
    }
  }

  @Test func interlacedMotionIsShownWithoutCombing() throws {
    let fields = "-f lavfi -i nullsrc=d=0.2:s=128x96,geq='if(lt(X,64-32*mod(Y,2)),235,16)':128:128,setfield=tff "
    let frame = try Opened(Clip("combed.ts", fields + Clip.h264 + " -flags +ildct+ilme -top 1")).file.firstFrame
    for view in try views(of: frame) {
      #expect((8..<88).allSatisfy { view.colour(0.375, (Double($0) + 0.5) / 96)[1] > 220 })
    }
  }

  @Test(arguments: [(192, 108), (190, 106), (150, 84), (128, 72), (98, 56), (96, 54), (60, 34), (300, 170)])
  func quickScalingMatchesCarefulScaling(width: Int, height: Int) throws {
    let waves = "-f lavfi -i nullsrc=d=0.04:s=192x108,geq='128+90*sin(X/9)*cos(Y/7)':'64+X':'64+Y*2' -c:v ffv1"
    let frame = try Opened(Clip("waves.mkv", waves)).file.firstFrame
    let size = PixelSize(width: width, height: height)
    let quick = try PictureConverter(quality: .moving).bitmap(of: frame, size: size)
    let careful = try PictureConverter(quality: .best).bitmap(of: frame, size: size)
    func centres(_ count: Int) -> [Double] { (0..<count).map { (Double($0) + 0.5) / Double(count) } }
    let places = centres(width).flatMap { x in centres(height).map { (x, $0) } }
    #expect(
      places.count { !isClose(quick.colour($0, $1), to: careful.colour($0, $1), within: width > 192 ? 14 : 7) } == 0)
  }

  @Test func theSizeMayChangeMidStream() throws {
    let clip = Clip(
      "resized.ts", Clip.source(seconds: 1) + Clip.h264 + " -an",
      Clip.source(size: "144x160", seconds: 1) + Clip.h264 + " -an",
      "-f data -i concat:{0}|{1} -map 0 -c copy -f data")
    let decoder = try Opened(clip).decoder()
    let converter = PictureConverter()
    for (number, width) in [(40, 144), (5, 192), (30, 144), (29, 192)] {
      let frame = try decoder.frame(number)
      let bitmap = try converter.bitmap(of: frame, size: PixelSize(width: 201, height: 99))
      #expect(frame.displaySize.width == width && Clip.frameNumber { bitmap.colour($0, $1)[1] } == number % 30)
    }
  }
}
