import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Export

/// Sound, subtitles and chapters across several files. The clips have ten frames a second.
struct JoinedTracksTests {
  /// A copy of a silent clip of 4 s, with one further input.
  private func source(_ name: String, with text: String, as suffix: String, _ options: String = "") throws -> Cutting {
    let folder = try ScratchFolder()
    try Data(text.utf8).write(to: URL(fileURLWithPath: folder.file("input." + suffix)))
    let inputs = try [Clip.mute.path(), folder.file("input." + suffix)].flatMap { ["-i", $0] }
    try run(words("ffmpeg -v error") + inputs + words("-c:v copy " + options) + [folder.file(name)])
    return try Cutting(path: folder.file(name), folder: folder)
  }

  private func chapters(_ result: ExportResult) throws -> [String] {
    try probe(result.path.text, "chapter=start_time,end_time:chapter_tags=title").map { row in
      row.split(separator: ",").map { Double($0).map { "\(($0 * 100).rounded() / 100)" } ?? String($0) }.joined(
        separator: " ")
    }
  }

  private func cues(_ result: ExportResult, track: Int = 0) throws -> [String] {
    let text = try run(words("ffmpeg -v error -i") + [result.path.text] + words("-map 0:s:\(track) -c:s text -f srt -"))
      .output
    return text.replacingOccurrences(of: "00:00:0", with: "").components(separatedBy: "\n\n").map {
      $0.split(whereSeparator: \.isNewline).dropFirst().joined(separator: " ")
    }.filter { !$0.isEmpty }
  }

  /// Each file is 0.7 s of sound with a burst at 0.3 s. Packets of 32 ms do not divide that length.
  @Test func aHundredJoinsDoNotDrift() throws {
    let name = "burst.mp4"
    let clip = Clip.sounding(
      name, "sin(2*PI*2000*t)*if(between(t,0.3,0.35),0.7,0.02)", seconds: 0.7, "-c:a ac3")
    let splicing = try Splicing(Array(repeating: Cutting(clip), count: 101))
    let result = try splicing.cut(to: name)
    #expect(result.notices == [])
    for followsTimestamps in [false, true] {
      let cut = try Heard(result.path.text, followsTimestamps: followsTimestamps)
      #expect(abs(cut.seconds - 70.7) < (followsTimestamps ? 0.033 : 0.035))
      let offsets = (0...100).map { number in
        let start = Double(number) * 0.7 + 0.25
        return Double(cut[start..<start + 0.1].firstIndex { abs($0) > 0.3 } ?? 0) / Double(Heard.rate) - 0.05
      }
      #expect(offsets.allSatisfy { abs($0) < (followsTimestamps ? 0.0015 : 0.0165) }, "\(offsets)")
    }
  }

