import CFFmpeg
import Support
import Testing

@testable import Media

struct FilterTests {
  @Test func aFrameThatAFilterRefusesIsAFailure() throws {
    let source = "video_size=16x16:pix_fmt=yuv420p:time_base=1/25"
    let chain = try FilterChain([("buffer", source), ("yadif", "parity=0"), ("buffersink", "")])
    #expect(try chain.process(nil).isEmpty)
    let late = try RawFrame(size: PixelSize(width: 16, height: 16), format: AV_PIX_FMT_YUV420P)
    #expect(performing: { try chain.process(late) }, throws: { "\($0)".hasPrefix("FFmpeg's yadif filter failed: ") })
  }

  @Test func aFilterThatIsMissingOrRefusesItsOptionsIsNamed() {
    func failure(_ body: () throws -> Any) -> String { "\(#expect(throws: Failure.self) { try body() } ?? .cancelled)" }
    #expect(
      failure { try AudioChain([("unheard", "")], sampleRate: 8000, layout: .mono) }.hasSuffix("no unheard filter"))
    #expect(failure { try TempoChanger(speed: 1e6, sampleRate: 8000, layout: .mono) }.contains("atempo filter failed"))
    #expect(failure { try LoudnessMeter(sampleRate: -1, layout: .mono) }.contains("ebur128 filter failed"))
  }
}
