import EditModel
import Export
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

/// Subtitles and chapters at the edges of ranges. The picture has ten frames a second, and there is no sound.
struct SubtitleTests {
  /// `name` is that of a file with `bytes`, which goes into the source beside the picture.
  private func source(
    _ suffix: String, with name: String, _ bytes: [UInt8], _ options: String, seconds: Int = 10, delay: Int = 0
  )
    throws
    -> Cutting
  {
    let folder = try ScratchFolder()
    try Data(bytes).write(to: URL(filePath: folder.file(name)))
    // A program stream gives each cue its time only if whole packs of picture lie between them.
    let codec = suffix == "vob" ? "-vf noise=alls=60:allf=t -c:v mpeg2video -q:v 2" : Clip.h264 + " -bf 0"
    // Blu-ray's cues have no length, which the other formats need.
    let timing = options.hasPrefix("-c:s dv") ? "-fix_sub_duration" : ""
    let picture = try Clip("blank.mkv", "-f lavfi -i color=s=64x48:r=10:d=\(seconds) \(codec)").path()
    try run(
      words(
        "ffmpeg -v error -copyts -i \(picture) \(timing) -itsoffset \(delay) -i \(folder.file(name)) -c:v copy \(options) \(folder.file("in." + suffix))"
      ))
    return try Cutting(path: folder.file("in." + suffix), folder: folder)
  }

  private func subRip(_ cues: [(start: Int, end: Int, text: String)]) -> [UInt8] {
    func clock(_ seconds: Int) -> String { String(format: "00:%02d:%02d,000", seconds / 60, seconds % 60) }
    return Array(cues.map { "1\n\(clock($0.start)) --> \(clock($0.end))\n\($0.text)\n\n" }.joined().utf8)
  }

  /// Each as "START-END TEXT", in seconds.
  private func lines(_ path: String) throws -> [String] {
    let text = try run(words("ffmpeg -v error -copyts -i \(path) -f srt -")).output.replacing("\r\n", with: "\n")
    return text.components(separatedBy: "\n\n").filter { !$0.isEmpty }.map { cue in
      let rows = cue.split(separator: "\n")
      let times = rows[1].components(separatedBy: " --> ").map { $0.dropFirst(7).replacing(",000", with: "") }
      return times.joined(separator: "-") + " "
        + rows.dropFirst(2).joined(separator: "/").replacing(/<\/?font[^>]*>/, with: "")
    }
  }

