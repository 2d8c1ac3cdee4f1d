import EditModel
import Export
import Foundation
import Media
import Support
import TestSupport
import Testing

/// What a cut keeps beside its frames, and what it says about the rest.
struct KeepingTests {
  /// Two sound tracks, subtitles, chapters, tags and a cover; in Matroska an attached file too.
  private func richSource(_ suffix: String) throws -> Cutting {
    let folder = try ScratchFolder()
    let cues = [("00,100", "00,400", "gone"), ("00,500", "01,800", "first"), ("02,000", "03,900", "100% {last}")]
    let chapters = [(0, 800, "Gone"), (800, 2000, "Middle"), (2000, 4000, "End")]
    let texts = [
      "cues.srt": cues.map { "1\n00:00:\($0) --> 00:00:\($1)\n\($2)\n\n" }.joined(),
      "notes.txt": "Shot on a Tuesday.",
      "chapters": ";FFMETADATA1\n"
        + chapters.map { "[CHAPTER]\nTIMEBASE=1/1000\nSTART=\($0)\nEND=\($1)\ntitle=\($2)\n" }.joined(),
    ]
    for (name, text) in texts { try text.write(toFile: folder.file(name), atomically: false, encoding: .utf8) }
    let cover = try Clip("cover.png", "-f lavfi -i color=red:s=32x32 -frames:v 1").path()
    let own =
      suffix == "mp4"
      ? words("-map 3 -disposition:v:1 attached_pic -c:s mov_text")
      : ["-attach", cover, "-attach", folder.file("notes.txt")]
        + words("-metadata:s:t:0 mimetype=image/png -metadata:s:t:1 mimetype=text/plain")
    let inputs = try [Clip.plain.path(), folder.file("cues.srt"), folder.file("chapters"), cover].flatMap {
      ["-i", $0]
    }
    let tags =
      "-metadata title=Holiday -metadata creation_time=2020-02-03T04:05:06Z -metadata:s:a:0 language=fin "
      + "-metadata:s:a:1 language=deu -metadata:s:a:1 title=Commentary -metadata:s:s:0 language=eng"
    try run(
      words("ffmpeg -v error") + inputs + words("-map 0:v -map 0:a -map 0:a -map 1 -map_chapters 2 -c copy " + tags)
        + own + [folder.file("rich." + suffix)])
    return try Cutting(path: folder.file("rich." + suffix))
  }

  @Test(arguments: ["mp4", "mkv"], ["mp4", "mkv"])
  func tracksChaptersAndTagsAreKept(from: String, to: String) throws {
    let cutting = try richSource(from)
    let result = try cutting.cut(30..<90, to: "cut." + to)
    let path = result.path.text
    #expect(try probe(path, "stream_tags=language", "-select_streams a") == ["fin", "deu"])
    #expect(
      try probe(path, "format_tags=title,creation_time").flatMap { $0.split(separator: ",") }.sorted() == [
        "2020-02-03T04:05:06.000000Z", "Holiday",
      ])
    #expect(try probe(path, "stream_disposition=attached_pic", "-select_streams v") == ["0", "1"])
    if from == "mkv" {
      #expect(try contents(of: path).range(of: Data("Commentary".utf8)) != nil)
      #expect(try probe(path, "stream_tags=filename", "-select_streams t") == (to == "mkv" ? ["notes.txt"] : []))
      #expect(result.notices.contains { $0.hasPrefix("attachment track") } == (to == "mp4"))
    }
    if from == to { #expect(result.notices == []) }
    #expect(result.notices.contains { $0.hasPrefix("subtitle track") && $0.contains("is converted") } == (from != to))

    // Matroska starts the picture a little late, to make room for the sound's pre-roll.
    let lead = try #require(Double(probe(path, "stream=start_time", "-select_streams V")[0]))
    func spans(_ rows: [String]) -> [[Double]] {
      rows.map { $0.split(separator: ",").prefix(2).map { (((Double($0) ?? .nan) - lead) * 10).rounded() / 10 } }
    }
    let chapters = try probe(path, "chapter=start_time,end_time:chapter_tags=title")
    #expect(spans(chapters) == [[0, 1], [1, 2]])
    #expect(chapters.map { $0.split(separator: ",").last } == ["Middle", "End"])
    let cues = try run(["ffmpeg", "-v", "error", "-copyts", "-i", path, "-f", "srt", "-"]).output
    let times = cues.split(separator: "\n").filter { $0.contains("-->") }.map {
      $0.replacing(",", with: ".").replacing("00:00:", with: "").replacing(" --> ", with: ",")
    }
    #expect(spans(times.map(String.init)) == [[0, 0.8], [1, 2]])
    #expect(cues.contains("first") && cues.contains("100%") && !cues.contains("gone"))
  }

