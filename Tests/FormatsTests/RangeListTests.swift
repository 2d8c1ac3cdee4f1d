import Formats
import TestSupport
import Testing
import TimelineModel

private let index = FrameIndex(frameCount: 60_000, framesPerSecond: 30)!

private func list(_ text: String) throws(RangeListError) -> RangeList { try RangeList(bytes: Array(text.utf8)) }

/// Each range as `first frame..<limit name`.
private func summary(_ list: RangeList) throws -> [String] {
  try list.selections(in: index).map { "\($0.selection.frames) \($0.name)" }
}

@Suite struct RangeListReadingTests {
  static let expected = ["45..<120 é €", "216..<297 b"]

  @Test(arguments: [
    "Start,End,Name\n1.5,4,é €\n7.2,9.9,b\n",
    "1.5,4,é €\r7.2,9.9,b",
    "\u{FEFF}Keepers\r\n\r\nstart;end;name\r\n1,5;4;é €\r\n;;\r\n7,2;9,9;b\r\n",
    "1,5;4;é €\n7,2;9,9;b",
    "1,500;4,000;é €\n7,200;9,900;b",
    "00:00:01.500\t00:00:04.000\té €\n0:07,2\t0:09,9\tb\n",
    "sep=|\r\n1,5|4|é €\r\n7,2|9,9|b",
    "\"SEP=;\"\n1,5;4;é €\n7,2;9,9;b",
    "\"START\",\"END\",\"NAME\"\n\"1,5\",\"4\",\"é €\"\n\"7,200\",\"9,9\",\"b\"",
    " 1.5 , 4 , \"é €\" \n\n \n7.2,\t9.9,b,,\n",
    "2024,,\n\"Best\" bits, so far\n#,Label,End time,Notes,Start (s)\n1,é €,4,\"x,\ny\",1.5\n2,b,9.9,,7.2",
    "Start,End,Name\n1.5,4,é €\n\u{FEFF}End,Start,Name\n9.9,7.2,b",
    "1.5E+00;4e0;é €\n7,2E+00;99E-1;b",
    "45f,4s,é €\n7200ms,297f,b",
    "1,0:01.5,0:04,é €\n2,0:07.2,0:09.9,b", "0;0:01,5;0:04;é €\n1;7,2;9,9;b", "1.\t1.5\t4\té €\n2.\t7.2\t9.9\tb",
    "#1,1.5,4,é €\n#3,7.2,9.9,b", "1);45f;120f;é €\n2);216f;297f;b", "No,Start,End,Name\n1,1.5,4,é €\n2,7.2,9.9,b",
    "0:01.5-0:04 é €\n0:07.2 - 0:09.9 b", "1.5..4 é €\r\n7.2s to 9.9s: b", "- [0:01.5–0:04] é €\n* 0:07,2 → 0:09,9 - b",
    "```text\n0:01.5..0:04, é €\n7.2,9.9,b\n```\n", "é €: 0:01.5-0:04\n2. b (0:07.2 - 0:09.9)",
    "0:01.5 0:04 é €\n216f-297f\tb",
    "1 - 0:01.5 - 0:04 é €\n2) 7.2-9.9 b", "０：０１．５～０：０４　é €\n７．２－９．９　b", "１．５，４，é €\n７．２，９．９，b",
    "| Name | Start | End |\n|:--|---|---|\n| é € | 1.5 | 4 |\n| b | 7.2 | 9.9 |",
    "Start,End,Name\n1.5-4 é €\n7.2,9.9,b",
  ])
  func readsWithoutRemarks(text: String) throws {
    #expect(try summary(list(text)) == Self.expected)
    #expect(try list(text).notices == [])
  }

  @Test func aTypedLineCanHaveSeveralRangesAndNumbersInItsName() throws {
    #expect(try summary(list("0:01-0:02, 0:03-0:04 ２-1 goal")) == ["30..<60 ２-1 goal", "90..<120 ２-1 goal"])
  }

