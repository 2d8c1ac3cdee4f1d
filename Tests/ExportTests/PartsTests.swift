import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing

/// The layout, the watermark's file and the mixer, each by itself.
struct PartsTests {
  @Test func thePictureIsCroppedTurnedScaledAndMarkedInThatOrder() {
    var options = ExportOptions()
    let source = PixelSize(width: 1921, height: 1080)
    #expect(options.layout(source: source).size == source)
    options.rotation = 90
    options.height = 1921
    #expect(!options.redraws(source) && options.layout(source: source).size == source.transposed)
    options.crop = PixelRect("801x400+3+5")
    options.height = 401
    let layout = options.layout(source: source, mark: PixelSize(width: 50, height: 20))
    #expect(layout.crop == PixelRect("800x400+3+5") && layout.size == PixelSize(width: 200, height: 400))
    #expect(layout.mark == PixelRect("50x20+146+376"))
    #expect(layout.resized(to: PixelSize(width: 100, height: 200)).mark == PixelRect("25x10+73+188"))
  }

  @Test func everyLayoutIsEvenAndHoldsItsParts() throws {
    var random = SeededGenerator(seed: 3)
    func number() -> Int { Int.random(in: 1...(Bool.random(using: &random) ? 6 : 900), using: &random) }
    func size() -> PixelSize { PixelSize(width: number(), height: number()) }
    func holds(_ size: PixelSize, _ part: PixelRect) -> Bool {
      min(part.x, part.y) >= 0 && part.x + part.size.width <= size.width && part.y + part.size.height <= size.height
    }
    for _ in 0..<2000 {
      var options = ExportOptions()
      options.crop = PixelRect(x: number(), y: number(), size: size())
      options.rotation = number() % 4 * 90
      options.height = number() % 2 == 0 ? nil : number()
      let source = size()
      let layout = options.layout(source: source, mark: size())
      let small = layout.resized(to: layout.size.evenlyScaled(by: 0.37))
      try #require(layout.size.width % 2 + layout.size.height % 2 == 0 && holds(source, layout.crop))
      try #require([layout, small].allSatisfy { one in one.mark.map { holds(one.size, $0) } == true })
    }
  }

  @Test(arguments: [
    ("rgba.png", "-pix_fmt rgba", 128), ("deep.png", "-pix_fmt rgba64be", 128), ("opaque.png", "-pix_fmt rgb24", 255),
    ("photo.jpg", "-q:v 1", 255),
  ])
  func aWatermarkIsPremultiplied(name: String, options: String, alpha: Int) throws {
    let clip = Clip(name, "-f lavfi -i color=0xC8642880:s=33x17,format=rgba -frames:v 1 " + options)
    let mark = try loadWatermark(FilePath(clip.path()))
    #expect(mark.size == PixelSize(width: 33, height: 17))
    let channels = [24, 16, 8, 0].map { Int(mark.row(16)[32] >> $0 & 255) }
    #expect(zip(channels, [255, 200, 100, 40]).allSatisfy { abs($0 - $1 * alpha / 255) <= 3 }, "\(channels)")
  }

  @Test func aBadWatermarkIsNamed() throws {
    let folder = try ScratchFolder()
    try Data([0x89] + "PNG\r\n".utf8).write(to: URL(fileURLWithPath: folder.file("short.png")))
    for (path, cause) in [
      (folder.file("none.png"), "no such file"), (folder.path, "is a folder, not a picture"),
      (folder.file("short.png"), "the picture is damaged"), (try Clip.plain.path(), "is not a PNG"),
    ] {
      #expect(failure { try loadWatermark(FilePath(path)) }.hasPrefix("\(path): \(cause)"))
    }
  }

  private final class Samples: SampleReader {
    var rest: ArraySlice<Float>
    var isExhausted: Bool { rest.isEmpty }

    init(_ samples: [Float]) { rest = samples[...] }

    func read(count: Int) -> [Float] {
      defer { rest = rest.dropFirst(count) }
      return Array((rest.prefix(count) + repeatElement(0, count: count)).prefix(count))
    }
  }

  @Test func aMixKeepsItsLevelsUntilItWouldClip() throws {
    let steady = (0..<16_000).map { 0.4 * sin(Float($0) * 0.3) }
    let burst = (0..<9000).map { ((4000..<5000).contains($0) ? 1 : 0.1) * sin(Float($0) * 0.17) }
    let mixer = LevelledReader([Samples(steady), Samples(burst + [.nan])], sampleRate: 8000, channels: 1)
    var mix: [Float] = []
    while !mixer.isExhausted { mix += try mixer.read(count: 333) }
    let sum = steady.indices.map { steady[$0] + ($0 < burst.count ? burst[$0] : 0) }
    try #require((16_000..<16_333).contains(mix.count))
    #expect(mix[..<3900] == sum[..<3900] && mix[8000..<16_000] == sum[8000...])
    #expect(mix.allSatisfy { abs($0) < 0.9 })
    // Turned down smoothly, not cut off at the peaks.
    let gains = (4100..<4900).filter { abs(sum[$0]) > 0.1 }.map { mix[$0] / sum[$0] }
    #expect(gains.allSatisfy { (0.6..<0.72).contains($0) })
  }
}
