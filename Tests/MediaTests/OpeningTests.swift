import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

/// Opens a changed copy of a clip.
private func open(_ clip: Clip, changing change: (inout Data) -> Void) throws -> Opened {
  var data = try Data(contentsOf: URL(filePath: clip.path()))
  change(&data)
  let folder = try ScratchFolder()
  try data.write(to: URL(filePath: folder.file(clip.description)))
  return try Opened(folder.file(clip.description))
}

private func refusal(_ work: () throws -> Opened) -> String {
  do { return "opened \(try work().file.path)" } catch { return "\(error)" }
}

struct OpeningTests {
  static let streamable = [
    Clip("front.mp4", Clip.source() + Clip.h264 + " -movflags faststart"),
    Clip("plain.mkv", Clip.source() + Clip.h264 + " -c:a aac"),
    Clip("plain.ts", Clip.source() + Clip.h264 + " -c:a aac"),
    Clip("plain.avi", Clip.source() + "-c:v mpeg4 -g 24 -q:v 3"),
  ]

  @Test(arguments: streamable)
  func aRecordingThatWasCutShortOpensWithWhatItHas(clip: Clip) throws {
    let opened = try open(clip) { $0 = $0.prefix($0.count * 6 / 10 | 1) }
    #expect((45...85).contains(opened.index.frames.frameCount))
    #expect(opened.index.notices.first?.contains("cut short") == true)
    #expect(try opened.decoder().frame(40).numberInPicture() == 40)
  }

  @Test(arguments: streamable, 0..<3)
  func damageInTheMiddleIsSkipped(clip: Clip, seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    let opened = try open(clip) { data in
      for offset in data.count * 4 / 10..<data.count * 45 / 100 {
        data[offset] = seed == 0 ? 0 : .random(in: 0...255, using: &random)
      }
    }
    let decoder = try opened.decoder()
    let last = opened.index.frames.lastFrame
    for number in (0...last).shuffled(using: &random) { #expect(abs(try decoder.frame(number).number - number) < 48) }
    #expect(try decoder.frame(10).numberInPicture() == 10)
    #expect(try decoder.frame(last).numberInPicture() == 119)
  }

  @Test func theVideoIsTheFirstTrackWithPictures() throws {
    let cover = "-f lavfi -i color=red:s=64x64 -frames:v 1 -c:v mjpeg -f mjpeg"
    let withCover = Clip(
      "cover.mp4", cover, Clip.source() + Clip.h264,
      "-f mjpeg -i {0} -i {1} -map 0 -map 1 -c copy -disposition:0 attached_pic")
    #expect(try Opened(withCover).file.video.codec == .h264)
    let emptyFirst = Clip("empty-first.mkv", Clip.source() + "-map 0 -map 0 -filter:v:0 select=0 " + Clip.h264)
    #expect(try Opened(emptyFirst).file.video.number == 1)
  }

  @Test func theLastPictureIsHeldWhileThereIsAudio() throws {
    let frames = try Opened(
      Clip("one-picture.mp4", "-f lavfi -i color=d=0.04:s=64x64 -f lavfi -i sine=d=5 " + Clip.h264)
    ).index.frames
    #expect(frames.frameCount == 1 && abs(frames.duration.seconds - 5) < 0.05)
  }

  @Test func aFalseDurationIsIgnored() throws {
    let opened = try open(Self.streamable[1]) { data in
      let offset = data.firstRange(of: Data([0x44, 0x89, 0x88]))!.upperBound
      data.replaceSubrange(offset..<offset + 8, with: withUnsafeBytes(of: 1e11.bitPattern.bigEndian, Array.init))
    }
    #expect(VideoIndex(estimating: opened.file) == nil)
    #expect(abs(opened.index.frames.duration.seconds - 4) < 0.05)
  }

  @Test(arguments: ["sound.m4a", "sound.wav", "sound.mka"])
  func aFileWithNoVideoIsRefusedByName(name: String) {
    #expect(refusal { try Opened(Clip(name, "-f lavfi -i sine=d=0.2")) }.contains("\(name): has no video"))
  }

  @Test(arguments: [
    "ffconcat version 1.0\nfile 'in.mp4'\n", "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nin.mp4\n#EXT-X-ENDLIST\n",
  ])
  func aPlaylistNeverOpensAnotherFile(text: String) throws {
    let folder = try ScratchFolder()
    try FileManager.default.copyItem(atPath: Clip.plain.path(), toPath: folder.file("in.mp4"))
    try text.write(toFile: folder.file("list.mp4"), atomically: true, encoding: .utf8)
    let message = refusal { try Opened(folder.file("list.mp4")) }
    #expect(message.contains("list.mp4: has no video of its own") || message.contains("list.mp4: is not a video file"))
  }

  @Test func filesPastTheLimitsAreRefused() {
    let wide = Clip("wide.mkv", "-f lavfi -i color=d=0.04:s=16386x2 -c:v ffv1")
    #expect(refusal { try Opened(wide) }.hasSuffix("the picture is 16386x2; the limit is 16384 a side"))
    let crowded = Clip(
      "crowded.mkv", "-f lavfi -i color=d=0.04:s=16x16 -c:v ffv1",
      "-i {0} -c copy" + String(repeating: " -map 0", count: 257))
    #expect(refusal { try Opened(crowded) }.hasSuffix("has 257 tracks; the limit is 256"))
  }

  /// The clips click one second after their picture starts, and again every second.
  @Test(arguments: [
    ("click.mp4", "-c:a aac", 0.0), ("click.mkv", "-c:a flac", 0),
    ("click.ts", "-c:a mp2 -output_ts_offset 95440.5", 0),
    ("click.mov", "-c:a pcm_s16le", 0.6),
  ])
  func audioSitsAtItsClipTimeAfterAnySeek(name: String, output: String, pictureDelay: Double) throws {
    let clicks = "-f lavfi -i aevalsrc='0.9*between(mod(t-\(pictureDelay),1),0,0.002)*gt(t,0.9)':s=48000:d=4.5"
    let opened = try Opened(
      Clip(
        name,
        "-itsoffset \(pictureDelay) -f lavfi -i color=d=4:s=64x64:r=30 \(clicks) -fps_mode passthrough \(Clip.h264) \(output)"
      ))
    let decoder = try AudioDecoder(
      opened.file, index: opened.index, track: opened.file.audioTracks[0], sampleRate: 16_000, channels: 1)
    for start in [2.75, 0.75, 1.75] {
      try decoder.seek(to: Time(seconds: start))
      let click = try #require(try decoder.read(count: 8000).firstIndex { $0 > 0.4 })
      #expect(abs(click - 4000) <= 40, "from \(start)")
    }
    try decoder.seek(to: Time(seconds: 9))
    #expect(try decoder.read(count: 100) == Array(repeating: 0, count: 100))
  }
}
