import EditModel
import FindModel
import Finding
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@Suite struct SubtitleTests {
  static let subRip =
    "1\n00:00:00,500 --> 00:00:03,000\nThe <i>Zebra</i>\nwent\n\n2\n00:00:03,500 --> 00:00:03,900\n{\\an8}Top\n\n"
  let folder: ScratchFolder
  let size = PixelSize(width: 320, height: 180)

  init() throws { folder = try ScratchFolder() }

  func video(_ name: String, adding arguments: [String] = []) throws -> String {
    let input = ["ffmpeg", "-v", "error", "-i", try Clips.talk.path()]
    try run(input + arguments + ["-c:v", "copy", "-an", folder.file(name)])
    return folder.file(name)
  }

  func subtitles(of path: String) throws -> EditSubtitles {
    let (files, join) = try open(path)
    return try EditSubtitles(of: files, join: join)
  }

  func checkDrawing(_ subtitles: EditSubtitles) throws {
    let renderer = try SubtitleRenderer(try #require(subtitles.scripts[.first]))
    let overlays = try [3.6, 2.9, 3.2, 0.5, 0.6, 0.4].map { try renderer.overlay(at: Time(seconds: $0), size: size) }
    #expect(overlays.map { $0 != nil } == [true, true, false, true, true, false])
    #expect(overlays[3] == overlays[4])
    let line = try #require(overlays[1])
    #expect(line.y > 110 && line.y + line.bitmap.size.height <= 180)
    #expect(abs(2 * line.x + line.bitmap.size.width - 320) < 24)
    #expect(pixels(of: line).contains { $0 >> 24 == 255 && $0 & 255 > 200 } && pixels(of: line).contains(0))
  }

  func pixels(of overlay: SubtitleOverlay) -> [UInt32] {
    (0..<overlay.bitmap.size.height).flatMap {
      UnsafeBufferPointer(start: overlay.bitmap.row($0), count: overlay.bitmap.size.width)
    }
  }

  @Test(arguments: [("a.mkv", "srt"), ("a.mkv", "ass"), ("a.mkv", "webvtt"), ("a.mp4", "mov_text")])
  func drawsAndSearchesTracks(name: String, codec: String) throws {
    let file = try folder.write(Self.subRip.utf8, to: "words.srt")
    let subtitles = try subtitles(of: video(name, adding: ["-i", file, "-c:s", codec]))
    let finds = try subtitles.transcript(cancellation: Cancellation()).finds(of: "zebra went")
    #expect(finds == [Find(span(0.5, 3), name: "The Zebra went")])
    try checkDrawing(subtitles)
  }

  @Test func takesTheFileBesideAndReportsABadOne() throws {
    _ = try folder.write("nonsense".utf8, to: "a.srt")
    _ = try folder.write(("WEBVTT\n\n" + Self.subRip.replacing(",", with: ".")).utf8, to: "a.vtt")
    let subtitles = try subtitles(of: video("a.mkv"))
    #expect(subtitles.names == ["a.vtt"] && subtitles.choice == 0)
    #expect(subtitles.notices.count == 1 && subtitles.notices[0].contains("a.srt: has no subtitles"))
    try checkDrawing(subtitles)
  }

  @Test(arguments: ["copy", "dvdsub", "dvbsub"]) func drawsPicturesAfterAnySeek(codec: String) throws {
    func segment(_ seconds: Double, _ type: UInt8, _ body: [UInt8]) -> [UInt8] {
      let stamp = withUnsafeBytes(of: UInt32(seconds * 90_000).bigEndian, Array.init)
      return Array("PG".utf8) + stamp + [0, 0, 0, 0, type, 0, UInt8(body.count)] + body
    }
    let screen: [UInt8] = [0, 160, 0, 90, 0x10]
    let rows = Array(repeating: [0, 0x80 + 40, 1, 0, 0] as [UInt8], count: 10).flatMap { $0 }
    let parts = [
      segment(1, 0x16, screen + [0, 0, 0x80, 0, 0, 1, 0, 0, 0, 0, 0, 60, 0, 70]),
      segment(1, 0x14, [0, 0, 1, 235, 128, 128, 255]),
      segment(1, 0x15, [0, 0, 0, 0xC0, 0, 0, UInt8(rows.count + 4), 0, 40, 0, 10] + rows), segment(1, 0x80, []),
      segment(3, 0x16, screen + [0, 1, 0, 0, 0, 0]), segment(3, 0x80, []),
    ]
    let file = try folder.write(parts.joined(), to: "pictures.sup")
    let subtitles = try subtitles(
      of: video("a.mkv", adding: ["-fix_sub_duration", "-i", file, "-copyts", "-c:s", codec]))
    let renderer = try SubtitleRenderer(try #require(subtitles.scripts[.first]))
    let overlays = try [2.9, 3.1, 0.9, 1].map { try renderer.overlay(at: Time(seconds: $0), size: size) }
    #expect(
      overlays.map { $0.map { [$0.x, $0.y, $0.bitmap.size.width] } } == [[120, 140, 80], nil, nil, [120, 140, 80]])
    // Under a crop it keeps its shape, and moves and shrinks into what is left.
    let cropped = try [(100, 110), (100, 0), (40, 140)].map { width, left in
      let picture = PixelRect(x: -left, y: 0, size: size)
      return try renderer.overlay(at: Time(seconds: 2), size: PixelSize(width: width, height: 180), picture: picture)
    }
    #expect(cropped.map { $0?.area.description } == ["80x20+10+140", "80x20+20+140", "40x10+0+145"])
    // FFmpeg's encoder takes the nearest colour of a DVD's usual palette.
    let white: UInt32 = codec == "dvdsub" ? 200 : 245
    #expect(pixels(of: try #require(overlays[3])).allSatisfy { $0 >> 24 > 250 && $0 & 255 > white })
    #expect(throws: Failure.self) { try subtitles.transcript(cancellation: Cancellation()) }
  }

  @Test func cutsFilesOfSeveralFormatsIntoOne() throws {
    _ = try folder.write(Self.subRip.utf8, to: "a.srt")
    let event = "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0\\b1}Yes, no"
    _ = try folder.write("[Events]\n\(event)".utf8, to: "b.ass")
    let (files, join) = try open(video("a.mkv"), video("b.mkv"))
    let composition = Composition([KeptRange(join.index.selection(of: 36..<80))], in: join)
    let cut = try #require(try EditSubtitles(of: files, join: join).cutFile(along: composition))
    #expect(
      String(decoding: cut.bytes, as: UTF8.self)
        == "1\n00:00:00,000 --> 00:00:00,300\n{\\an8}Top\n\n2\n00:00:01,400 --> 00:00:02,400\nYes, no\n\n")
  }

  @Test func aGivenFileIsOnTheJoinedClock() throws {
    let given = try folder.write("00:00:05,000 --> 00:00:06,000\nLate\n".utf8, to: "all.srt")
    let (files, join) = try open(Clips.talk.path(), Clips.talk.path())
    let subtitles = try EditSubtitles(
      of: files, join: join, given: join.parts.map { .init(FilePath(given), start: $0.start) })
    #expect(subtitles.scripts.mapValues(\.spans) == [.first: [], SourceID(1): [span(1, 2)]])
    #expect(try subtitles.transcript(cancellation: Cancellation()).lines.map(\.span) == [span(5, 6)])
  }

  @Test(arguments: ["a.mkv", "a.mp4"])
  func findsChapters(name: String) throws {
    let text = ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=15\ntitle=Intro\n[CHAPTER]\nTIMEBASE=1/10\n"
    let list = try folder.write((text + "START=15\nEND=40\ntitle=Rest\n").utf8, to: "chapters.txt")
    let (files, join) = try open(Clips.talk.path(), video(name, adding: ["-i", list, "-map_chapters", "1"]))
    let expected = [Find(span(4, 5.5), name: "Intro"), Find(span(5.5, 8), name: "Rest")]
    #expect(findChapters(in: files, join: join) == expected)
  }

  /// A video with one line beside it.
  func sidecar(_ text: String, as name: String) throws -> EditSubtitles {
    try folder.write("1\n00:00:01.000 --> 00:00:02.000\n\(text)\n".utf8, to: name)
    return try subtitles(of: video(FilePath(name).stem.text + ".mkv"))
  }

  func lines(of subtitles: EditSubtitles) throws -> [Find] {
    try subtitles.transcript(cancellation: Cancellation()).lines
  }

  func drawn(_ subtitles: EditSubtitles) throws -> SubtitleOverlay {
    let renderer = try SubtitleRenderer(try #require(subtitles.scripts[.first]))
    return try #require(try renderer.overlay(at: Time(seconds: 1.5), size: size))
  }

  @Test(arguments: [
    ("a.vtt", #"open C:\new\home or \N"#, #"open C:\new\home or \N"#),
    ("a.srt", #"C:\home\New a\n"#, #"C:\home\New a\n"#),
    ("a.srt", #"{\an8\b1}one\Ntwo\hthree"#, "one two three"),
  ])
  func aBackslashIsText(name: String, text: String, words: String) throws {
    #expect(try lines(of: sidecar(text, as: name)).map(\.name) == [words])
  }

  @Test func anArrowDoesNotEndAWebVTTCue() throws {
    _ = try (sidecar("hello", as: "a.vtt"), sidecar("File --> Save", as: "b.srt"))
    let (files, join) = try open(folder.file("a.mkv"), folder.file("b.mkv"))
    let composition = Composition([KeptRange(join.index.everything)], in: join)
    let cut = try #require(try EditSubtitles(of: files, join: join).cutFile(along: composition))
    #expect(String(decoding: cut.bytes, as: UTF8.self).hasSuffix("\nFile --&gt; Save\n\n"))
  }

  @Test func filesWithALanguageAreFoundUnlessTheyAreAnotherVideos() throws {
    for name in [
      "a.de.srt", "a.en.forced.srt", "a.en-US.vtt", "a.srt", "a.cut.srt", "a.cut.mp4", "a.part2.srt", "ab.en.srt",
    ] {
      try folder.write(Self.subRip.utf8, to: name)
    }
    let found = try subtitles(of: video("a.mkv"))
    #expect(found.names == ["a.srt", "a.en-US.vtt", "a.de.srt", "a.en.forced.srt"])
    #expect(found.sourcePaths.contains(FilePath(folder.file("a.de.srt"))))
  }

  @Test(arguments: [(1.0, 0.5), (0.04, 1.5)])
  func aFileBesideCountsFromTheStartOfTheVideosFile(lead: Double, start: Double) throws {
    let inputs =
      "-f lavfi -i sine=d=3 -itsoffset \(lead) -f lavfi -i color=s=32x18:r=25:d=4 -fps_mode passthrough -c:a flac "
    let video = try folder.write(
      Data(contentsOf: URL(filePath: Clip("late.mkv", inputs + Clip.h264).path())), to: "a.mkv")
    let file = try folder.write("00:00:01,500 --> 00:00:03,000\nFlash\n".utf8, to: "a.srt")
    let (files, join) = try open(video)
    for given in [[], [Edit.SubtitleReference(FilePath(file), start: .zero)]] {
      #expect(
        try lines(of: EditSubtitles(of: files, join: join, given: given)).map(\.span) == [span(start, start + 1.5)])
    }
  }

  @Test func arabicRunsFromRightToLeftAcrossMarkup() throws {
    let line = try drawn(sidecar("<font color=\"#ff0000\">المستشفيات</font> <i>قريبة</i> من", as: "a.srt"))
    let red = pixels(of: line).enumerated().filter { $1 & 0xFF_FFFF > 0xC0_0000 && $1 & 255 < 30 }
    #expect(!red.isEmpty && red.allSatisfy { $0.offset % line.bitmap.size.width > line.bitmap.size.width / 3 })
  }

  @Test func aLineWithoutSpacesIsWrapped() throws {
    let short = try drawn(sidecar("今日はとても天気が良かった", as: "a.srt"))
    let long = try drawn(sidecar(String(repeating: "今日はとても天気が良かった、", count: 5), as: "b.srt"))
    #expect(long.x > 4 && long.x + long.bitmap.size.width < 316 && long.y < short.y - 8)
  }

  @Test(arguments: [("\u{202B}Plain\u{2060}\u{200B} \u{2066}é", false), ("Odd \u{3FF00}", true)])
  func aLetterWithoutAFontIsNoticed(text: String, isMissing: Bool) throws {
    let script = try #require(try sidecar(text, as: "a.srt").scripts[.first])
    #expect(try script.firstLineWithoutFont(cancellation: Cancellation())?.time == (isMissing ? Time(seconds: 1) : nil))
    #expect(try script.keeping { _ in false }.firstLineWithoutFont(cancellation: Cancellation()) == nil)
  }

  /// The video is BT.601.
  @Test(arguments: [("TV.709", 0x99_49_41), ("TV.601", 0xA0_50_40), ("None", 0xA0_50_40)] as [(String, UInt32)])
  func signsHaveTheColoursOfTheirMatrix(matrix: String, colour: UInt32) throws {
    let script = """
      [Script Info]
      ScriptType: v4.00+
      YCbCr Matrix: \(matrix)
      [Events]
      Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\an7\\bord0\\shad0\\c&H4050A0&\\p1}m 0 0 l 64 0 64 64 0 64
      """
    try folder.write(script.utf8, to: "a.ass")
    let sign = try drawn(subtitles(of: video("a.mkv")))
    #expect(String(sign.bitmap.row(8)[8] & 0xFF_FFFF, radix: 16) == String(colour, radix: 16))
  }
}