  @Test func linesAndChaptersOnBothSidesOfACrossfadeMoveWithIt() throws {
    let cutting = try source(
      "mkv", with: "a.srt", subRip([(0, 1, "a"), (3, 4, "b"), (5, 6, "c"), (8, 9, "d")]), "-c:s srt")
    var request = cutting.request([], to: "out.mkv")
    let ranges = zip([0..<40, 50..<100], ["one", "two"]).map {
      KeptRange(cutting.index.frames.selection(of: $0), name: $1, crossfade: Time(seconds: 2))
    }
    request.composition = Composition(ranges, in: Join(cutting.index.frames))
    let path = try cutting.export(request).path.text
    #expect(try lines(path) == ["0-1 a", "2-3 c", "3-4 b", "5-6 d"])
    #expect(
      try probe(path, "chapter=start_time,end_time").map {
        $0.split(separator: ",").prefix(2).compactMap { Double($0) }
      } == [[0, 2], [2, 7]])
  }

  /// Blu-ray subtitles: one picture from 1 s, which moves at 3 s and goes at 6 s, and another from 8 s to 9 s.
  private var bluRay: [UInt8] {
    func set(at seconds: Int, number: UInt8, opens: Bool, x: UInt8?) -> [UInt8] {
      var page: [UInt8] = [0, 64, 0, 48, 0x10, 0, number, opens ? 0x80 : 0, 0, 0, x == nil ? 0 : 1]
      if let x { page += [0, 0, 0, 0, 0, x, 0, 8] }
      let stamp = withUnsafeBytes(of: UInt32(seconds * 90_000).bigEndian) { Array($0) }
      var bytes: [UInt8] = []
      func add(_ type: UInt8, _ body: [UInt8]) {
        bytes += Array("PG".utf8) + stamp
        bytes += [0, 0, 0, 0, type, 0, UInt8(body.count)]
        bytes += body
      }
      add(0x16, page)
      add(0x17, [1, 0, 0, 0, 0, 0, 0, 64, 0, 48])
      if opens {
        let row: [UInt8] = [0, 0x88, 1, 0, 0]
        add(0x14, [0, 0, 1, 235, 128, 128, 255])
        add(0x15, [0, 0, 0, 0xC0, 0, 0, 24, 0, 8, 0, 4] + Array(repeatElement(row, count: 4).joined()))
      }
      add(0x80, [])
      return bytes
    }
    return [
      set(at: 1, number: 0, opens: true, x: 8), set(at: 3, number: 1, opens: false, x: 40),
      set(at: 6, number: 2, opens: false, x: nil), set(at: 8, number: 3, opens: true, x: 8),
      set(at: 9, number: 4, opens: false, x: nil),
    ].flatMap { $0 }
  }

  /// For each second of the file, whether the ffmpeg program has a picture subtitle on screen in its middle.
  private func shown(_ path: String, seconds: Int) throws -> [Bool] {
    let frames = try probe(path, "frame=pts_time", "-select_streams v -read_intervals %+#5")
    let origin = try #require(Double(frames[0].prefix { $0 != "," }))
    let rows = try probe(
      path, "subtitle=pts_time,end_display_time,num_rects", "-select_streams s -show_frames -analyzeduration 60M"
    ).map {
      $0.split(separator: ",").compactMap { Double($0) }
    }
    return (0..<seconds).map { second in
      let time = origin + Double(second) + 0.5
      guard let cue = rows.last(where: { $0[0] <= time }) else { return false }
      let stay = cue[cue.count - 2] / 1000
      return cue[cue.count - 1] > 0 && (stay == 0 || cue[0] + stay > time)
    }
  }

  @Test func eachPieceOfAnASSLineHasANumberOfItsOwn() throws {
    let cutting = try source("mkv", with: "a.srt", subRip([(1, 9, "sign"), (2, 6, "talk")]), "-c:s ass")
    let cut = try cutting.share([10..<30, 50..<70, 10..<20]).path.text
    #expect(try lines(cut) == ["0-2 sign", "1-2 talk", "2-4 sign", "2-3 talk", "4-5 sign"])
    let packets = try run(words("ffmpeg -v error -i \(cut) -map 0:s -c copy -f data -")).output
    let numbers = packets.matches(of: /(\d+),0,Default/).compactMap { Int($0.1) }
    #expect(numbers.count == 5 && zip(numbers, numbers.dropFirst()).allSatisfy(<))
  }

  @Test(arguments: [("mkv", "srt"), ("mp4", "mov_text")])
  func aLineThatBeganLongBeforeIsKept(suffix: String, codec: String) throws {
    let cutting = try source(
      suffix, with: "a.srt", subRip([(1, 150, "logo"), (152, 153, "end")]), "-c:s \(codec)", seconds: 155)
    #expect(try lines(cutting.share([1490..<1540, 900..<910]).path.text) == ["0-1 logo", "3-4 end", "5-6 logo"])
  }

  @Test func overlappingLinesShareTheirSamplesOfTimedText() throws {
    let cues = [(1, 4, "älpha"), (2, 5, "<b>bravo</b>"), (2, 3, "c"), (6, 7, "d")]
    let cutting = try source("mkv", with: "a.srt", subRip(cues), "-c:s srt")
    let cut = try cutting.share([0..<80], to: "cut.mp4")
    #expect(
      try lines(cut.path.text) == [
        "1-2 älpha", "2-3 älpha/<b>bravo</b>/c", "3-4 älpha/<b>bravo</b>", "4-5 <b>bravo</b>", "6-7 d",
      ])
  }

  @Test(arguments: [
    ("mkv", "copy", "mkv"), ("mkv", "copy", "m2ts"), ("m2ts", "copy", "m2ts"), ("m2ts", "copy", "mkv"),
    ("ts", "dvbsub", "ts"), ("ts", "dvbsub", "mkv"), ("mkv", "dvdsub", "mkv"), ("mkv", "dvdsub", "mp4"),
    ("vob", "dvdsub", "vob"),
  ])
  func pictureSubtitlesAreBroughtAlongAndCleared(from: String, codec: String, to: String) throws {
    let cutting = try source(from, with: "a.sup", bluRay, "-c:s \(codec)")
    let whole = try shown(cutting.file.path.text, seconds: 10)
    try #require(whole[1...5].allSatisfy { $0 } && !whole[0] && !whole[7], "\(whole)")
    let result = try cutting.share([40..<50, 70..<90, 0..<10, 20..<40, 70..<80, 20..<30], to: "cut." + to)
    #expect(try shown(result.path.text, seconds: 9) == [true, false, true, false, true, true, false, true, false])
    #expect(!result.notices.contains { $0.contains("subtitle") }, "\(result.notices)")
  }

  /// Cuts the frames `ranges`, with a silence in the frames `silenced`.
  private func cut(_ cutting: Cutting, _ ranges: [Range<Int>], silencing silenced: Range<Int>, to name: String) throws
    -> String
  {
    let splicing = try Splicing([cutting])
    return try splicing.cut(ranges, effects: splicing.effects((.silence, silenced)), to: name).path.text
  }

  @Test(arguments: [("srt", "mkv"), ("ass", "mkv"), ("srt", "mp4"), ("webvtt", "webm")])
  func linesThatAreCutOrSilencedAreGone(codec: String, suffix: String) throws {
    let cues = [(0, 1, "first"), (1, 3, "cut"), (4, 7, "silenced"), (7, 9, "last")]
    let cutting = try source("mkv", with: "a.srt", subRip(cues), "-c:s \(codec)")
    let path = try cut(cutting, [0..<14, 26..<42, 50..<100], silencing: 60..<70, to: "cut." + suffix)
    #expect(try lines(path) == ["0-1 first", "5-7 last"])
  }

  @Test func theHeaderOfAnASSTrackLosesItsComments() throws {
    let script = """
      [Script Info]
      ; secret
      [V4+ Styles]
      Format: Name, Alignment
      Style: Default,2
      [Events]
      Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
      Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,kept
      Comment: 0,0:00:05.00,0:00:06.00,Default,,0,0,0,,secret

      """
    let cutting = try source("mkv", with: "a.ass", Array(script.utf8), "-c:s copy")
    try #require(contents(of: cutting.file.path.text).contains(Data("secret".utf8)))
    let path = try cutting.share([0..<30]).path.text
    let bytes = try contents(of: path)
    #expect(!bytes.contains(Data("secret".utf8)) && bytes.contains(Data("Style: Default,2".utf8)))
    #expect(try lines(path) == ["1-2 kept"])
  }

  @Test(arguments: [("copy", "mkv"), ("dvbsub", "mkv"), ("dvdsub", "mkv"), ("dvdsub", "mp4")])
  func picturesThatAreCutOrSilencedAreGone(codec: String, suffix: String) throws {
    let cutting = try source(suffix, with: "a.sup", bluRay, "-c:s \(codec)")
    let path = try cut(cutting, [0..<10, 57..<77, 10..<13, 73..<100], silencing: 82..<86, to: "cut." + suffix)
    let counts = try probe(path, "subtitle=num_rects", "-select_streams s -show_frames")
    #expect(counts.allSatisfy { $0.hasSuffix("0") }, "\(counts)")
    // The start of Blu-ray's only kind of picture: eight pixels of one colour.
    #expect(try !contents(of: path).contains(Data([0, 0x88, 1, 0, 0])))
  }

  @Test func aTrackThatTurnsUpLateInAStreamIsKept() throws {
    let cutting = try source("vob", with: "a.sup", bluRay, "-c:s dvdsub", seconds: 40, delay: 8)
    try #require(!cutting.file.tracks.contains { $0.kind == .subtitle })
    for suffix in ["vob", "mkv"] {
      let cut = try cutting.share([130..<180], to: "cut." + suffix)
      #expect(try shown(cut.path.text, seconds: 5) == [true, false, false, true, false], "\(cut.notices)")
    }
  }

  @Test func subtitlesFollowAClockThatStepsBack() throws {
    let once = try source("m2ts", with: "a.sup", bluRay, "-c:s copy")
    let part = try contents(of: once.file.path.text)
    let folder = try ScratchFolder()
    try (part + part).write(to: URL(filePath: folder.file("twice.m2ts")))
    let cutting = try Cutting(path: folder.file("twice.m2ts"), folder: folder)
    let cut = try cutting.share([70..<130], to: "cut.mkv").path.text
    #expect(try shown(cut, seconds: 6) == [false, true, false, false, true, true])
  }

  @Test(arguments: [
    ("mkv", ["1-7 Part", "1.001-2 One", "3-4 ", "8-8.5 Last"]),
    ("mp4", ["0-1 ", "1-1.001 Part", "1.001-2 One", "2-3 Part", "3-4 ", "4-8 Part", "8-9 Last"]),
  ])
  func chaptersStartAtTheirOwnTimes(suffix: String, expected: [String]) throws {
    let chapters = [
      (2000, 8000, "title=Part"), (2001, 3000, "title=One"), (4000, 5000, ""), (9000, 9500, "title=Last"),
    ]
    let text =
      ";FFMETADATA1\n" + chapters.map { "[CHAPTER]\nTIMEBASE=1/1000\nSTART=\($0)\nEND=\($1)\n\($2)\n" }.joined()
    let cutting = try source("mkv", with: "chapters", Array(text.utf8), "-map_chapters 1")
    let result = try cutting.share([10..<100], to: "cut." + suffix)
    let rows = try probe(result.path.text, "chapter=start_time,end_time:chapter_tags=title").map { row in
      let cells = row.split(separator: ",")
      let times = cells.prefix(2).map { String(format: "%g", Double($0) ?? .nan) }
      return times.joined(separator: "-") + " " + cells.dropFirst(2).joined()
    }
    #expect(rows == expected)
    #expect(result.notices.contains { $0.contains("nesting") } == (suffix == "mp4"))
  }

  @Test func aNumberedNameIsFreeOfOlderSubtitles() throws {
    let cutting = try Cutting(.mute)
    for name in ["cut.SRT", "cut-2.en.vtt", "cut-3.txt", "cut-30.srt"] { try cutting.folder.write([], to: name) }
    #expect(try cutting.cut(0..<10, to: "cut.mp4").path.name.text == "cut-3.mp4")
    #expect(try cutting.cut(0..<10, to: "cut.gif").path.name.text == "cut.gif")
  }

  @Test func theIndexOfSpansFindsWhatALookAtEachWould() {
    var random = SeededGenerator(seed: 5)
    func span() -> Range<Time> {
      let start = Int64.random(in: 0..<200, using: &random)
      return Time(
        ticks: start)..<Time(ticks: start + .random(in: 0..<(Bool.random(using: &random) ? 5 : 90), using: &random))
    }
    let spans = (0..<80).map { _ in span() }.sorted { $0.lowerBound < $1.lowerBound }
    for wanted in (0..<200).map({ _ in span() }) {
      let expected = spans.indices.filter {
        wanted.contains(spans[$0].lowerBound)
          || (spans[$0].lowerBound < wanted.lowerBound && spans[$0].upperBound > wanted.lowerBound)
      }
      #expect(SpanIndex(spans).numbers(touching: wanted) == expected)
    }
  }
}
