import EditModel
import Export
import Media
import Support
import TestSupport
import Testing

struct StillTests {
  private func still(_ frame: Int, of cutting: Cutting, as name: String) throws -> String {
    let destination = Destination(FilePath(cutting.folder.file(name)), ifTaken: .refuse)
    return try exportStill(
      Still(frame: frame), of: IndexedFile(file: cutting.file, index: cutting.index), to: destination,
      cancellation: Cancellation()
    ).text
  }

  private func pixels(_ path: String, _ format: String) throws -> [Int] {
    try run(["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", format, "-"]).data.map(Int.init)
  }

  @Test(arguments: [("still.png", "png"), ("still.JPEG", "mjpeg")])
  func aStillIsTheFrameAskedFor(name: String, codec: String) throws {
    let cutting = try Cutting(.plain)
    let path = try still(77, of: cutting, as: name)
    #expect(try Decoded(path, withAudio: false).numbers == [77])
    #expect(try probe(path, "stream=codec_name,width,height") == ["\(codec),192,108"])
  }

  @Test(arguments: ["still.png", "still.jpg"])
  func aStillIsUprightWithSquarePixelsAndTrueColours(name: String) throws {
    let graph =
      "color=0xD04020:s=96x64:d=0.2,format=rgb24,scale=out_color_matrix=bt709,format=yuv420p,setsar=2 -colorspace bt709 "
    let cutting = try Cutting(turning: Clip("orange.mp4", "-f lavfi -i " + graph + Clip.h264))
    let path = try still(2, of: cutting, as: name)
    #expect(try probe(path, "stream=width,height") == ["64,192"])
    #expect(try zip(pixels(path, "rgb24"), [0xD0, 0x40, 0x20]).allSatisfy { abs($0 - $1) <= 4 })
  }

  @Test func anInterlacedStillHasNoCombing() throws {
    let fields = "nullsrc=s=64x64:r=50:d=0.4,geq=lum=30+10*N:cb=128:cr=128,interlace=lowpass=off"
    let cutting = try Cutting(
      Clip("fields.mkv", "-f lavfi -i \(fields) -c:v libx264 -qp 1 -flags +ildct -pix_fmt yuv420p"))
    let levels = try pixels(still(5, of: cutting, as: "still.png"), "gray")
    #expect(abs(levels[20 * 64 + 50] - levels[21 * 64 + 50]) <= 2)
  }

  @Test func anUnknownExtensionOrATakenNameIsRefused() throws {
    let cutting = try Cutting(.plain)
    let path = try still(0, of: cutting, as: "still.png")
    #expect(failure { try still(1, of: cutting, as: "still.png") } == path + ": already exists; --force replaces it")
    #expect(failure { try still(1, of: cutting, as: "still.bmp") }.hasSuffix("use .png or .jpg"))
    #expect(cutting.folder.names == ["still.png"])
  }
}
