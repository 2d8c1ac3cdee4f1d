import Foundation
import Media
import Support
import TestSupport
import Testing

/// Files past a limit are refused for that cause, from their headers or first packets.
struct OpeningLimitsTests {
  private let folder: ScratchFolder

  init() throws { folder = try ScratchFolder() }

  /// `size` extends the file with zeros that take no room.
  private func refusal(of data: Data, size: Int? = nil) throws -> String {
    try data.write(to: URL(filePath: folder.file("in")))
    if let size { truncate(folder.file("in"), size) }
    let failure = #expect(throws: Failure.self) { try Opened(folder.file("in")) }
    return String("\(failure ?? .cancelled)".trimmingPrefix(folder.file("in: ")))
  }

  private func y4m(_ size: String, frames: Int) -> Data {
    Data(("YUV4MPEG2 \(size) F30:1 Ip A1:1 C420jpeg\n" + String(repeating: "FRAME\n000000", count: frames)).utf8)
  }

  @Test func aPictureThatFFmpegWouldCallDamaged() throws {
    #expect(try refusal(of: y4m("W20000 H20000", frames: 1)) == "the picture is 20000x20000; the limit is 16384 a side")
    #expect(try refusal(of: y4m("W16384 H16384", frames: 1)).hasSuffix("the limit is 256 million pixels"))
    var gif = try Data(contentsOf: URL(filePath: Clip("small.gif", "-f lavfi -i color=d=0.1:s=16x16").path()))
    gif.replaceSubrange(6..<10, with: [0x20, 0x4E, 0x20, 0x4E])
    #expect(try refusal(of: gif) == "the picture is 20000x20000; the limit is 16384 a side")
  }

  @Test func anMP4ThatListsTooManyFrames() throws {
    let front = Clip("front.mp4", Clip.source() + Clip.h264 + " -movflags faststart")
    var data = try Data(contentsOf: URL(filePath: front.path()))
    let count = data.firstRange(of: Data("stsz".utf8))!.upperBound + 8
    data.replaceSubrange(count..<count + 4, with: withUnsafeBytes(of: UInt32(10_000_001).bigEndian, Array.init))
    #expect(try refusal(of: data, size: 20_000_000) == "has more than 10000000 frames, which is the limit")
  }

  /// Only the first frames are there, so reading on would not find the excess.
  @Test(arguments: [10_000_001, 12_000_000])
  func aStreamOfTooManyFrames(frames: Int) throws {
    let size = y4m("W2 H2", frames: 0).count + 12 * frames
    #expect(
      try refusal(of: y4m("W2 H2", frames: 51_000), size: size) == "has about \(frames) frames; the limit is 10000000")
  }
}
