import EditModel
import Export
import Foundation
import Media
import Support
import TestSupport
import Testing

/// FFmpeg reads a container's crop from 7.1 on, whose libavformat is 61.7.
private let readsCrops: Bool = {
  let found = (try? run(["ffmpeg", "-version"]).output)?.firstMatch(of: /libavformat +(\d+)\. *(\d+)/)
  return found.map { (Int($0.1) ?? 0, Int($0.2) ?? 0) >= (61, 7) } ?? false
}()

/// The ffmpeg program applies such a crop too, and so is the reference.
@Suite(.enabled(if: readsCrops))
struct ContainerCropTests {
  /// The usual 192x108 picture, with red margins of 16 on the left, 48 on the right, 8 above and 28 below.
  private static let framed: Clip = Clip(
    "framed.mp4", Clip.source(filter: "pad=256:144:16:8:red") + Clip.h264 + " -an")

  /// ffmpeg has no option to state a crop, so a `clap` box is put into the header, which ends the file.
  private func cropped(as name: String, width: Int32 = 192) throws -> Cutting {
    let cutting = try Cutting(copying: Self.framed, as: "clap.mp4") { bytes in
      func start(of box: String) throws -> Int {
        try #require(bytes.range(of: Data(box.utf8), options: .backwards)).lowerBound - 4
      }
      func encoded(_ values: [Int32]) -> [UInt8] { values.flatMap { withUnsafeBytes(of: $0.bigEndian, Array.init) } }
      for box in try ["moov", "trak", "mdia", "minf", "stbl", "stsd", "avc1"].map(start) {
        bytes.replaceSubrange(
          box..<box + 4, with: encoded([bytes[box..<box + 4].reduce(0) { $0 << 8 | Int32($1) } + 40]))
      }
      // Fractions: the size, and how far the middle lies from that of the stored picture.
      let clap = encoded([40]) + "clap".utf8 + encoded([width, 1, 108, 1, -16, 1, -10, 1])
      bytes.insert(contentsOf: clap, at: try start(of: "avcC"))
    }
    guard name != "clap.mp4" else { return cutting }
    try run(["ffmpeg", "-v", "error", "-i", cutting.file.path.text, "-c", "copy", cutting.folder.file(name)])
    return try Cutting(path: cutting.folder.file(name), folder: cutting.folder)
  }

  private func storedSize(_ path: FilePath) throws -> String? {
    try probe(path.text, "stream=width,height").first?.split(separator: ",").prefix(2).joined(separator: "x")
  }

  private func shownSize(_ path: FilePath) throws -> String { try MediaFile(path).firstFrame.displaySize.text }

  @Test(arguments: ["clap.mp4", "pixel-crop.mkv"])
  func framesAndStillsAreCropped(name: String) throws {
    let cutting = try cropped(as: name)
    #expect(cutting.file.firstFrame.displaySize == PixelSize(width: 192, height: 108))
    let destination = Destination(FilePath(cutting.folder.file("still.png")), ifTaken: .refuse)
    let still = try exportStill(
      Still(frame: 77), of: IndexedFile(file: cutting.file, index: cutting.index), to: destination,
      cancellation: Cancellation())
    #expect(try storedSize(still) == "192x108" && Decoded(still.text, withAudio: false).numbers == [77])
  }

  @Test(arguments: ["clap.mp4", "pixel-crop.mkv"], [CutMode.exact, .keyframe, .encode])
  func aCopiedTrackKeepsItsCropAndAnEncodedOneHasItApplied(name: String, mode: CutMode) throws {
    let cutting = try cropped(as: name)
    let result = try cutting.cut(10..<100, mode: mode)
    try cutting.expectExact(result, source: cutting.decodeSource())
    #expect((result.copiedFrames > 0) == (mode != .encode) && result.notices == [])
    #expect(try storedSize(result.path) == (mode == .encode ? "192x108" : "256x144"))
    #expect(try shownSize(result.path) == "192x108")
  }

  @Test func paintedFramesFitBetweenCopiedOnes() throws {
    let splicing = try Splicing([cropped(as: "clap.mp4"), Cutting(.plain)])
    let effects = splicing.effects((.hide(try splicing.box("32x20+0+0")), 0..<10))
    let result = try splicing.export(splicing.request([0..<72, 120..<130], effects: effects))
    let cut = try Decoded(result.path.text, withAudio: false)
    #expect(cut.errors == [] && cut.numbers == Array(0..<72) + Array(0..<10) && result.copiedFrames == 48)
    #expect(try storedSize(result.path) == "256x144" && shownSize(result.path) == "192x108")
  }

  @Test func aContainerWithoutCropsGetsEncodedFrames() throws {
    let cutting = try cropped(as: "clap.mp4")
    let result = try cutting.cut(0..<48, to: "out.ts")
    #expect(result.notices.contains { $0.contains("cannot store its crop") })
    #expect(try storedSize(result.path) == "192x108")
    #expect(failure { try cutting.cut(0..<48, to: "copy.ts", mode: .keyframe) }.contains("cannot store its crop"))
  }

  @Test(arguments: [0, 4000] as [Int32])
  func anImpossibleCropIsIgnored(width: Int32) throws {
    #expect(try cropped(as: "clap.mp4", width: width).file.firstFrame.size.width == 256)
  }
}
