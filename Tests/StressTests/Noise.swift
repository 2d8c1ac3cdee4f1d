import TestSupport

/// Random text that is close enough to the real thing to get past a parser's first checks.
extension SeededGenerator {
  private static let numbers = [
    "0", "1", "2", "3", "30", "59", "60", "90", "255", "0.5", "1,5", "0.001", "-1", "-0", "16384", "16385", "32768",
    "2147483647", "2147483648", "4294967296", "9223372036854775807", "-9223372036854775808", "99999999999999999999",
    "1e308", "1e-320", "1e999", "nan", "inf", "0x1p3", String(repeating: "9", count: 400), "٣", "１", "²", "½",
  ]
  private static let marks = [
    " ", "\t", "\r", "\n", "\r\n", ",", ";", ":", ".", "..", "+", "-", "=", "x", "#", "%", "%s", "\"", "'", "\\", "{",
    "}",
    "[", "]", "f", "s", "m", "ms", "h", "p", "MB", "KiB", "\u{0}", "\u{1B}[2J", "\u{FEFF}", "\u{301}", "\u{202E}", "İ",
    "🎬",
  ]

  mutating func oddNumber() -> String { pick(Self.numbers) }

  /// A few pieces of numbers and punctuation.
  mutating func scraps() -> String {
    (0..<number(0...7)).map { _ in pick(once(in: 2) ? Self.numbers : Self.marks) }.joined()
  }

  /// `sample` with some of its numbers exchanged.
  mutating func renumbered(_ sample: String) -> String {
    sample.replacing(/[0-9]+(\.[0-9]+)?/) { once(in: 3) ? oddNumber() : String($0.0) }
  }

  /// For a long `sample`, which would hardly ever survive `renumbered`. The numbers in words and names stay.
  mutating func slightlyRenumbered(_ sample: String) -> String {
    sample.replacing(/([ +"-])([0-9]+(\.[0-9]+)?)/) { String($0.1) + (once(in: 10) ? oddNumber() : String($0.2)) }
  }

  /// `sample` with a few of its numbers exchanged, wherever they stand, or followed by scraps.
  mutating func slightlyGarbled(_ sample: String) -> String {
    sample.replacing(/[0-9]+/) { once(in: 8) ? oddNumber() : String($0.0) + (once(in: 30) ? scraps() : "") }
  }

  /// `sample` with other numbers, and with bytes added, dropped, repeated and changed.
  mutating func garbled(_ sample: String) -> [UInt8] {
    var bytes = Array(renumbered(sample).utf8)
    for _ in 0..<number(0...3) {
      let start = number(0...bytes.count)
      let span = start..<min(bytes.count, start + number(0...6))
      switch number(0...3) {
      case 0: bytes.replaceSubrange(span, with: scraps().utf8)
      case 1: bytes.removeSubrange(span)
      case 2: bytes.insert(contentsOf: repeatElement(bytes[span], count: number(1...40)).joined(), at: start)
      default: bytes.insert(UInt8(number(0...255)), at: start)
      }
    }
    return bytes
  }

  /// A text file, now and then in another encoding.
  mutating func garbledFile(_ sample: String) -> [UInt8] {
    let bytes = garbled(sample)
    return once(in: 8)
      ? pick([[], [0xFF, 0xFE], [0xFE, 0xFF]]) + bytes.flatMap { [$0, 0] }.dropLast(number(0...1)) : bytes
  }
}

enum Samples {
  static let times = ["1.5", "0:01.250", "00:00:02,5", "1h2m3s", "500ms", "45f"]
  static let lists = [
    "Start,End,Name\n0.5,1,\"a, \"\"b\"\"\"\n1.5,,marker\n2,3.25,c\n", "Title\r\n\r\nstart;end\r\n0,5;1,5\r\n;;\r\n",
    "sep=|\n,1|x\n30f|60f", "0:00.5\t0:01\tname\n",
    "{version: 2, cutSegments: [{start: 0.5, end: 1, name: 'a'}, {start: 2}]}",
    "Start frame,End frame\n3,30\n9,undefined",
  ]
  /// Its files last 2 s each.
  static let edit = """
    {"version": 1, "files": [{"path": "a.mp4", "duration": 2}, {"path": "b.webm", "duration": "0:02"}],
     "ranges": [{"file": 2, "start": 0.5, "end": 1, "name": "\\u00e9"}, {"start": 1.5, "end": 2.5}],
     "effects": [{"hide": "64x30+10+2", "picture": "192x108", "start": 1, "end": 3}, {"speed": 2, "file": 1},
       {"silence": true, "start": 2.25}], "fadeIn": 0.25, "loudness": -16}
    """
  /// Each with the name that it has beside `a.mp4`.
  static let subtitles = [
    (
      "a.srt",
      """
      1
      00:00:00,100 --> 00:00:01,200
      <i>one</i> <font size="20" color="#ff0000">two</font>

      2
      00:00:01,000 --> 00:00:01,900
      {\\an8}more words
      """
    ),
    (
      "a.vtt",
      """
      WEBVTT

      first
      00:00.100 --> 00:01.200 line:10%
      <v Ann>one <00:00.500>two &amp; more

      00:01.000 --> 00:01.900
      <b>words</b>
      """
    ),
    (
      "a.ass",
      #"""
      [Script Info]
      ScriptType: v4.00+
      PlayResX: 192
      PlayResY: 108

      [V4+ Styles]
      Format: Name, Fontname, Fontsize, PrimaryColour, Outline, Alignment
      Style: Default,Inter,16,&H00FFFFFF,1,2

      [Events]
      Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
      Dialogue: 0,0:00:00.10,0:00:01.20,Default,,0,0,0,,{\pos(96,50)\frz20\fad(100,100)}one\Ntwo
      Dialogue: 1,0:00:01.00,0:00:01.90,Default,,0,0,0,,{\k30}more {\p1}m 0 0 l 9 0 9 9{\p0}
      """#
    ),
  ]
  static let settings = """
    version = 1
    volume = 40 # quiet
    background = #20304080
    window = 640x480
    handle-width: 12px
    thumbnail-height = "64"
    """
  /// None names a file, so that no garbling can lead outside the scratch folder.
  static let requests = [
    #"{"command":"seek","time":1.5}"#, #"{"command":"seek","time":"45f"}"#, #"{"command":"play","rate":-2}"#,
    #"{"command":"select","start":0.5,"end":"0:02"}"#, #"{"command":"dequeue","index":1}"#,
    #"{"command":"observe","interval":0.5}"#, #"{"command":"state","more":[[1],{"a":"\ud83c\udfac"}]}"#,
  ]
  /// Options of `cut` that name no file.
  static let exportOptions = [
    ["--start", "0.5"], ["--end", "1.5"], ["--keep", "0.2..0.9"], ["--keep", "40f..55f"], ["--mode", "encode"],
    ["--mode", "keyframe"], ["--size", "60KB"], ["--height", "64"], ["--crop", "64x48+10+20"], ["--rotate", "90"],
    ["--no-audio"], ["--mix-audio"], ["--separate"], ["--keep", "1@0.5..1.5"], ["--fade-in", "0.3"],
    ["--fade-out", "0.5"], ["--hide", "64x30+10+2@0.5..1"], ["--hide", "8x8"], ["--speed", "4@0.5..1.5"],
    ["--speed", "0.5@1@1..1.2"], ["--silence", "0.2..0.9"], ["--loudness", "-16"], ["--drop-silences"],
  ]
  static let exportTypes = ["mp4", "mp4", "mkv", "mkv", "mov", "ts", "webm", "gif", "m4a", "opus", "wav"]
}
