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
}
