import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing

@testable import Export

/// Closed captions inside the video. The clips have 120 frames, and ten a second.
struct CaptionTests {
  private typealias Script = [Int: [[UInt8]]]

  private static func command(_ code: UInt8) -> [[UInt8]] { [[0xFC, 0x14, code], [0xFC, 0x14, code]] }

  private static func text(_ letters: String) -> [[UInt8]] {
    let bytes = Array(letters.utf8)
    return stride(from: 0, to: bytes.count, by: 2).map { [0xFC, bytes[$0], bytes[$0 + 1]] }
  }

  /// Each is sent while the one before is on screen: HELLO! shows in 10..<30, ZQZQ in 40..<60 and AGAIN! in 80..<100.
  private static let popOn: Script = [
    1: command(0x20) + text("HELLO!"), 10: command(0x2F), 15: command(0x2E) + command(0x20) + text("ZQZQ"),
    30: command(0x2C), 40: command(0x2F), 60: command(0x2C), 66: command(0x2E) + command(0x20) + text("AGAIN!"),
    80: command(0x2F), 100: command(0x2C),
    // The same secret as CEA-708.
    25: [[0xFF, 0x02, 0x22], [0xFE] + Array("ZQ".utf8)],
  ]

  private static let rollUp: Script = [
    1: command(0x25) + command(0x2D) + text("HELLO!"), 30: command(0x25) + command(0x2D) + text("ZQZQ"),
    70: command(0x25) + command(0x2D) + text("AGAIN!"), 100: command(0x2D) + command(0x2C),
  ]

  /// Each list of the script is sent a pair a frame, from the frame that it is listed under.
  private func source(_ script: Script, hevc: Bool = false, then encoder: String = "-c copy", as name: String) throws
    -> Splicing
  {
    let kind = hevc ? "hevc" : "h264"
    let plain = Clip(
      "captionless." + kind,
      "-f lavfi -i testsrc2=s=96x64:r=10:d=12 \(hevc ? Clip.hevc + ":bframes=0" : Clip.h264 + " -bf 0") -bsf:v \(kind)_metadata=aud=insert"
    )
    var pairs = [[UInt8]](repeating: [0xFC, 0x80, 0x80], count: 120)
    for (start, sent) in script { pairs.replaceSubrange(start..<start + sent.count, with: sent) }
    let delimiter = Data([0, 0, 0, 1] + (hevc ? [0x46, 1] : [9]))
    let units = try contents(of: plain.path()).split(separator: delimiter)
    let stream = zip(units, pairs).flatMap { unit, pair in
      let withParity = pair.dropFirst().map { pair[0] != 0xFC || $0.nonzeroBitCount % 2 == 1 ? $0 : $0 | 0x80 }
      var message: [UInt8] = [0xB5, 0, 0x31] + Array("GA94".utf8) + [3, 0x41, 0xFF, pair[0]]
      message += withParity + [0xFF]
      let header: [UInt8] = hevc ? [0, 0, 1, 0x4E, 1] : [0, 0, 1, 6]
      let extras = Data(header + [4, UInt8(message.count)] + message + [0x80])
      return delimiter + unit.prefix(1) + extras + unit.dropFirst()
    }
    let folder = try ScratchFolder()
    try Data(stream).write(to: URL(fileURLWithPath: folder.file("raw." + kind)))
    try run(words("ffmpeg -v error -r 10 -i") + [folder.file("raw." + kind)] + words(encoder) + [folder.file(name)])
    return try Splicing([Cutting(path: folder.file(name), folder: folder)])
  }