  @Test func readsEveryEncoding() throws {
    let text = "1.5\t4\té €\r\n7.2\t9.9\tb\r\n"
    let western = "Start,End,Name\r\n1.5,4,Entrée\r\n7.2,9.9,The café for 5 €\r\n".unicodeScalars
    let names = try RangeList(bytes: western.map { $0 == "€" ? 0x80 : UInt8($0.value) }).sketches.map(\.name)
    #expect(names == ["Entrée", "The café for 5 €"])
    var files: [[UInt8]] = []
    for units in [Array(text.utf16), [0xFEFF] + text.utf16] {
      files.append(units.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] })
      files.append(units.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] })
    }
    for bytes in files { #expect(try summary(RangeList(bytes: bytes)) == Self.expected) }
  }

  @Test func keepsOrderQuotesAndLineNumbers() throws {
    let read = try list("5,6,\"a \"\"b\"\",\r\nc;d\"\r\n,2,5\" disk\r\n1,2,a;b;c\r\n")
    #expect(try summary(read) == ["150..<180 a \"b\",\r\nc;d", "0..<60 5\" disk", "30..<60 a;b;c"])
    #expect(read.rows.map(\.origin) == [.line(1), .line(3), .line(4)])
  }

  @Test(arguments: [
    ("1,2,a\n3,,goal\n", "line 2: 'goal' has no end"), ("1,2,a\n3\n", "line 2: '3' has no end"),
    ("Anfang;Ende;Titel\n1;2;a", "line 1: 'Anfang' is skipped"), ("1,2,a, b", "line 1: 'b' is in no column"),
    ("\n1,2,1", "line 2: '1' is taken as a name"), ("Nr;Anfang;Ende\n1;0:01;0:02", "line 1: 'Nr' is skipped"),
    ("No,Start,End\n1,1,2\nTotal,1,2", "line 3: 'Total' is not a range"),
    ("1.000;2.000;a", "line 1: the point in '1.000'"),
  ])
  func saysWhatItSkipsOrAssumes(text: String, notice: String) throws {
    let read = try list(text)
    #expect(try read.selections(in: index).map(\.selection.frames) == [30..<60])
    #expect(read.notices.count == 1 && read.notices[0].hasPrefix(notice), "\(read.notices)")
  }

  @Test(arguments: [
    ("1,5,4,0", "line 1: '1,5,4,0' has 4 cells"), ("Start,End,Name\n1,5,4,", "line 2: '1,5,4,' has 4"),
    ("Start,End\n1,5,4", "line 2: '1,5,4' has 3"), ("1,234.5,1,300.0,a", "line 1: '1,234.5,1,300.0,a' has 5"),
    ("00:00:01,500,00:00:04,000", "line 1: '00:00:01,500,"), ("Name;Start;End\ntake;2;3;9", "line 2: 'take;2;3;9'"),
    ("1;2\n1,234.5;1300", "line 2: the start '1,234.5' is not a time"),
    ("900,\"1,234\"", "line 1: '1,234' could be 1.234 or 1234"), ("0,5;1.234", "line 1: '1.234' could be"),
    ("0.5\t2\n1,234\t1,300", "line 2: '1,234' could be"), ("Start,Duration\n1,2", "line 1: the column 'Duration'"),
    ("Start (ms),End (ms)\n1,2", "line 1: the column 'Start (ms)'"), ("1.5x,4y\n5,6", "line 1: the start '1.5x'"),
    ("one,2\n3,4", "line 1: the start 'one'"), ("1,2\r\n\r\n3,#VALUE!", "line 3: the end '#VALUE!'"),
    ("1,2\n-1,4", "line 2: the start '-1'"), ("1,\u{1B}[2J", "line 1: the end '\u{FFFD}[2J'"),
    ("1,2,\"a\n3,4,\"b\"\n", "line 1: the quote in '\"a'"), ("1,2\n3,4,\"a", "line 2: the quote"),
    ("1,2\n5,3", "line 2: 00:05.000 to 00:03.000 holds no frame"), ("2001,2002", "line 1: the start 33:21.000 is past"),
    ("1,10,20\n2,50,65", "line 1: the range could begin at '1', or be from '10' to '20'; if the rows are numbered"),
    ("1;10.5;20;a", "line 1: the range could"), ("7\t0:10\t0:20\n3\t0:50\t1:05", "line 1: the range could"),
    ("0:01,0:05\n2,0:10,0:20", "line 2: the range could"), ("\"1\",\"10\",\"20\"", "line 1: the range could"),
    ("Start,End,Name\n1,0:10,0:20", "line 2: the range could"), ("Start;End\n4;10;20", "line 2: the range could"),
    ("Start,End,Name\n1,10,20\n2,50,65", "line 2: the range could"), ("1,300f,600f", "line 1: the range could"),
    ("1,\"10,5\",\"20,5\"", "line 1: the range could"), ("1,0:10,a\n2,0:50,b", "line 1: the first column seems"),
    ("1.0;0:10;0:20", "line 1: the range could"),
    ("1-2\n0:10-0:20 a, 0:30-0:40 b", "line 2: the start"), ("1-2\n0:10 - 0:20 - 0:30", "line 2: the start"),
    ("1-2\nfrom 0:10-0:20 it rains", "line 2: the start"), ("1-2\n2024-01-05", "line 2: the start"),
    ("0:20-0:10", "line 1: 00:20.000 to 00:10.000 holds no frame"), ("1,500-2,500", "line 1: '1,500' could be"),
    ("", "no range found"), ("Start,End\n4,,a", "line 2: no range found"),
    ("PK\u{3}\u{4}\0\0\0\0", "is not a text file"),
  ])
  func refusesWithTheLineAndTheValue(text: String, message: String) {
    let error = #expect(throws: RangeListError.self) { try list(text).selections(in: index) }
    #expect(error?.description.hasPrefix(message) == true, "\(String(describing: error))")
  }

  @Test(arguments: ["1.0,2,3", "Start,End,Name\n1,2,2024", "Start,End,Name\n1s,2,0:30", "1,0:02", "1.,2"])
  func aWholeStartIsNotAlwaysARowNumber(text: String) throws {
    #expect(try list(text).selections(in: index).map(\.selection.frames) == [30..<60])
  }

  @Test func manyMarkersGiveFewNotices() throws {
    let notices = try list("1,2\n" + String(repeating: "3,\n", count: 500)).notices
    #expect(notices.count == 11 && notices.last == "and 490 more like these")
  }
}

