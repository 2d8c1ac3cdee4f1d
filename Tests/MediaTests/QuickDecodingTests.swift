import CFFmpeg
import Support
import Synchronization
import TestSupport
import Testing

@testable import Media

/// Decodes in software, hands its frames over as cards lay them out, and breaks down after some of them.
private final class FailingDevice: DecodingDevice {
  let fetched = Mutex(0)
  private let lifetime: Int

  init(after lifetime: Int) { self.lifetime = lifetime }

  func decoder(for demuxer: Demuxer, track: Int) -> Media.Decoder? {
    lifetime < 0 ? nil : try? Media.Decoder(demuxer, track: track)
  }

  func fetch(_ frame: RawFrame) -> RawFrame? {
    guard fetched.withLock({ $0 < lifetime }) else { return nil }
    fetched.withLock { $0 += 1 }
    let source = Planes(frame.pointer)
    let copy = try! RawFrame(
      size: source.size, format: source.format.bitDepth > 8 ? AV_PIX_FMT_P010LE : AV_PIX_FMT_NV12)
    try! Scaler().convert(source, to: Planes(copy.pointer), traits: .drawn, flags: ff_scale_point)
    av_frame_copy_props(copy.pointer, frame.pointer)
    return copy
  }
}

/// The short cuts that the window's decoders take, none of which may change a picture at rest.
struct QuickDecodingTests {
  static let clips =
    [Clip.plain, Clip("ten-bit.mp4", Clip.source(seconds: 3) + Clip.hevc + " -pix_fmt yuv420p10le -an")]
    + Clip.awkward.map(\.clip).filter { ["mpeg2.ts", "intra-refresh.mkv"].contains($0.description) }

  @Test(arguments: clips[..<2], [-1, 0, 1, 17, 30])
  func aCardThatFailsAtAnyPointCostsNoFrame(clip: Clip, lifetime: Int) throws {
    let opened = try Opened(clip)
    let device = FailingDevice(after: lifetime)
    let card = GraphicsCard { device }
    let decoder = try FrameDecoder(opened.file, index: opened.index, card: card)
    let straight = try opened.straightDecode().map(\.checksum)
    var checksums = try (0..<5).map { try decoder.frame($0).checksum }
    card.start()
    try waitUntil("the card is ready") { card.isUsable }
    checksums += try (5..<straight.count).map { try decoder.frame($0).checksum }
    #expect(checksums == straight)
    #expect(card.hasFailed && device.fetched.withLock { $0 } == max(0, lifetime))
  }

  @Test func aCardThatDoesNotOpenOrTakesLongIsNotWaitedFor() throws {
    let opened = try Opened(Clip.plain)
    let mayFail = Monitor(false)
    let card = GraphicsCard { mayFail.wait { $0 ? true : nil }.flatMap { _ in nil } }
    card.start()
    let decoder = try FrameDecoder(opened.file, index: opened.index, card: card)
    #expect(try decoder.frame(50).numberInPicture() == 50 && !card.hasFailed)
    mayFail.update { $0 = true }
    try waitUntil("the card has failed") { card.hasFailed }
    #expect(try decoder.frame(10).numberInPicture() == 10)
  }

  @Test(arguments: clips[..<2], [FrameDecoder.DeblockSkipping.disposableFrames, .everyFrame])
  func hurriedFramesAreMarkedAndCalmOnesAreExactAgain(clip: Clip, deblockSkipping: FrameDecoder.DeblockSkipping) throws
  {
    let opened = try Opened(clip)
    let straight = try opened.straightDecode().map(\.checksum)
    let decoder = try opened.decoder()
    decoder.deblockSkipping = deblockSkipping
    let hurried = try (0..<30).map { try decoder.frame($0) }
    let changed = hurried.filter { $0.checksum != straight[$0.number] }
    #expect(!changed.isEmpty && changed.allSatisfy(\.isRough))
    #expect(hurried.contains { !$0.isRough } == (deblockSkipping == .disposableFrames))
    _ = decoder.resumeDeblocking()
    try decoder.head(for: 30)
    for number in 30..<50 {
      let frame = try decoder.frame(number)
      #expect(frame.checksum == straight[number] && !frame.isRough)
    }
  }

  @Test(arguments: clips) func endingEarlyGivesTheSameFrame(clip: Clip) throws {
    let opened = try Opened(clip)
    let straight = try opened.straightDecode()
    let decoder = try opened.decoder()
    var random = SeededGenerator(seed: 6)
    for wanted in straight.shuffled(using: &random) {
      try decoder.head(for: wanted.number)
      var found: VideoFrame?
      for _ in 0..<1000 where found?.number != wanted.number {
        let step = try decoder.step(wanting: { $0 >= wanted.number }, endingAt: wanted.number)
        if case .frame(let frame) = step { found = frame }
      }
      #expect(found?.checksum == wanted.checksum, "frame \(wanted.number)")
    }
  }

  @Test(arguments: Clip.awkward.map(\.clip)) func aPackedIndexComesBackWhole(clip: Clip) throws {
    func described(_ index: VideoIndex) -> String {
      var text = ""
      dump(index, to: &text)
      return text
    }
    let index = try Opened(clip).index
    let bytes = try index.packed()
    #expect(try described(VideoIndex(unpacking: bytes)) == described(index))
    #expect(throws: (any Error).self) { try VideoIndex(unpacking: Array(bytes.dropLast())) }
  }
}