  /// Which of the three captions a player shows. Also expects that the secret's bytes are there only if it does.
  private func shown(_ result: ExportResult) throws -> [String] {
    let cues = try run(
      words("ffmpeg -v error -f lavfi -i") + ["movie=\(result.path.text)[out+subcc]"]
        + words("-map 0:s -c:s text -f srt -")
    ).output
    let stream = try run(["ffmpeg", "-v", "error", "-i", result.path.text] + words("-map 0:v -c copy -f data -")).data
    var carried: [[UInt8]] = []
    for block in stream.split(separator: Data("GA94".utf8)).dropFirst().map([UInt8].init) {
      for number in 0..<Int(block[1] & 31) {
        carried.append([block[4 + 3 * number] & 0x7F, block[5 + 3 * number] & 0x7F])
      }
    }
    #expect(carried.contains(Array("ZQ".utf8)) == cues.contains("ZQZQ"))
    return ["HELLO!", "ZQZQ", "AGAIN!"].filter(cues.contains)
  }

  @Test(arguments: [
    ("h264.mp4", Clip.h264 + " -bf 2"), ("hevc.mp4", "-c copy"), ("mpeg2.ts", "-c:v mpeg2video -g 12 -bf 2 -strict -2"),
  ])
  func aCaptionGoesWithTheTimeInWhichItIsShown(name: String, encoder: String) throws {
    let splicing = try source(Self.popOn, hevc: name.hasPrefix("hevc"), then: encoder, as: name)
    let out = "out." + FilePath(name).fileExtension
    let silence = splicing.effects((.silence, 45..<50))
    let whole = try splicing.export(splicing.request(to: out))
    #expect(try shown(whole) == ["HELLO!", "ZQZQ", "AGAIN!"] && whole.notices == [])
    let silenced = try splicing.export(splicing.request(effects: silence, to: out))
    #expect(try shown(silenced) == ["HELLO!", "AGAIN!"] && silenced.encodedFrames == 0)
    #expect(silenced.notices == ["closed captions that could hold cut or silenced words are left out"])
    // In FFmpeg 5, x265 takes no captions.
    guard !name.hasPrefix("hevc") else { return }
    for mode in [CutMode.exact, .encode] {
      let cut = try splicing.export(splicing.request([0..<38, 62..<120], to: out) { $0.mode = mode })
      #expect(try shown(cut) == ["HELLO!", "AGAIN!"], "\(mode)")
    }
    #expect(try shown(splicing.export(splicing.request([0..<50], to: out))) == ["HELLO!"])
  }

  @Test func aRollingLineGoesIfAnyOfItIsSilencedOrCut() throws {
    let splicing = try source(Self.rollUp, as: "in.mp4")
    let silence = splicing.effects((.silence, 50..<55))
    #expect(try shown(splicing.export(splicing.request(effects: silence))) == ["HELLO!", "AGAIN!"])
    #expect(try shown(splicing.export(splicing.request([0..<40, 65..<120]))) == ["HELLO!", "AGAIN!"])
    #expect(try shown(splicing.export(splicing.request([20..<120]))) == ["ZQZQ", "AGAIN!"])
  }

  @Test(arguments: [0.5, 0.8, 3]) func aChangeOfSpeedSendsEachLetterOnce(speed: Double) throws {
    let splicing = try source(Self.popOn, as: "in.mp4")
    let retimed = splicing.effects((.speed(speed), 3..<70))
    #expect(try shown(splicing.export(splicing.request(effects: retimed))) == ["HELLO!", "ZQZQ", "AGAIN!"])
    let silenced = splicing.effects((.speed(speed), 3..<70), (.silence, 45..<50))
    #expect(try shown(splicing.export(splicing.request(effects: silenced))) == ["HELLO!", "AGAIN!"])
  }

  @Test func theCaptionsOfADVDAreWiped() {
    let picture: [UInt8] = [0, 0, 1, 0, 0x5A, 0x51]
    let packet = Packet(bytes: [0, 0, 1, 0xB2, 0x43, 0x43, 1, 0xF8, 0x82, 0xFF, 0x5A, 0x51] + picture)
    #expect(packet.blankCaptions([], codec: .mpeg2))
    #expect(Array(packet.bytes) == [0, 0, 1, 0xB2] + repeatElement(0x80, count: 8) + picture)
  }
}
