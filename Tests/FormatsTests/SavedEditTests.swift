import EditModel
import Formats
import Support
import TestSupport
import Testing
import TimelineModel

private let folder = FilePath("/home/ann/edits")
private let twoFiles = #""version": 1, "files": [{"path": "a.mp4", "duration": 20}, {"path": "b.mp4", "duration": 6}]"#

private func span(_ start: Double, _ end: Double) -> Range<Time> { Time(seconds: start)..<Time(seconds: end) }
private func read(_ text: String) throws(EditError) -> Edit { try Edit(fileBytes: Array(text.utf8), in: folder) }

struct SavedEditTests {
  private static let text = """
    {
      "version": 1,
      "files": [
        {"path": "../ride/a.mp4", "duration": 20, "fingerprint": "5-ab"},
        {"path": "b \\"1\\".mp4", "duration": 6}
      ],
      "ranges": [
        {"file": 2, "start": 1.5, "end": 4, "name": "Café"},
        {"start": 19, "end": 21}
      ],
      "effects": [
        {"hide": "320x64+0+60", "picture": "640x360", "file": 1, "start": 5.2, "end": 7.5},
        {"speed": 0.25, "file": 2, "start": 0, "end": 6},
        {"silence": true, "start": 0, "end": 26}
      ],
      "fadeOut": 0.5,
      "loudness": -16
    }

    """

  private static var edit: Edit {
    var effects = EditEffects()
    let box = RedactionBox(PixelRect("320x64+0+60")!, in: PixelSize(width: 640, height: 360))
    effects.spans = [
      SpanEffect(.hide(box), during: span(5.2, 7.5)), SpanEffect(.speed(0.25), during: span(20, 26)),
      SpanEffect(.silence, during: span(0, 26)),
    ]
    effects.fadeOut = Time(seconds: 0.5)
    effects.loudness = -16
    var edit = Edit(
      sources: [
        Edit.Source(FilePath("/home/ann/ride/a.mp4"), duration: Time(seconds: 20), fingerprint: "5-ab"),
        Edit.Source(FilePath("/home/ann/edits/b \"1\".mp4"), duration: Time(seconds: 6)),
      ], ranges: [Edit.NamedSpan(span(21.5, 24), name: "Café"), Edit.NamedSpan(span(19, 21))])
    edit.effects = effects
    return edit
  }