@Suite struct RangeListWritingTests {
  @Test func writesPlainSecondsAndNoFormula() {
    let names = ["a", "=1+1", " @x", "b;-2", "'+1", "it's"]
    let text = String(decoding: RangeList.csv(of: names.map { (index.selection(of: 1..<45), $0) }), as: UTF8.self)
    let cells = ["a", "'=1+1", "' @x", "\"b;'-2\"", "''+1", "it's"]
    #expect(text == "Start,End,Name\n" + cells.map { "0.033333,1.5,\($0)\n" }.joined())
  }

  @Test func namesThatLookLikeTimesReadBack() throws {
    let ranges = [(index.selection(of: 30..<45), "0:20"), (index.selection(of: 60..<75), "30")]
    #expect(try summary(RangeList(bytes: RangeList.csv(of: ranges))) == ["30..<45 0:20", "60..<75 30"])
  }

  @Test(arguments: 0..<200) func readsBackTheSameFramesAndNames(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    // Odd seeds have frames that share a timestamp, or nearly.
    let steps = [1001.0 / 30000, 1.0 / 240, 7.3] + (seed % 2 == 0 ? [] : [0, 0.0004, 0.001])
    var starts = [Time.zero]
    for _ in 0..<60 { starts.append(starts.last! + Time(seconds: steps.randomElement(using: &random)!)) }
    let index = try #require(FrameIndex(starts: Array(starts.dropLast()), duration: starts.last! + .tolerance))
    let pieces = [
      "\"", ",", ";", "\t", "\n", "\r", "'", "=", "-", " ", "1", "é", "\u{301}", "\u{FEFF}", "🎬", "Start", "End",
    ]
    let ranges = (0..<Int.random(in: 1...8, using: &random)).map { _ in
      let first = Int.random(in: 0..<60, using: &random)
      let name = (0..<Int.random(in: 0...6, using: &random)).map { _ in pieces.randomElement(using: &random)! }
      return (selection: index.selection(of: first..<first + .random(in: 1...9, using: &random)), name: name.joined())
    }
    let read = try RangeList(bytes: RangeList.csv(of: ranges, in: seed % 2 == 0 ? nil : index))
    #expect(try read.selections(in: index).map(\.selection.frames) == ranges.map(\.selection.frames))
    #expect(read.sketches.map { Array($0.name.utf8) } == ranges.map { Array($0.name.utf8) })
    #expect(read.notices == [])
  }
}
