import EditModel
import FindModel
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

extension Script {
  /// One every half second from 2 s on, each 0.4 s long.
  static let words = "Today we look at the new installer. Um, first you open a terminal, and type one short command."
    .split(separator: " ").enumerated().map {
      Find(Time(seconds: 2 + Double($0) / 2)..<Time(seconds: 2.4 + Double($0) / 2), name: String($1))
    }

  /// Opens the transcript of a video without subtitles.
  mutating func askForWords() {
    report(.subtitles(names: [], usual: nil, notices: []))
    key("/")
    report(.transcript(.failed(Failure("no subtitles"))))
  }

  mutating func hear(from first: Int = 0, share: Double = 1) {
    let corrected = Array(Self.words[first...]).corrected(by: findDemand.speech?.corrections ?? [])
    report(.speech(Transcript(corrected, areWords: true), share: share))
  }

  mutating func dragOver(words: ClosedRange<Int>) {
    let ends = [words.lowerBound, words.upperBound].map { editor.sheetLayout!.parts[.word($0)]!.centre }
    drag(from: (ends[0].x, ends[0].y), to: (ends[1].x, ends[1].y))
  }
}

struct SpokenWordTests {
  @Test func listeningBeginsAtThePlayheadAndDownloadsOnlyWhenAsked() throws {
    var script = Script()
    script.send(.commanded(.seek(.frame(300))))
    #expect(script.findDemand.speech == nil)
    script.askForWords()
    let first = try #require(script.findDemand.speech?.request)
    #expect(first.start == Time(seconds: 10) && !first.mayDownload)
    script.report(.listening(.needsDownload(model: "base", bytes: 290_000_000)))
    #expect(script.sheetLabels.contains { $0.paragraph.text.contains(290_000_000.sizeText) })
    script.click(inSheet: .named("listen"))
    #expect(script.findDemand.speech?.request.mayDownload == true)
  }

  @Test func aDragSelectsWordsWhichAreCutAndPutBackAlsoWhileMoreAreHeard() {
    var script = Script()
    script.askForWords()
    script.hear(from: 7, share: 0.5)
    script.dragOver(words: 3...5)
    #expect(script.timeline.frame == 210)
    script.hear()
    script.key(.delete)
    // "open a terminal," lasts from 7 s to 8.4 s, and the cut reaches halfway into the pauses.
    #expect(script.frames.count == 2 && (208...209).contains(script.frames[0].upperBound))
    #expect((253...254).contains(script.frames[1].lowerBound))
    script.click(inSheet: .secondary)
    #expect(script.frames.joined().elementsEqual(0..<600))
  }

  @Test func aSilencedWordIsStruckThrough() {
    var script = Script()
    script.askForWords()
    script.hear()
    func struck() -> [Int] {
      let inRows = script.sheetWidgets.flatMap { if case .clipped(_, let inner) = $0 { inner } else { [Widget]() } }
      let strokes = inRows.compactMap { if case .box(let rect, _, _) = $0 { rect } else { nil } }
      return Script.words.indices.filter { word in
        let place = script.editor.sheetLayout?.parts[.word(word)]
        return strokes.contains { $0.height == 1 && $0.x == place?.x && $0.y == place?.midY.rounded() }
      }
    }
    script.send(.commanded(.effect(.silence(Script.words[5].span))))
    #expect(struck() == [5])
    script.dragOver(words: 1...2)
    script.key(.delete)
    #expect(struck() == [1, 2, 5])
  }

  @Test func aSubtitleFileEndsTheWaitForFillers() {
    var script = Script { $0.dropsFillers = true }
    script.send(.commanded(.find(.loadSubtitles(FilePath("a.srt")))))
    #expect(!script.editor.trim.findings.isAboutToEdit)
  }

  @Test func aRetypedWordIsStoredFoundAndUndone() {
    var script = Script()
    script.askForWords()
    script.hear()
    script.dragOver(words: 6...6)
    script.key(.function(2))
    script.type("uploader.")
    script.key(.enter)
    #expect(script.stored[FilePath("a.mp4")]?.corrections == [Marker(at: Time(seconds: 5.2), name: "uploader.")])
    script.hear()
    #expect(script.editor.trim.findings.text?.finds(of: "new upload").count == 1)
    script.key("z", with: .control)
    #expect(script.findDemand.speech?.corrections == [])
  }

  @Test func anExportWaitsForTheFillersUnlessListeningFails() {
    var script = Script { $0.dropsFillers = true }
    var failing = script
    script.hear(share: 0.5)
    script.key("e", with: .control)
    #expect(script.orders.isEmpty && script.frames.count == 1)
    script.hear()
    #expect(script.frames.count == 2 && (163...164).contains(script.frames[0].upperBound))
    failing.report(.listening(.failed(Failure("the engine has died"))))
    failing.wait(0.3)
    #expect(failing.notice == "The words cannot be heard" && !failing.editor.trim.findings.isAboutToEdit)
  }
}