  @Test func versionOneIsReadAndVersionTwoWrittenAsDocumented() throws {
    #expect(try read(Self.text) == Self.edit)
    var edit = Self.edit
    edit.sources[1].crop = PixelRect("320x180+8+0")
    edit.sources[1].subtitles = Edit.SubtitleReference(folder.appending("all.srt"), start: Time(seconds: 20))
    edit.burnsSubtitles = true
    let text = Self.text.replacing(#""version": 1"#, with: #""version": 2"#)
      .replacing(
        #""duration": 6"#, with: #""duration": 6, "crop": "320x180+8+0", "subtitles": "all.srt", "subtitlesStart": 20"#
      )
      .replacing("-16", with: "-16,\n  \"burnSubtitles\": true")
    #expect(String(decoding: try edit.fileBytes(in: folder), as: UTF8.self) == text)
    #expect(try read(text) == edit)
  }

  @Test(arguments: 0..<20) func everyTickAndEveryByteOfANameComesBack(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    let sources = (0..<Int.random(in: 1...5, using: &random)).map { _ in
      let name = (0..<6).map { _ in UInt8.random(in: 48...255, using: &random) }
      let place = ["/", "/home/ann/edits", "/home/ann/edits/in", "/home/bob"].randomElement(using: &random)!
      let ticks = Int64.random(in: 1000...Time.ticksPerSecond * 100_000, using: &random)
      return Edit.Source(FilePath(place).appending(FilePath(bytes: name)), duration: Time(ticks: ticks))
    }
    let total = sources.reduce(Time.zero) { $0 + $1.duration }.ticks
    let ranges = (0..<10).map { _ in
      let start = Int64.random(in: 0..<total, using: &random)
      return Edit.NamedSpan(Time(ticks: start)..<Time(ticks: .random(in: start + 1...total, using: &random)))
    }
    let edit = Edit(sources: sources, ranges: ranges + ranges.prefix(2))
    #expect(try Edit(fileBytes: edit.fileBytes(in: folder), in: folder) == edit)
  }

  @Test func aRangeThatTakesNoTimeIsStillSaved() throws {
    let edit = Edit(sources: Self.edit.sources, ranges: [Edit.NamedSpan(span(3, 3))])
    let saved = try Edit(fileBytes: edit.fileBytes(in: folder), in: folder)
    #expect(saved.ranges.map(\.span.lowerBound.seconds) == [3])
  }

  @Test func captionsAndCorrectedWordsComeBack() throws {
    var edit = Self.edit
    edit.captions = SpeechOptions()
    edit.captions?.language = "de"
    edit.correctWord(during: span(3, 4), to: "Grüße,")
    let saved = try Edit(fileBytes: edit.fileBytes(in: folder), in: folder)
    #expect(saved.captions == edit.captions && saved.corrections == [Marker(at: Time(seconds: 3.5), name: "Grüße,")])
  }

  @Test func anEditMovesWithItsFiles() throws {
    let moved = try Edit(fileBytes: Array(Self.text.utf8), in: FilePath("/mnt"))
    #expect(moved.sources.map(\.path.text) == ["/ride/a.mp4", "/mnt/b \"1\".mp4"])
  }

  @Test func aFileAsEditorsSaveItMeansTheSame() throws {
    let typed = Self.text.replacing("\"start\": 19", with: "/* later */ start: '0:19'")
      .replacing("-16", with: "\"-16\", \"fadeIn\": null, // quieter").replacing("\n", with: "\r\n")
    let wide = Array(("\u{FEFF}" + typed).utf16).withUnsafeBytes { [UInt8]($0) }
    for bytes in [Array(("\u{FEFF}" + typed).utf8), wide] {
      #expect(try Edit(fileBytes: bytes, in: folder) == Self.edit)
    }
  }

  @Test func aTimeThatIsLeftOutOrPastTheEndIsThatEnd() throws {
    let edit = try read(#"{\#(twoFiles), "ranges": [{"file": 2}, {"file": 1, "end": 99}, {"start": 3}]}"#)
    #expect(edit.ranges.map(\.span) == [span(20, 26), span(0, 20), span(3, 26)])
  }

  @Test(arguments: [
    (#""effect": []"#, #""effect" is unknown"#),
    (#""effects": [], "effects": [{"silence": true}]"#, #""effects" is given twice"#),
    (#""ranges": [{"end": 2}, {"end": 1, "end": 3}]"#, #""end" is given twice"#),
    (#""ranges": {}"#, #""ranges" must be a list"#),
    (#""ranges": [3]"#, "range 1: must be an object"),
    (#""ranges": [{}, {"file": 3}]"#, #"range 2: "file" must be the number of a file, from 1 to 2, not 3"#),
    (#""ranges": [{"file": 2, "start": 6}]"#, "past the end of file 2, 00:06.000"),
    (#""ranges": [{"start": 2, "end": 1}]"#, "is not before the end"),
    (#""ranges": [{"start": -1}]"#, #""start" must be seconds"#),
    (#""ranges": [{"start": NaN}]"#, #""start" must be seconds"#),
    (#""ranges": [{"start": "30f"}]"#, #"not "30f""#),
    (#""ranges": [{"end": "1,500"}]"#, "could be 1.500 or 1500"),
    (#""effects": [{"hdie": "8x8"}]"#, #"effect 1: "hdie" is unknown"#),
    (#""effects": [{"hide": "8x8"}]"#, #""picture" is missing"#),
    (#""effects": [{"hide": "8x8+9+0", "picture": "16x16"}]"#, "reaches outside"),
    (#""effects": [{"speed": 17}]"#, "from 0.25 to 16, not 17"),
    (#""effects": [{"speed": 2, "silence": true}]"#, "exactly one of"),
    (#""effects": [{"silence": false}]"#, #""silence" must be true"#),
    (#""loudness": 16"#, "from -70 to -5"),
    (#""fadeIn": 1 "fadeOut": 1"#, "not valid JSON"),
    (
      #""effects": [\#(String(repeating: #"{"silence": true},"#, count: 1001))]"#, "has 1001 effects; the limit is 1000"
    ),
  ])
  func aMistakeIsNamed(members: String, complaint: String) {
    let error = #expect(throws: EditError.self) { try read("{\(twoFiles), \(members)}") }
    #expect(error?.description.contains(complaint) == true, "\(error?.description ?? "")")
  }

  @Test(arguments: [
    ("", "is empty"), ("[]", "has no \"version\""), (#"{"version": 1}"#, "names no file"),
    (#"{"version": 3, "tracks": []}"#, "later trimline"), (String(repeating: "[", count: 400), "not a saved edit"),
    (#"{"version": 1, "files": [{"path": "a.mp4"}]}"#, #"file 1: "duration" must be"#),
    (#"{"version": 1, "files": [{"path": "https://example.invalid/a.mp4", "duration": 1}]}"#, "local files only"),
    (#"{"version": 1, "files": [{"path": "rtsp://example.invalid/a", "duration": 1}]}"#, "local files only"),
  ])
  func whatIsNoEditIsRefused(text: String, complaint: String) {
    let error = #expect(throws: EditError.self) { try read(text) }
    #expect(error?.description.contains(complaint) == true, "\(error?.description ?? "")")
  }

  @Test func aNameLikeAProtocolIsAFileBesideTheEdit() throws {
    let edit = try read(#"{"version": 1, "files": [{"path": "concat:a|b", "duration": 1}]}"#)
    #expect(edit.sources[0].path == folder.appending("concat:a|b"))
  }

  @Test func everyBeginningOfAFileIsRefused() {
    let bytes = Array(Self.text.utf8)
    for length in 0..<bytes.count - 1 {
      #expect(throws: EditError.self) { try Edit(fileBytes: Array(bytes[..<length]), in: folder) }
    }
  }
}
