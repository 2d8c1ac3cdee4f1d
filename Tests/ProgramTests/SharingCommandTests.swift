import Foundation
import TestSupport
import Testing

/// The options of `cut` for several ranges and for sharing, as they are typed.
struct SharingCommandTests {
  private let folder: ScratchFolder

  init() throws { folder = try ScratchFolder() }

  /// `@` in a word is the scratch folder.
  private func cut(_ line: String) throws -> ProgramResult {
    let words = line.split(separator: " ").map { String($0.replacing("@", with: folder.path + "/")) }
    return try Program([RunningWindow.programPath, "cut", Clip.plain.path()] + words, environment: ["DISPLAY": ""])
      .finish()
  }

  @Test func rangesAreJoinedOrKeptApart() throws {
    let joined = try cut("--keep 3.. --keep=..10f -o @out.mp4")
    #expect(joined.output.contains("out.mp4: 00:03.000 to 00:04.000 + 00:00.000 to 00:00.333, 40 frames ("))
    #expect(try frameNumbers(in: folder.file("out.mp4")) == Array(90..<120) + Array(0..<10))

    try "Start,End,Name\n1,1.2,a\n2,,marker\n,0.1,b\n".write(
      toFile: folder.file("list.csv"), atomically: false, encoding: .utf8)
    let apart = try cut("--ranges @list.csv --separate -o @out.mp4")
    #expect(apart.status == 0 && apart.errors.contains("list.csv: line 3") && !apart.output.contains("list.csv"))
    #expect(
      try ["out-1.mp4", "out-2.mp4"].map { try frameNumbers(in: folder.file($0)) } == [Array(30..<36), [0, 1, 2]])
  }

  @Test func aLogOfPositionsIsWrittenBesideASharedFileOnlyIfAskedFor() throws {
    let cues = (0..<3).map { "1\n00:00:0\($0),000 --> 00:00:0\($0 + 1),000\nGPS (2.2945, 48.8584, 19)\n\n" }
    try cues.joined().write(toFile: folder.file("log.srt"), atomically: false, encoding: .utf8)
    chmod(folder.file("log.srt"), 0o600)
    let shared = "--end 1 --size 9MB --subtitles @log.srt "
    #expect(try cut(shared + "-o @bare.mp4").errors.contains("they tell the location"))
    #expect(try cut(shared + "--keep-location -o @kept.mp4").status == 0)
    #expect(folder.names == ["bare.mp4", "kept.mp4", "kept.srt", "log.srt"])
    #expect(
      try FileManager.default.attributesOfItem(atPath: folder.file("kept.srt"))[.posixPermissions] as? Int == 0o600)
  }

  @Test func aPresetMakesWhatPlaysAnywhereAndCopiesWhatDoesAlready() throws {
    func facts(_ name: String) throws -> [Substring] {
      let entries = "stream=codec_name,width,height,pix_fmt,color_transfer"
      return try run(["ffprobe", "-v", "error", "-show_entries", entries, "-of", "csv=p=0", folder.file(name)]).output
        .split(separator: "\n")
    }
    let hdr = "format=yuv444p10le,setparams=color_trc=smpte2084:color_primaries=bt2020"
    let rare = try Clip(
      "rare.mkv",
      Clip.source(size: "96x1200", seconds: 0.2, filter: hdr)
        + "-c:v libx264 -preset ultrafast -color_trc smpte2084 -color_primaries bt2020 -c:a flac"
    ).path()
    try run([RunningWindow.programPath, "cut", rare, "--preset", "chat", "-o", folder.file("rare.mp4")])
    #expect(try facts("rare.mp4") == ["h264,86,1080,yuv420p,bt709", "aac"])
    #expect(try cut("--end 24f --preset chat -o @plain.mp4").output.contains("(24 copied, 0 encoded)"))
    #expect(try cut("--end 3f --preset phone --rotate 90 --height 96 -o @phone.mp4").status == 0)
    #expect(try cut("--end 3f --preset phone --crop 1:1 -o @square.mp4").status == 0)
    #expect(try facts("phone.mp4")[0].hasPrefix("h264,54,96,") && facts("square.mp4")[0].hasPrefix("h264,108,108,"))
  }

  @Test func aRefusedLimitCanBeTypedBack() throws {
    let refused = try cut("--size 1kB -o @out.mp4")
    #expect(refused.status == 1 && folder.names == [])
    let smallest = try #require(refused.errors.split(whereSeparator: \.isWhitespace).last)
    #expect(try cut("--size \(smallest) -o @out.mp4").status == 0 && folder.names == ["out.mp4"])
  }

  @Test(arguments: [
    ("--keep 1..2 --start 1 -o @a.mp4", 2, "--keep cannot be combined with --start"),
    ("--no-audio --mix-audio -o @a.mp4", 2, "cannot be combined"), ("--no-audio -o @a.m4a", 2, "nothing to write"),
    ("--rotate 90 -o @a.wav", 2, "--rotate changes the picture"), ("--mix-audio -o @a.gif", 2, "a GIF has none"),
    ("--mode keyframe --size 1MB -o @a.mp4", 2, "--size needs encoding"),
    ("--preset gif -o @a.mp4", 2, "ends in .gif"), ("--crop 9:0 -o @a.mp4", 2, "a shape such as 9:16"),
    ("--rotate 45 -o @a.mp4", 2, "multiple of 90"),
    ("--keep 1..2 --keep 9..10 -o @a.mp4", 1, "--keep 9..10: the start is past the end"),
    ("--ranges @none.csv -o @a.mp4", 1, "none.csv"), ("--crop 200x100 -o @a.mp4", 1, "which is 192x108"),
  ])
  func mistakesAreExplained(line: String, status: Int32, complaint: String) throws {
    let result = try cut(line)
    #expect(result.status == status && result.errors.contains(complaint) && folder.names == [], "\(result.errors)")
  }
}
