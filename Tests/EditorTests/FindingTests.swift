import EditModel
import FindModel
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

private func span(_ start: Double, _ end: Double) -> Range<Time> { Time(seconds: start)..<Time(seconds: end) }

extension Script {
  /// Lines of two seconds, with pauses of one between them. Each subtitle is 0.2 s shorter than its words at both ends.
  static let lines = ["Hello there.", "Um, a zebra.", "Never mind.", "It went to the café.", "The Zebra left.", "Bye."]
    .enumerated().map { Find(span(Double($0) * 3 + 1.2, Double($0) * 3 + 2.8), name: $1) }
  static let levels = Levels([
    (LevelTrack(levels: (0..<2000).map { $0 % 300 < 100 ? 120 : 200 }), span(0, 20))
  ])

  var findDemand: FindDemand { editor.trim.findDemand }

  mutating func report(_ event: FindEvent) { send(.trim(.found(event))) }

  /// Answers what is being asked of the workers.
  mutating func finishSearches() {
    if editor.trim.findings.subtitleNames == nil { report(.subtitles(names: ["a.srt"], usual: 0, notices: [])) }
    if findDemand.wantsTranscript { report(.transcript(.found(Transcript(Self.lines)))) }
    if findDemand.wantsLevels { report(.levels(.found(Self.levels))) }
    if findDemand.wantsScenes { report(.scenes(.found([100, 330]))) }
  }

  fileprivate mutating func click(line: Int, holding held: Modifiers = []) {
    let point = editor.sheetLayout!.parts[.item(line)]!.centre
    send(.pointer(.pressed(.left, at: point), held: held))
    send(.pointer(.released(.left, at: point), held: held))
  }
}

@Suite struct FindingTests {
  func withTranscript() -> Script {
    var script = Script()
    script.key("/")
    script.finishSearches()
    return script
  }

  @Test func thePlainWindowSearchesAndShowsNothing() {
    var script = Script()
    let before = script.editor.scene
    script.report(.subtitles(names: [], usual: nil, notices: []))
    let demand = script.findDemand
    #expect(!demand.wantsTranscript && !demand.wantsLevels && !demand.wantsScenes)
    #expect(script.editor.scene == before)
  }

  @Test func stepsThroughSubtitlesAndNone() {
    var script = Script()
    script.report(.subtitles(names: ["a.srt", "track 1 (fra)"], usual: 0, notices: []))
    var seen: [SubtitleChoice] = []
    for _ in 0..<3 {
      script.key("t")
      seen.append(script.findDemand.subtitles)
    }
    #expect(seen == [.number(1), .off, .number(0)])
    #expect(script.tip == "Subtitles: a.srt")
  }

  @Test func aDroppedFileStaysWithItsVideo() {
    var script = Script(files: ["a.mp4", "b.mp4"])
    script.send(.dropped([FilePath("words.SRT")]))
    #expect(
      script.findDemand.subtitleFiles.first??.path == FilePath("words.SRT")
        && script.editor.trim.queue.entries.count == 2)
    script.key(">")
    #expect(script.findDemand.subtitleFiles.first??.path == nil)
    script.key("<")
    #expect(script.findDemand.subtitleFiles.first??.path == FilePath("words.SRT"))
    script.send(.dropped([FilePath("c.vtt"), FilePath("c.mp4")]))
    #expect(script.findDemand.subtitleFiles.first??.path == FilePath("c.vtt"))
  }

  @Test func searchesAndStepsThroughFinds() {
    var script = withTranscript()
    let unmarked = script.trimScene.panel?.widgets
    script.type("ZEBRA")
    #expect(script.editor.trim.findings.matches == [1, 4] && script.trimScene.panel?.widgets != unmarked)
    let frames = (0..<3).map { _ in
      script.key(.enter)
      return script.timeline.frame
    }
    #expect(frames == [126, 396, 126])
    script.key(.escape)
    #expect(script.trimScene.panel?.widgets == unmarked)
  }

  @Test func cutsLinesOutAtQuietMomentsAndPutsThemBack() {
    var script = withTranscript()
    script.click(line: 1)
    script.click(line: 2, holding: .shift)
    script.key(.delete)
    #expect(script.frames == [0..<119, 271..<600])
    script.click(line: 2)
    script.click(inSheet: .secondary)
    #expect(script.frames == [0..<119, 209..<600])
    script.key("z", "z", with: .control)
    #expect(script.frames == [0..<600])
  }

  @Test func keepsOnlyTheFinds() {
    var script = withTranscript()
    script.type("zebra")
    script.key(.tab)
    script.key("a", "k", with: .control)
    #expect(script.frames == [119..<181, 389..<451])
  }

  @Test func previewsSilencesAndCutsThemAsOneStep() {
    var script = Script()
    script.key("u")
    script.finishSearches()
    #expect(script.summary == ["7 silences · 5.1 s in all"] && script.frames == [0..<600])
    script.key(.down, .right, .right, .right, .right)
    #expect(script.summary == ["No silences"])
    script.key(.left, .enter)
    #expect(script.frames.count == 7 && script.editor.sheet == nil)
    script.key("z", with: .control)
    #expect(script.frames == [0..<600])
  }

  @Test func anExportWaitsForTheSilencesOfTheCommandLine() {
    var script = Script { $0.silencesToDrop = SilenceRule() }
    script.key("e", with: .control)
    #expect(script.orders.isEmpty)
    script.finishSearches()
    #expect(script.frames.count == 7)
  }

  @Test func aTypedCrossfadeIsForTheJoinsThatDroppingSilencesLeaves() {
    var script = Script {
      $0.silencesToDrop = SilenceRule()
      $0.typed.crossfade = Time(seconds: 0.2)
    }
    script.finishSearches()
    #expect(script.crossfades == Array(repeating: 0.2, count: 6))
  }

  @Test func escapeCancelsAnEditThatWaits() {
    var script = Script()
    script.key("x", with: .alt)
    script.key(.escape)
    script.finishSearches()
    #expect(script.frames == [0..<600])
  }

  @Test func stepsSnapsAndSplitsAtScenes() throws {
    var script = Script()
    script.key(.right, with: .control)
    script.finishSearches()
    #expect(script.timeline.frame == 100)
    let handle = try #require(script.editor.trim.handleRect(.end))
    let offset = handle.midX - script.x(ofFrame: 600)
    script.drag(from: (handle.midX, handle.midY), to: (script.x(ofFrame: 333) + offset, handle.midY))
    #expect(script.frames == [0..<330])
    script.key("x", with: .alt)
    #expect(script.frames == [0..<100, 100..<330])
  }

  @Test func stepsThroughChaptersAndMakesRangesOfThem() {
    var script = Script()
    script.report(
      .chapters([Find(span(0, 10), name: "One"), Find(span(2, 4), name: "Inner"), Find(span(12, 20), name: "Two")]))
    script.key(.pageDown, .pageDown, with: .control)
    #expect(script.timeline.frame == 360 && script.tip == "Two")
    script.send(.commanded(.find(.makeChapterRanges)))
    #expect(script.frames == [0..<60, 60..<120, 120..<300, 360..<600])
    #expect(script.timeline.ranges.map(\.name) == ["One", "Inner", "One", "Two"])
  }
}
