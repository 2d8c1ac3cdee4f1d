import EditModel
import FindModel
import Finding
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

@Suite struct SilenceTests {
  enum Audio {
    /// In dB. Syllables dip 20 dB below it.
    case speech(Double)
    case steady(Double)
    case nothing
  }

  func levels(_ parts: [(seconds: Double, audio: Audio)]) -> Levels {
    var random = SeededGenerator(seed: 1)
    let steps = parts.flatMap { seconds, audio in
      (0..<Int((seconds * 100).rounded())).map { step -> UInt8 in
        let decibels: Double =
          switch audio {
          case .speech(let level): step % 25 < 13 || step + 13 > Int(seconds * 100) ? level : level - 20
          case .steady(let level): level + .random(in: -2...2, using: &random)
          case .nothing: -120
          }
        return UInt8((decibels + 120) * 2)
      }
    }
    return Levels([(LevelTrack(levels: steps), span(0, Double(steps.count) / 100))])
  }

  func silences(_ levels: Levels, _ rule: SilenceRule = SilenceRule()) -> [[Double]] {
    levels.silences(rule).map { [$0.lowerBound, $0.upperBound].map { ($0.seconds * 100).rounded() / 100 } }
  }

  @Test(arguments: [(-12.0, -32.0), (-20, -70), (-45, -68)])
  func measuresAgainstTheRecordingsOwnFloor(voice: Double, floor: Double) {
    let talk = levels([(3, .speech(voice)), (2, .steady(floor)), (3, .speech(voice)), (1, .steady(floor))])
    #expect(silences(talk) == [[3.15, 4.85], [8.15, 9]])
  }

  @Test func paddingDoesNotHideTheFloor() {
    let talk = levels([(5, .nothing), (3, .speech(-15)), (1, .steady(-45)), (3, .speech(-15))])
    #expect(silences(talk) == [[0, 4.85], [8.15, 8.85]])
  }

  @Test func aSoftSpeakerIsNoSilence() {
    #expect(silences(levels([(5, .speech(-12)), (1, .nothing), (5, .speech(-36))])) == [[5.15, 5.85]])
    #expect(silences(levels([(10, .steady(-30))])).isEmpty)
  }

  @Test func whatAGateLetsThroughIsKept() {
    for soft in [Audio.steady(-24), .speech(-45)] {
      let call = levels([(3, .speech(-12)), (1, .nothing), (4, soft), (1, .nothing), (3, .speech(-12))])
      #expect(silences(call) == [[3.15, 3.85], [8.15, 8.85]])
    }
  }

  @Test func aDropoutDoesNotHideTheFloor() {
    let talk = Array(repeating: [(2.0, Audio.speech(-15)), (2, .steady(-45))], count: 10).flatMap { $0 }
    #expect(levels(talk + [(2, .speech(-15)), (0.7, .nothing)] + talk).silences(SilenceRule()).count == 21)
  }

  @Test func aClickDoesNotEndAPauseAndABreathIsNone() {
    let quiet = Audio.steady(-60)
    let talk = levels([
      (2, .speech(-15)), (0.4, quiet), (2, .speech(-15)), (1, quiet), (0.02, .steady(-20)), (0.98, quiet),
      (2, .speech(-15)),
    ])
    #expect(silences(talk) == [[4.55, 6.25]])
    var rule = SilenceRule()
    rule.leastLength = Time(seconds: 0.35)
    #expect(silences(talk, rule).count == 2)
    rule.thresholdShift = -20
    #expect(silences(talk, rule).isEmpty)
  }

  @Test func anHourHasAllItsPauses() {
    let talk = levels(Array(repeating: [(6, .speech(-18)), (1.2, .steady(-55))], count: 500).flatMap { $0 })
    #expect(talk.silences(SilenceRule()).count == 500)
  }

  @Test func edgesMoveToQuietAndStayInIt() {
    let talk = levels([(2, .steady(-15)), (1, .steady(-60)), (2, .steady(-15)), (1, .steady(-60))])
    #expect(talk.withQuietEdges(span(3.2, 4.8)) == span(2.96, 5.04))
    #expect(talk.withQuietEdges(span(2.5, 5.5)) == span(2.5, 5.5))
  }

  /// Each line has its only quiet moment well inside it.
  @Test(arguments: [[0], [1], [2], [0, 1, 2]]) func linesThatAreCutOutLeaveNoSubtitle(numbers: [Int]) throws {
    let lines = [span(1, 1.6), span(2.6, 5), span(6, 6.8)]
    let pauses = [(1.3, 0.12), (1.48, 0.12), (1.56, 0.12), (1.6, 0.12)]
    let talk = levels(pauses.flatMap { [($0, .steady(-15)), ($1, .nothing)] } + [(2, .steady(-15))])
    let transcript = Transcript(lines.map { Find($0, name: "words") })
    let index = try #require(FrameIndex(frameCount: 200, framesPerSecond: 25))
    let cuts = transcript.spans(ofLines: numbers).map { talk.withQuietEdges($0, of: transcript) }
    let filter = SubtitleFilter(Composition(keeping: [KeptRange(index.everything)].removing(cuts, in: index)))
    #expect(lines.indices.filter { !filter.keeps(lines[$0], of: .first) } == numbers)
  }

  @Test func readsPausesFromJoinedFiles() throws {
    let (files, join) = try open(Clips.talk.path(), Clips.shots.path(), Clips.talk.path())
    let found = silences(try readLevels(of: files, join: join, cancellation: Cancellation()))
    let later = join.parts[2].start.seconds
    #expect(found.count == 2)
    #expect(zip(found.joined(), [1.15, 2.35, later + 1.15, later + 2.35]).allSatisfy { abs($0 - $1) < 0.06 })
  }

  @Test func aTrackThatCannotBeDecodedIsPassedOverUnlessItIsAlone() throws {
    let folder = try ScratchFolder()
    func read(_ tracks: String) throws -> Levels {
      let clip = Clip("two.mov", "-i \(try Clips.talk.path()) -map 0:v -c:v copy " + tracks)
      let bytes = try Data(contentsOf: URL(filePath: clip.path())).replacing("alac".utf8, with: "apac".utf8)
      let (files, join) = try open(folder.write(bytes, to: "spatial.mov"))
      return try readLevels(of: files, join: join, cancellation: Cancellation())
    }
    let found = try silences(read("-map 0:a -map 0:a -c:a:0 copy -c:a:1 alac"))
    #expect(try found.count == 1 && found == silences(read("-map 0:a -c:a copy")))
    #expect(throws: Failure.self) { try read("-map 0:a -c:a alac") }
  }
}
