import EditModel
import FindModel
import Testing
import TimelineModel

@Suite struct TranscriptTests {
  let transcript = Transcript([
    Find(span(0, 2), name: "The ZEBRA didn’t go,\nto the café"), Find(span(2, 4), name: "in Łódź, on the Straße."),
    Find(span(2, 4), name: "in Łódź, on the Straße."), Find(span(5, 6), name: " "),
    Find(span(20, 22), name: "Zebra! Zebra!"), Find(span(30, 31), name: "東京に\n行く"),
  ])

  @Test(arguments: [
    ("zebra", [0, 2]), ("didn't go to the CAFE", [0]), ("cafe\u{301}", [0]), ("lodz on the strasse", [1]),
    ("café in łódź", [0, 1]), ("straße zebra", []), ("に行く", [3]), ("", []), (" , ", []), ("<i>", []), ("in", [1]),
  ])
  func finds(text: String, lines: [Int]) { #expect(transcript.lineNumbers(of: text) == lines) }

  @Test func knowsTheLineAtATime() {
    #expect([-1, 0, 3, 10, 99].map { transcript.lineNumber(at: Time(seconds: $0)) } == [nil, 0, 1, 1, 3])
  }

  @Test func rangesLoseSpansAndKeepTheirOrder() throws {
    let index = try #require(FrameIndex(frameCount: 100, framesPerSecond: 10))
    let ranges = [KeptRange(index.selection(of: 50..<100), name: "b"), KeptRange(index.selection(of: 0..<30))]
    let left = ranges.removing([span(6.02, 6.98), span(0, 1), span(2.5, 5.5)], in: index)
    #expect(left.map(\.selection.frames) == [55..<60, 70..<100, 10..<25])
    #expect(left.map(\.name) == ["b", "", ""])
    #expect(ranges.removing([span(0, 99)], in: index).isEmpty)
    #expect(
      ranges.split(at: [10, 40, 50, 60], in: index).map(\.selection.frames) == [50..<60, 60..<100, 0..<10, 10..<30])
  }
}