  @Test(arguments: ["mp4", "mkv"])
  func cuesAndChaptersFollowJoinedRanges(suffix: String) throws {
    // The second cue spans the first join, and the last range goes back to the start.
    let cutting = try richSource(suffix)
    let path = try cutting.share([18..<27, 36..<66, 90..<105, 0..<9]) { $0.audio = .drop }.path.text
    let chapters = try probe(path, "chapter=start_time,end_time:chapter_tags=title").map { row in
      row.split(separator: ",").map { cell in Double(cell).map { "\(($0 * 10).rounded() / 10)" } ?? String(cell) }
        .joined(separator: " ")
    }
    #expect(chapters == ["0.0 0.2 Gone", "0.2 1.1 Middle", "1.1 1.8 End", "1.8 2.1 Gone"])
    let lines = try run(["ffmpeg", "-v", "error", "-i", path, "-f", "srt", "-"]).output.split(
      whereSeparator: \.isNewline)
    #expect(
      lines.filter { $0.contains("-->") }.map { $0.replacing("00:00:0", with: "") } == [
        "0,000 --> 0,300", "0,300 --> 0,900", "1,100 --> 1,300", "1,300 --> 1,800", "1,900 --> 2,100",
      ])
    #expect(["first", "100%", "gone"].map { text in lines.count { $0.contains(text) } } == [2, 2, 1])
  }

  @Test func aLimitKeepsTheSubtitlesAndNamesWhatItDrops() throws {
    let cutting = try richSource("mkv")
    let result = try cutting.export { $0.byteLimit = 70_000 }
    #expect(try probe(result.path.text, "stream=codec_name") == ["h264", "opus", "opus", "subrip"])
    #expect(result.notices.count { $0.hasSuffix("the size limit needs the room") } == 2, "\(result.notices)")
  }

  @Test func whatAContainerCannotHoldIsNamed() throws {
    let notices = try richSource("mkv").cut(30..<90, to: "cut.ts").notices
    for part in [
      "subtitle track 3 (SUBRIP, eng) is left out", "cover track", "attachment track", "the chapters",
      "the titles of the tracks", "creation_time",
    ] {
      #expect(notices.contains { $0.contains(part) }, "\(part) in \(notices)")
    }
  }

  @Test func aSubtitleTrackWithNoCueInTheRangeStays() throws {
    let cutting = try richSource("mkv")
    #expect(
      try probe(cutting.cut(49..<57, to: "cut.mp4").path.text, "stream=codec_name", "-select_streams s") == ["mov_text"]
    )
  }

  @Test func aSecondVideoTrackIsNamed() throws {
    let cutting = try Cutting(Clip("two-videos.mkv", Clip.source(seconds: 1) + Clip.h264 + " -map 0 -map 0"))
    #expect(try cutting.cut(3..<20).notices == ["video track 1 (H.264) is left out: only one video track is cut"])
  }

  @Test func timecodeMovesOnAndUncompressedAudioIsCutAtTheSample() throws {
    let cutting = try Cutting(Clip("timecode.mov", Clip.source() + Clip.h264 + " -timecode 01:00:59:10 -c:a pcm_s16le"))
    let result = try cutting.cut(35..<65)
    #expect(try probe(result.path.text, "stream_tags=timecode", "-select_streams d") == ["01:01:00:15"])
    func samples(_ path: String) throws -> Data {
      try run(["ffmpeg", "-v", "error", "-i", path, "-f", "s16le", "-"]).data
    }
    #expect(try samples(result.path.text) == samples(cutting.file.path.text)[35 * 3200..<65 * 3200])
    #expect(result.notices == [])
    #expect(
      try cutting.cut(35..<65, to: "cut.mp4").notices.allSatisfy { $0.contains("(PCM_S16LE) is converted to AAC") })
  }

  @Test(arguments: [CutMode.exact, .encode])
  func rotationAspectAndColoursAreKept(mode: CutMode) throws {
    let colours = " -color_range pc -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1"
    let cutting = try Cutting(
      turning: Clip("tagged.mp4", Clip.source(seconds: 2, filter: "setsar=4/3") + Clip.h264 + colours))
    let result = try cutting.cut(10..<50, mode: mode)
    let entries =
      "stream=profile,pix_fmt,sample_aspect_ratio,color_range,color_space,color_primaries,color_transfer:stream_side_data=rotation"
    let original = try probe(cutting.file.path.text, entries, "-select_streams v")
    #expect(original.joined().hasSuffix("90"))
    #expect(try probe(result.path.text, entries, "-select_streams v") == original)
    #expect(result.notices == [])
  }

  @Test func aContainerWithoutRotationGetsAnUprightPicture() throws {
    let cutting = try Cutting(turning: .plain)
    let result = try cutting.cut(10..<40, to: "cut.ts")
    #expect(result.notices == ["the whole range is encoded: MPEG-TS cannot store its rotation"])
    #expect(try lowestPSNR(of: result, in: cutting) > 38)
  }

  @Test(arguments: [CutMode.exact, .encode])
  func encodedFramesCarryTheHDR10Values(mode: CutMode) throws {
    let hdr =
      ":master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50):max-cll=900,300"
      + ":colorprim=bt2020:transfer=smpte2084:colormatrix=bt2020nc -pix_fmt yuv420p10le"
    let cutting = try Cutting(Clip("hdr10.mp4", Clip.source(seconds: 2) + Clip.hevc + hdr))
    let result = try cutting.cut(10..<50, mode: mode)
    let entries =
      "frame=pix_fmt,color_transfer,color_primaries:frame_side_data=green_x,red_y,max_luminance,min_luminance,max_content"
    let first = try probe(result.path.text, entries, "-select_streams v -read_intervals %+#1").joined(separator: ",")
    for value in [
      "yuv420p10le", "smpte2084", "bt2020", "13250/50000", "16000/50000", "10000000/10000", "50/10000", "900",
    ] {
      #expect(first.contains(value))
    }
    #expect(result.notices == [])
  }

  @Test(arguments: ["interlaced.ts", "mpeg2.ts"])
  func edgesKeepProfileLevelAndFieldOrder(name: String) throws {
    let cutting = try Cutting(.awkward(name))
    let entries = "stream=profile,level,field_order"
    #expect(
      try probe(cutting.cut(10..<60).path.text, entries, "-select_streams v")
        == probe(cutting.file.path.text, entries, "-select_streams v"))
  }

  @Test(arguments: [
    ("h264.mp4", Clip.h264), ("hevc.mp4", Clip.hevc), ("vp9.webm", Clip.vp9 + " -b:v 2M"),
    ("vp8.webm", "-c:v libvpx -g 24 -b:v 2M -cpu-used 8"), ("mpeg2.mkv", "-c:v mpeg2video -g 24 -bf 2 -q:v 3"),
  ])
  func grainyEdgesStayAbove42Decibels(name: String, codec: String) throws {
    let cutting = try Cutting(
      Clip("grain-" + name, Clip.source(seconds: 1.2, filter: "noise=alls=14:allf=t") + codec + " -an"))
    let result = try cutting.cut(3..<35)
    #expect(result.copiedFrames > 0)
    #expect(try (42..<70).contains(lowestPSNR(of: result, in: cutting)))
  }

  @Test func sharpH263EdgesAreNotClipped() throws {
    let cutting = try Cutting(Clip("h263.3gp", Clip.source(size: "176x144", seconds: 1) + "-c:v h263 -g 12 -q:v 4 -an"))
    #expect(try lowestPSNR(of: cutting.cut(3..<28), in: cutting) > 42)
  }

  @Test func anMP4HasItsIndexAtTheFront() throws {
    let cutting = try Cutting(.plain)
    let bytes = try contents(of: cutting.cut(10..<100).path.text)
    #expect(
      try #require(bytes.range(of: Data("moov".utf8))).lowerBound
        < #require(bytes.range(of: Data("mdat".utf8))).lowerBound)
  }

  private func lowestPSNR(of result: ExportResult, in cutting: Cutting) throws -> Double {
    let frames = result.ranges[0].frames
    let graph =
      "[0:v]settb=1,setpts=N[cut];[1:v]trim=start_frame=\(frames.lowerBound):end_frame=\(frames.upperBound),settb=1,setpts=N[source];[cut][source]psnr"
    let log = try run(
      ["ffmpeg", "-i", result.path.text, "-i", cutting.file.path.text, "-lavfi", graph] + words("-an -f null -")
    ).errors
    return Double(log[...].word(after: " min:")) ?? 0
  }
}
