import EditModel
import FindModel
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Speech

private func seconds(_ range: Range<Double>) -> Range<Time> {
  Time(seconds: range.lowerBound)..<Time(seconds: range.upperBound)
}

/// Each lasts 0.3 s. An underscore is a pause of as much.
private func spoken(_ text: String) -> [Find] {
  text.split(separator: " ").enumerated().filter { $1 != "_" }.map {
    Find(seconds(0.3 * Double($0)..<0.3 * Double($0 + 1)), name: String($1))
  }
}

struct WordTests {
  private func answer(_ tokens: [(bytes: [UInt8], end: Int)], certainty: Double = 0.9) throws -> [String] {
    let listed = tokens.map { Array(#"{"text":""#.utf8) + $0.bytes + #"","p":\#(certainty),"t_dtw":\#($0.end)}"#.utf8 }
    let json =
      Array(#"{"result":{"language":"en"},"transcription":[{"tokens":["#.utf8) + listed.joined(separator: [44])
      + "]}]}".utf8
    return try #require(WhisperAnswer(json)).words.map(\.text)
  }

  private func answer(_ tokens: String, every step: Int = 20, certainty: Double = 0.9) throws -> [String] {
    try answer(tokens.split(separator: "|").enumerated().map { (Array($1.utf8), step * $0) }, certainty: certainty)
  }

  @Test func tokensBecomeWordsWithoutNotesOrInventions() throws {
    #expect(
      try answer(" We|'ll| in|stall| it|.| [|Mu|sic|]| (|door| shuts|)| Then| ♪| la| ♪") == [
        "We'll", "install", "it.", "Then",
      ])
    #expect(try answer(" The| f|***|ing| *|sighs|*| key| ***| is| gone") == ["The", "f***ing", "key", "is", "gone"])
    #expect(try answer(" Thank| you|.", certainty: 0.4) == [])
    #expect(try answer(String(repeating: " no|", count: 40), every: 1) == [])
    let letters = Array("日本。".utf8)
    let halves = [
      (Array(letters[..<2]), 10), (Array(letters[2..<3]), 20), (Array(letters[3...]), 40), (Array("[_EOT_]".utf8), -1),
    ]
    #expect(try answer(halves) == ["日", "本。"])
    #expect(WhisperAnswer(Array("error".utf8)) == nil)
  }

  @Test func theLastWordOfAGermanSentenceIsNoFiller() {
    let words = ["um,", "Um.", "um...", "uh.", "um", "um.", "um?"].map { Find(.zero..<Time(seconds: 1), name: $0) }
    #expect(words.filter(\.isFiller).map(\.name) == ["um,", "Um.", "um...", "uh."])
  }

  @Test func wordsEndAndBeginAtThePausesBetweenThem() {
    let sounds = [50..<90, 90..<120, 180..<220, 232..<280]
    let levels = LevelTrack(levels: (0..<330).map { step in sounds.contains { $0.contains(step) } ? 200 : 60 })
    let heard = [0.9, 1.12, 2.26, 2.7].map { HeardWord("word", end: Time(seconds: $0)) }
    let steps = levels.placing(heard).map {
      Int(($0.span.lowerBound.seconds * 100).rounded())..<Int(($0.span.upperBound.seconds * 100).rounded())
    }
    #expect(steps == sounds)
    // The closure before a stop is no pause.
    let stop = LevelTrack(levels: (0..<200).map { (20..<70).contains($0) || (78..<120).contains($0) ? 200 : 60 })
    let words = stop.placing([HeardWord("the", end: Time(seconds: 0.4)), HeardWord("secret", end: Time(seconds: 1.2))])
    #expect(words[1].span.lowerBound == words[0].span.upperBound)
    #expect(
      levels.livelyPart != nil && LevelTrack(levels: (0..<2500).map { 180 + UInt8($0 * 7 % 9) }).livelyPart == nil)
  }

  @Test func onlyFillersBetweenPausesAreCutAndPhrasesAreFoundAsOne() {
    let text = Transcript(spoken("So _ um, _ we uh, left um drei. _ Uh, _ we left"), areWords: true)
    #expect(text.fillers.map { text.lines[$0].name } == ["um,", "uh,", "Uh,"])
    #expect(text.fillerCuts.map(\.name) == ["um,", "Uh,"])
    #expect(
      text.fillerCuts.allSatisfy { cut in text.lines.filter { $0.span.overlaps(cut.span) }.map(\.name) == [cut.name] })
    #expect(text.finds(of: "WE left").map(\.name) == ["we left"] && text.finds(of: "left").count == 2)
  }

  @Test(arguments: 0..<20) func captionsFitAndHoldEveryKeptWordAndNoOther(seed: Int) {
    var random = SeededGenerator(seed: seed)
    let endings = ["", "", "", "", ",", ".", " _ _ _"]
    let words = spoken(
      (0..<80).map {
        "w\($0)" + String(repeating: "x", count: .random(in: 0...9, using: &random)) + endings.randomElement(
          using: &random)!
      }
      .joined(separator: " "))
    func some() -> [Range<Time>] {
      (0..<3).map { _ in Double.random(in: 0..<30, using: &random) }.map {
        seconds($0..<$0 + .random(in: 0.1..<6, using: &random))
      }
    }
    let (kept, silenced) = (some() + some(), Array(some().prefix(1)))
    let style = CaptionStyle(aspect: seed.isMultiple(of: 2) ? 16.0 / 9 : 9.0 / 16)
    let captions = style.captions(of: words, kept: kept, silenced: silenced)
    let audible = kept.merged.flatMap { silenced.gaps(in: $0) }
    let shown = captions.flatMap { $0.name.split(whereSeparator: \.isWhitespace).map(String.init) }
    #expect(shown == words.filter { $0.isSaid(in: audible) }.map(\.name))
    for caption in captions {
      let lines = caption.name.split(separator: "\n")
      #expect(lines.count <= 2 && lines.allSatisfy { $0.count <= (seed.isMultiple(of: 2) ? 42 : 20) })
      #expect(audible.gaps(in: caption.span).isEmpty)
    }
  }

  @Test func aDownloadGoesOnWhereItBrokeOffAndADamagedOneIsThrownAway() throws {
    let source = FilePath(try Clip.plain.path())
    let (server, folder) = (try WebServer(file: source.text), try ScratchFolder())
    let (address, hash) = (FilePath(server.address + "/model"), try source.sha256(cancellation: Cancellation()))
    #expect(try run(["sha256sum", source.text]).output.hasPrefix(hash))
    let part = FilePath(folder.file("part"))
    let stop = Cancellation()
    #expect(throws: Failure.cancelled) {
      try part.download(from: address, sha256: hash, cancellation: stop) { _ in stop.cancel() }
    }
    var reports: [Int] = []
    let fetched = try #require(part.fileSize)
    server.mood = .flaky
    try part.download(from: address, sha256: hash, cancellation: Cancellation()) { reports.append($0) }
    #expect(fetched > 0 && reports[0] > fetched && part.fileSize == source.fileSize)
    let wrong = FilePath(try folder.write([1, 2, 3], to: "wrong"))
    #expect(throws: Failure(address, "the download is damaged, or is not the expected file; it has been thrown away")) {
      try wrong.download(from: address, sha256: hash, cancellation: Cancellation()) { _ in }
    }
    #expect(!wrong.exists)
  }
}
