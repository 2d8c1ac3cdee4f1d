import Foundation
import TestSupport
import Testing

/// `in.mp4` lasts 4 s.
struct FindCommandTests {
  private static let subtitles = """
    1
    00:00:00,500 --> 00:00:01,000
    A horse.

    2
    00:00:02,000 --> 00:00:03,000
    The <i>Zebra</i> went,
    at last.

    """
  /// Its sound is a hundred times quieter from 1 s to 3 s.
  private static let pause = Clip(
    "pause.mp4", Clip.source() + Clip.h264 + " -af volume='if(between(t,1,3),0.01,1)':eval=frame")

  private let folder: ScratchFolder

  init() throws {
    folder = try ScratchFolder()
    try folder.write(Self.subtitles.utf8, to: "in.srt")
  }

  private func text(of name: String) throws -> String { try String(contentsOfFile: folder.file(name), encoding: .utf8) }

  @Test func foundWordsAreCutWithTheirSubtitles() throws {
    let found = try shell("trimline find in.mp4 in.mp4 --words 'zebra WENT'", in: folder)
    #expect(
      found.output == "Start,End,Name\n2.0,3.0,\"The Zebra went, at last.\"\n6.0,7.0,\"The Zebra went, at last.\"\n")
    let cut = try shell("trimline find in.mp4 --words zebra | trimline cut in.mp4 --ranges - -o out.mp4", in: folder)
    #expect(cut.errors == "" && cut.output.hasSuffix("\nout.srt: subtitles\n"))
    #expect(try frameNumbers(in: folder.file("out.mp4")) == Array(60..<90))
    #expect(try text(of: "out.srt").hasPrefix("1\n00:00:00,000 --> 00:00:01,000\nThe <i>Zebra</i> went,\nat last.\n"))
    let nothing = try shell("trimline find in.mp4 --chapters", in: folder)
    #expect(nothing.status == 0 && nothing.output == "Start,End,Name\n")
  }

  @Test func markersAreListedAndOnlyThoseThatAreKeptAndAskedForAreExported() throws {
    let markers = #"[{"time":2.5,"name":"=late"},{"time":0.9,"name":"cutaway"},{"time":"0:01.5","name":"early"}]"#
    let edit = #"{"version":2,"files":[{"path":"in.mp4","duration":4,"markers":\#(markers)}],"ranges":[{"start":1}]}"#
    try folder.write(edit.utf8, to: "e.trimline")
    let found = try shell("trimline cut e.trimline -o f.trimline >&2 && trimline find f.trimline --markers", in: folder)
    #expect(found.output == "Start,End,Name\n0.9,1.5,cutaway\n1.5,2.5,early\n2.5,4,'=late\n")
    func words(in name: String, _ options: String = "") throws -> [String] {
      try #require(try shell("trimline cut e.trimline \(options) -o \(name)", in: folder).status == 0)
      let bytes = try Data(contentsOf: URL(filePath: folder.file(name)))
      return ["cutaway", "early", "=late"].filter { bytes.range(of: Data($0.utf8)) != nil }
    }
    #expect(try words(in: "plain.mp4", "--mode keyframe") == [])
    #expect(try words(in: "out.otio") == ["early", "=late"])
    // The keyframe at 0.8 s brings the first marker's frame back, but not its note.
    #expect(try words(in: "out.mkv", "--mode keyframe --marker-chapters") == ["early", "=late"])
    let chapters = try shell("trimline find out.mkv --chapters", in: folder).output.split(separator: "\n").dropFirst()
    #expect(chapters.map { Double($0.prefix { $0 != "," }).map { Int(($0 * 10).rounded()) } } == [7, 17])
  }

  @Test func noSubtitleFileIsOverwrittenUnasked() throws {
    try folder.write("mine".utf8, to: "out.srt")
    let taken = try shell("trimline cut in.mp4 --end 24f -o out.mp4", in: folder)
    #expect(try taken.status == 1 && taken.errors.contains("out.srt: already exists") && text(of: "out.srt") == "mine")
    let own = try shell("trimline cut in.mp4 --end 24f --force -o in.mkv", in: folder)
    #expect(own.status == 1 && own.errors.contains("in.srt: is the source's"))
    #expect(try text(of: "in.srt") == Self.subtitles && folder.names == ["in.mp4", "in.srt", "out.srt"])
    // Nothing is removed here, so the source's subtitles fit.
    #expect(try shell("trimline cut in.mp4 -o in.mkv", in: folder).status == 0)
    // The copy starts at the keyframe at 1.6 s.
    _ = try shell("trimline cut in.mp4 --start 2 --mode keyframe --force -o out.mp4", in: folder)
    #expect(try text(of: "out.srt").hasPrefix("1\n00:00:00,400 --> 00:00:01,400\n"))
  }

  /// None of these would replace the older file.
  @Test(arguments: [
    ("out.vtt", "--end 3"), ("out.en.srt", "--silence 2..3"), ("out.srt", "--end 0.4"),
    ("out.srt", "--end 3 --burn-subtitles"), ("out-2.ASS", "--keep 0..1 --keep 2..3 --separate"),
  ])
  func noExportLiesBesideOlderSubtitles(older: String, options: String) throws {
    try folder.write("older".utf8, to: older)
    let refused = try shell("trimline cut in.mp4 \(options) --force -o out.mp4", in: folder)
    #expect(refused.status == 1 && refused.errors.contains("\(older): already exists, and players would show it"))
    #expect(try text(of: older) == "older" && folder.names == ["in.mp4", "in.srt", older])
  }

  @Test func burnedSubtitlesAreInThePictureAndNotBesideIt() throws {
    let line = """
      ffmpeg -v error -f lavfi -i color=black:s=192x108:d=1.2 dark.mp4
      trimline cut dark.mp4 --subtitles in.srt --burn-subtitles -o out.mp4 >&2
      ffmpeg -v error -i out.mp4 -pix_fmt gray -f rawvideo -
      """
    let levels = Array(try shell(line, in: folder).data)
    try #require(levels.count == 30 * 192 * 108)
    let isLit: [Bool] = [5, 20, 28].map { levels[($0 * 192 * 108)...].prefix(192 * 108).contains { $0 > 100 } }
    #expect(isLit == [false, true, false] && !folder.names.contains("out.srt"))
    let none = try shell("trimline cut dark.mp4 --burn-subtitles -o none.mp4", in: folder)
    #expect(none.status == 1 && none.errors.contains("dark.mp4: there are no subtitles"))
  }

  @Test func burnedSubtitlesAreNotSwitchedOnAsWellAndNeedTheirFonts() throws {
    try folder.write("1\n00:00:00,100 --> 00:00:00,900\nC:\\new \u{3FF00}\n".utf8, to: "odd.srt")
    let line = """
      ffmpeg -v error -f lavfi -i color=black:s=64x36:r=10:d=1 -i in.srt -disposition:s default+forced own.mkv
      for out in out.mkv out.mp4; do
        trimline cut own.mkv --burn-subtitles -o $out >&2
        echo $out $(ffprobe -v error -select_streams s -show_entries stream_disposition=default,forced -of csv=p=0 $out)
      done
      ffmpeg -v error -i own.mkv -i odd.srt -map 0:v -map 1 -c copy odd.mkv
      trimline cut odd.mkv -o text.mp4 >&2 && grep -caF 'C:\\new' text.mp4
      trimline cut odd.mkv --burn-subtitles -o boxes.mp4
      """
    let result = try shell(line, in: folder)
    #expect(result.output == "out.mkv 0,0\nout.mp4\n1\n" && result.status == 1 && !folder.names.contains("boxes.mp4"))
    #expect(result.errors.contains("odd.mkv: no installed font has all the letters of the subtitle at 00:00.100"))
  }

  @Test func droppedSilencesAreThoseThatAreFound() throws {
    let clip = try Self.pause.path()
    let rows = try shell("trimline find '\(clip)' --silences", in: folder).output.split(separator: "\n").dropFirst()
    let times = rows.flatMap { $0.split(separator: ",") }.compactMap { Double($0) }
    try #require(times.count == 2 && abs(times[0] - 1.15) < 0.1 && abs(times[1] - 2.85) < 0.1, "\(rows)")
    _ = try shell("trimline cut '\(clip)' --start 0.5 --drop-silences -o out.mp4", in: folder)
    let kept = try frameNumbers(in: folder.file("out.mp4")).compactMap(\.self)
    let dropped = (15..<120).filter { !kept.contains($0) }
    let edges: [Double] = [dropped.first ?? 0, (dropped.last ?? 0) + 1].map { Double($0) / 30 }
    #expect(zip(edges, times).allSatisfy { abs($0 - $1) < 0.017 }, "\(dropped)")
    #expect(kept.count + dropped.count == 105 && dropped.count == Int(((edges[1] - edges[0]) * 30).rounded()))
    #expect(try shell("trimline find '\(clip)' --silences --min-silence 3", in: folder).output == "Start,End,Name\n")
    let empty = try shell("trimline cut '\(clip)' --keep 1.5..2 --drop-silences -o none.mp4", in: folder)
    #expect(empty.status == 1 && empty.errors.contains("leaves nothing"))
  }

  @Test(arguments: [
    ("find in.mp4", 2, "needs one of --scenes"), ("find in.mp4 --scenes --words a", 2, "cannot be combined"),
    ("find in.mp4 --words ' '", 2, "needs a word"), ("find in.mp4 --scenes --min-silence 1", 2, "only for --silences"),
    ("cut in.mp4 --burn-subtitles -o out.wav", 2, "holds only sound"),
    ("find in.mp4 --words a --subtitles no.srt", 1, "no.srt: cannot read"),
  ])
  func aMistakeIsExplained(words: String, status: Int32, complaint: String) throws {
    let result = try shell("trimline " + words, in: folder)
    #expect(result.status == status && result.errors.contains(complaint) && result.output == "", "\(result.errors)")
  }
}
