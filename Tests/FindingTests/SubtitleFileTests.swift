import EditModel
import Formats
import Foundation
import Support
import Testing
import TimelineModel

func span(_ start: Double, _ end: Double) -> Range<Time> { Time(seconds: start)..<Time(seconds: end) }

@Suite struct SubtitleFileTests {
  static let clean =
    "1\n00:00:01,000 --> 00:00:03,000\nIn the year\n1984\n\n2\n00:00:02,500 --> 00:00:08,000\n<i>Café</i>\n\n"
  static let ass = """
    [Script Info]
    PlayResX: 160

    [Events]
    Format: Start, End, Style, Text
    Dialogue: 0:00:01.00,0:00:04.50,Sign,{\\b1}Yes, no
    Comment: 0:00:01.00,0:00:04.50,Sign,unseen
    """

  func read(_ text: String, as name: String = "a.srt") throws -> SubtitleFile {
    try SubtitleFile(bytes: Array(text.utf8), named: FilePath(name))
  }

  func text(_ file: SubtitleFile) -> String { String(decoding: file.bytes, as: UTF8.self) }

  @Test(arguments: [
    clean, "\u{FEFF}" + clean, "\n\n" + clean, String(clean.dropLast(2)),
    clean.replacing("\n", with: "\r\n"), clean.replacing("\n", with: "\r"), clean.replacing("\n", with: "\r\r\n"),
    clean.replacing("\n", with: "\n\n"), clean.replacing("\n\n", with: "\n"), clean.replacing("\n", with: " \n"),
    clean.replacing("\n2\n", with: "\n").replacing("1\n00", with: "00"), clean.replacing("\n2\n", with: "\n17\n"),
    clean.replacing(",", with: "."), clean.replacing(",", with: ":"), clean.replacing(" --> ", with: "-->"),
    clean.replacing("-->", with: "—>"), clean.replacing("00:00:0", with: "0:0:"), clean.replacing(",500", with: ",5"),
    clean.replacing("\n2\n", with: "\n\u{FEFF}1\n"), clean + "\0",
  ])
  func readsAsPeopleSaveIt(saved: String) throws {
    let file = try read(saved)
    #expect(text(file) == Self.clean)
    #expect(file.notices.isEmpty)
  }

  @Test(arguments: [String.Encoding.utf16, .utf16BigEndian, .utf16LittleEndian, .windowsCP1252])
  func readsOtherEncodings(encoding: String.Encoding) throws {
    let bytes = Array(try #require(Self.clean.data(using: encoding)))
    #expect(text(try SubtitleFile(bytes: bytes, named: FilePath("a.srt"))) == Self.clean)
  }

  @Test(arguments: ["00:00:0x,000 --> 00:00:08,000", "00:00:09,000 --> 00:00:08,000", "00:00:02,500 00:00:08,000"])
  func namesTheLineOfBadTimes(times: String) throws {
    let file = try read(Self.clean.replacing("00:00:02,500 --> 00:00:08,000", with: times))
    #expect(file.cues.map(\.text) == ["In the year\n1984"])
    #expect(file.notices.count == 1 && file.notices[0].hasPrefix("a.srt: line 7: '\(times)'"))
  }

  @Test(arguments: ["", "just words\n", "1\n00:00:01,000 --> soon\nHello\n"])
  func refusesAFileWithoutCues(text: String) {
    #expect(throws: Failure.self) { try read(text) }
  }

  @Test func rollingCaptionsHaveEachLineOnce() throws {
    let cues = [
      ("00.200", "03.990", " \ngood<00:00:01.000><c> morning</c>"), ("03.990", "04.000", "good morning\n "),
      ("04.000", "07.990", "good morning\nno"), ("07.990", "08.000", "no\n "), ("08.000", "09.000", "no\nno"),
    ]
    let file = try read("WEBVTT\n\n" + cues.map { "00:\($0) --> 00:\($1)\n\($2)\n\n" }.joined())
    #expect(file.cues.map(\.text) == ["good<00:00:01.000><c> morning</c>", "no", "no"])
    #expect(file.cues.map(\.span) == [span(0.2, 3.99), span(4, 7.99), span(8, 9)])
    let chant = (1...4).map { "00:0\($0).000 --> 00:0\($0 + 1).000\nGo!\n\n" }.joined()
    #expect(try read(chant).cues.count == 4)
  }

  @Test func keepsWebVTTStylesAndSettings() throws {
    let saved =
      "WEBVTT - talk\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:02.000 line:0\nOne\n\n"
      + "NOTE not shown\n\nnext\n00:03.000 --> 00:04.000\nTwo\n"
    #expect(
      text(try read(saved)) == "WEBVTT\n\nSTYLE\n::cue { color: red }\n\n00:00:01.000 --> 00:00:02.000 line:0\nOne\n\n"
        + "00:00:03.000 --> 00:00:04.000\nTwo\n\n")
  }

  @Test func readsASSInItsOwnColumnsAndWritesItBack() throws {
    let file = try read(Self.ass, as: "a.ass")
    #expect(text(file).hasSuffix("Text\nDialogue: 0,0:00:01.00,0:00:04.50,Sign,,,,,,{\\b1}Yes, no\n"))
    #expect(try read(text(file), as: "a.ass") == file)
  }

  @Test func cutsAlongOrderJoinsAndSpeed() throws {
    let index = try #require(FrameIndex(frameCount: 100, framesPerSecond: 10))
    var effects = EditEffects()
    effects.spans = [SpanEffect(.speed(2), during: span(6, 8))]
    let ranges = [40..<50, 60..<90, 0..<20].map { KeptRange(index.selection(of: $0)) }
    let file = try read(Self.clean)
    let cut = file.cut([.first: file.cues], along: Composition(ranges, effects: effects, in: Join(index)))
    #expect(cut.cues.map(\.span) == [span(0, 2), span(4, 5)])
    #expect(cut.cues.map(\.text) == ["<i>Café</i>", "In the year\n1984"])
  }

  @Test(arguments: [
    "WEBVTT\n\nNOTE secret\n\n00:00.000 --> 00:00.500\n\nNOTE secret\n\n00:01.000 --> 00:02.000\nkept\n\n"
      + "NOTE\nsecret\n\nsecret\n00:02.800 --> 00:05.000\nsecret\n",
    "[Script Info]\n; secret\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,,,0,0,0,,kept\n"
      + "Comment: 0,0:00:01.00,0:00:02.00,,,0,0,0,,secret\nDialogue: 0,0:00:02.80,0:00:05.00,,,0,0,0,,secret\n"
      + "[Aegisub Extradata]\nData: 1,secret\n",
  ])
  func aCutHasNoSliversAndNoNotes(saved: String) throws {
    let index = try #require(FrameIndex(frameCount: 100, framesPerSecond: 10))
    let file = try read(saved)
    let cut = text(file.cut([.first: file.cues], along: Composition([index.selection(of: 0..<30)])))
    #expect(try read(cut).cues.map(\.text) == ["kept"] && !cut.contains("secret"), "\(cut)")
  }

  @Test func movesTheTimesOfSingleWords() throws {
    let index = try #require(FrameIndex(frameCount: 100, framesPerSecond: 10))
    let file = try read("WEBVTT\n\n00:01.000 --> 00:05.000\na <00:01.500>b <00:04.000><c>c</c>\n")
    let cut = file.cut([.first: file.cues], along: Composition([index.selection(of: 20..<60)]))
    #expect(cut.cues.map(\.text) == ["a b <00:00:02.000><c>c</c>"])
  }
}