  @Test(arguments: [("mp4", ""), ("webm", ""), ("mkv", "-c:a flac")])
  func aBoundaryHasNoGapAndNoClick(suffix: String, options: String) throws {
    let first = Clip.sounding("cosine." + suffix, "0.4*cos(2*PI*300*t)", seconds: 1.5, options)
    let second = Clip.sounding("falling." + suffix, "-0.4*cos(2*PI*300*t)", seconds: 1.5, options)
    let splicing = try Splicing(first, second)
    let path = try splicing.cut(to: "out." + suffix).path.text
    let cut = try Heard(path)
    // The step between the two would be 0.8.
    #expect(cut.sharpestBend(1.3..<1.7) < 0.1 && cut.levels(1.3..<1.7).lowest > 0.1)
    if suffix != "mkv" { #expect(try copiedShare(of: path, from: [first.path(), second.path()]) > 0.8) }
  }

  @Test func thePartsOfOneRecordingJoinToTheSample() throws {
    let parts = ["t", "(t+1)"].map { Clip.sounding("part.mkv", "0.4*sin(2*PI*333.3*\($0))", seconds: 1, "-c:a flac") }
    let splicing = try Splicing(parts[0], parts[1])
    let path = try splicing.cut(to: "out.mkv").path.text
    #expect(try samples(path, "-vn") == parts.flatMap { try samples($0.path(), "-vn") })
  }

  @Test(arguments: ["mp4", "wav"]) func unlikeAudioIsConvertedAndMissingAudioIsSilence(suffix: String) throws {
    let main = Clip.sounding("aac.mp4", seconds: 5)
    let odd = Clip.sounding("odd.mkv", "0.4*sin(2*PI*700*t)", seconds: 1, rate: 22_050, "-c:a flac")
    let splicing = try Splicing(odd, .mute, main, odd)
    let result = try splicing.cut(to: "out." + suffix)
    let codec = suffix == "wav" ? "PCM_S24LE" : "AAC"
    #expect(
      result.notices.filter { $0.contains("sound") } == [
        "the sound of odd.mkv is converted to mono \(codec) at 48000 Hz, to match audio track 1 (AAC) of "
          + "aac.mp4: it is mono FLAC at 22050 Hz",
        "audio track 1 (AAC) of aac.mp4 is filled with silence: there is no sound for it in mute.mp4",
      ])
    let cut = try Heard(result.path.text, followsTimestamps: true)
    #expect(abs(cut.seconds - 11) < 0.03 && cut.levels(1.05..<4.95).highest < 0.001)
    #expect(abs(cut.pitch(0.1..<0.9) - 700) < 3 && abs(cut.pitch(10.1..<10.9) - 700) < 3)
    #expect(try cut.errors(5.2..<9.8, against: Heard(main.path()), shift: -5).highest < 0.01)
    if suffix != "wav" { #expect(try copiedShare(of: result.path.text, from: [main.path()]) > 0.4) }
  }

  @Test func tracksAreMatchedByLanguageAndCanBeMixed() throws {
    func clip(_ tracks: [(language: String, pitch: Int)]) -> Clip {
      let inputs = tracks.map { "-f lavfi -i sine=\($0.pitch):d=1:r=16000 " }.joined()
      let maps = tracks.indices.map { "-map \($0 + 1) -metadata:s:a:\($0) language=\(tracks[$0].language) " }.joined()
      return Clip("spoken.mkv", "-f lavfi -i testsrc2=s=64x36:r=10:d=1 \(inputs)-map 0 \(maps)-c:a flac " + Clip.h264)
    }
    let splicing = try Splicing(clip([("eng", 300), ("fin", 500)]), clip([("fin", 700), ("swe", 1100), ("eng", 900)]))
    let path = try splicing.cut(to: "out.mkv").path.text
    #expect(try probe(path, "stream_tags=language", "-select_streams a") == ["eng", "fin", "swe"])
    let pitches = try (0...2).map { try Heard(path, track: $0) }.map { [$0.pitch(0.1..<0.9), $0.pitch(1.1..<1.9)] }
    #expect(pitches.map { $0.map { Int(($0 / 100).rounded()) } } == [[3, 9], [5, 7], [0, 11]])
    let mix = try splicing.export(splicing.request(to: "mix.mkv") { $0.audio = .mix })
    let heard = try Heard(mix.path.text)
    // Two and three tones of 1/8.
    #expect(
      abs(heard.levels(0.5..<0.6).highest - 0.125) < 0.005 && abs(heard.levels(1.5..<1.6).highest - 0.153) < 0.005)
    #expect(mix.notices == [])
    let lone = try Splicing(clip([("eng", 300), ("fin", 500)]), clip([("fin", 700)]))
    defer { withExtendedLifetime(lone) {} }
    #expect(abs(try Heard(lone.cut(to: "lone.mkv").path.text, track: 0).pitch(1.1..<1.9) - 700) < 50)
  }

