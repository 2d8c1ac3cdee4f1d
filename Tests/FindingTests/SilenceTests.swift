import EditModel
import FindModel
import Finding
import Support
import TestSupport
import Testing
import TimelineModel

@Suite struct SilenceTests {
  enum Sound {
    /// In dB. Syllables dip 20 dB below it.
    case speech(Double)
    case steady(Double)
    case nothing
  }

  func levels(_ parts: [(seconds: Double, sound: Sound)]) -> Levels {
    var random = SeededGenerator(seed: 1)
    let steps = parts.flatMap { seconds, sound in
      (0..<Int((seconds * 100).rounded())).map { step -> UInt8 in
        let decibels: Double =
          switch sound {
          case .speech(let level): step % 25 < 13 || step + 13 > Int(seconds * 100) ? level : level - 20
          case .steady(let level): level + .random(in: -2...2, using: &random)
          case .nothing: -120
          }
        return UInt8((decibels + 120) * 2)
      }
    }
    return Levels([Levels.Part(LevelTrack(levels: steps), during: span(0, Double(steps.count) / 100))])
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

  @Test func aClickDoesNotEndAPauseAndABreathIsNone() {
    let quiet = Sound.steady(-60)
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

  @Test func readsPausesFromJoinedFiles() throws {
    let (files, join) = try open(Clips.talk.path(), Clips.shots.path(), Clips.talk.path())
    let found = silences(try readLevels(of: files, join: join, cancellation: Cancellation()))
    let later = join.parts[2].start.seconds
    #expect(found.count == 2)
    #expect(zip(found.joined(), [1.15, 2.35, later + 1.15, later + 2.35]).allSatisfy { abs($0 - $1) < 0.06 })
  }
}