  @Test(arguments: ["mkv", "mp4"]) func subtitlesCrossFilesAndFollowASpeed(suffix: String) throws {
    func line(_ text: String) -> String { "1\n00:00:00,500 --> 00:00:02,000\n\(text)\n" }
    let english = "-metadata:s:s:0 language=eng"
    let splicing = try Splicing([
      source("a.mkv", with: line("one"), as: "srt", "-c:s srt " + english),
      source("b.mp4", with: line("two"), as: "srt", "-c:s mov_text " + english),
      source("c.mkv", with: line("kolme"), as: "srt", "-c:s ass -metadata:s:s:0 language=fin"),
    ])
    let result = try splicing.cut(effects: splicing.effects((.speed(2), 10..<30)), to: "out." + suffix)
    #expect(try cues(result) == ["0,500 --> 1,500 one", "3,500 --> 5,000 two"])
    #expect(try cues(result, track: 1) == ["7,500 --> 9,000 kolme"])
    #expect(result.notices.contains { $0.hasPrefix("the subtitles of b.mp4 are converted") } == (suffix == "mkv"))
  }

  @Test(arguments: ["mkv", "mp4"]) func filesAndNamedRangesBecomeChapters(suffix: String) throws {
    let marks = [(0, 2, "Start"), (2, 4, "Finish")].map {
      "[CHAPTER]\nTIMEBASE=1/1\nSTART=\($0)\nEND=\($1)\ntitle=\($2)\n"
    }
    let splicing = try Splicing([
      Cutting(.mute),
      source("ride.2.mkv", with: ";FFMETADATA1\n" + marks.joined(), as: "txt", "-map_chapters 1"),
    ])
    let name = "out." + suffix
    let whole = try splicing.cut(effects: splicing.effects((.speed(2), 30..<50)), to: name)
    #expect(try chapters(whole) == ["0.0 3.5 Part 1", "3.5 5.0 Part 2: Start", "5.0 7.0 Finish"])
    #expect(
      try chapters(splicing.cut([50..<70, 0..<10], to: name)) == [
        "0.0 1.0 Start", "1.0 \(suffix == "mp4" ? 3.0 : 2.0) Finish",
      ])
    var request = splicing.request(to: name)
    let ranges = [(60..<70, ""), (30..<50, "Jump"), (0..<5, ""), (10..<20, "Fall")]
    request.composition = Composition(
      ranges.map { KeptRange(splicing.join.index.selection(of: $0), name: $1) }, in: splicing.join)
    #expect(try chapters(splicing.export(request)) == ["0.0 1.0 Finish", "1.0 3.5 Jump", "3.5 4.5 Fall"])
  }

  @Test func whatCouldShowAHiddenPartIsLeftOut() throws {
    let film = try Clip.mute.path()
    let attached = ["image/png", "image/webp", "font/ttf"].enumerated().map {
      "-attach {0} -metadata:s:t:\($0) mimetype=\($1) -metadata:s:t:\($0) filename=file\($0) "
    }
    let splicing = try Splicing(
      Clip(
        "extras.mkv", "-i \(film) -frames:v 1 -c:v png -f image2",
        "-i \(film) -map 0 -map 0 -c copy " + attached.joined() + "-f matroska"))
    let result = try splicing.cut(effects: splicing.effects((.hide(splicing.box("8x8+0+0")), 0..<5)), to: "out.mkv")
    #expect(result.notices.count { $0.hasSuffix("is left out: it could show what is hidden") } == 3)
    #expect(try probe(result.path.text, "stream=codec_type:stream_tags=mimetype") == ["video", "attachment,font/ttf"])
  }

  @Test func fewSourcesStayOpen() throws {
    final class Watched { weak var tracks: TrackSource? }
    let splicing = try Splicing(
      Array(repeating: Cutting(.sounding("short.mp4", seconds: 0.6, rate: 16_000)), count: 12))
    let request = splicing.request(to: "out.mp4") { $0.audio = .keep }
    let job = try CutJob(splicing.files, request: request, cancellation: Cancellation())
    let track = try SideTracks(job, composition: request.composition, audioStart: .zero).tracks[0]
    var seen: [Watched] = []
    while let item = try track.next() {
      let source = try #require(request.composition.stretch(at: item.time)).source
      let tracks = try job.source(source).sideSource.tracks
      if !seen.contains(where: { $0.tracks === tracks }) {
        seen.append(Watched())
        seen[seen.count - 1].tracks = tracks
      }
      #expect(seen.count { $0.tracks != nil } <= 4)
    }
    #expect(seen.count >= 12)
  }
}
