import EditModel
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

extension Script {
  /// A fixed one, for the selection.
  mutating func drawBox() {
    send(.commanded(.effect(.arm(.fixedBox, nil))))
    drag(from: (200, 100), to: (400, 200))
  }

  var boxSpans: [Range<Time>] { clip.effects.spans.filter { $0.kind.box != nil }.map(\.span) }
  var crops: [String?] { clip.edit.sources.map(\.crop?.description) }

  mutating func crop(to text: String?) { send(.commanded(.effect(.setCrop(text.flatMap { PixelRect($0) })))) }
  mutating func open(_ names: String...) { send(.commanded(.open(names.map(FilePath.init)))) }
}

/// Neither a protection nor the user's work is lost on the way.
struct KeepingTests {
  private static let part = PixelRect(x: 8, y: 8, size: PixelSize(width: 64, height: 64))

  @Test func iAndOTrimTheClipAndWithShiftMoveTheSelectedEffect() {
    var script = Script()
    script.drawBox()
    script.send(.commanded(.seek(.frame(90))))
    script.key("i")
    #expect(script.frames == [90..<600] && script.boxSpans == [seconds(0..<20)])
    script.send(.commanded(.seek(.frame(149))))
    script.key("o", with: .shift)
    #expect(script.frames == [90..<600] && script.boxSpans == [seconds(0..<5)])
    script.key(.escape)
    script.key("i", with: .shift)
    #expect(script.frames == [90..<600] && script.boxSpans == [seconds(0..<5)])
  }

  @Test func aBoxFollowsARangeThatScrollsUnderAMaximumLengthAndIsUndoneWithIt() {
    var script = Script { $0.maximumLength = Position("4") }
    script.drawBox()
    for _ in 0..<4 {
      script.send(.scrolled(Scroll(dx: 1, dy: 0, at: script.strip.centre, modifiers: [])))
    }
    #expect(script.timeline.selection.start > .zero && script.boxSpans == [script.timeline.selection.span])
    script.key("z", with: .control)
    #expect(script.frames == [0..<120] && script.boxSpans == [seconds(0..<4)])
  }

  @Test func aBoxOverTheWholeClipCoversARangeThatIsAddedAfterATrim() {
    var script = Script()
    script.drawBox()
    script.send(.commanded(.seek(.frame(29))))
    script.key("o")
    script.send(.commanded(.seek(.frame(300))))
    script.key("n")
    #expect(script.frames.count == 2 && script.boxSpans == [seconds(0..<20)])
  }

  @Test func theBoardFollowsAJoinAndTakesNoFileThatIsCutAway() {
    var script = Script.joining("a.mp4", "b.mp4")
    script.keep(630..<660)
    script.key("b", "b")
    script.drawBox()
    script.key("b")
    let cells = script.editor.board.board.cells.compactMap(\.self)
    #expect(cells.map(\.path.text) == ["b.mp4"] && cells.first?.edit?.effects.spans.map(\.span) == [seconds(1..<2)])
  }

  @Test func aFileOfWhichAJoinKeptNothingStaysOutOfTheReelOfItsParts() {
    var script = Script.joining("a.mp4", "b.mp4")
    script.drawBox()
    script.keep(630..<660)
    script.key("j", with: .control)
    script.send(.commanded(.exportQueue(isSeparate: false)))
    #expect(script.orders.last?.parts.map(\.origin) == [.video(FilePath("b.mp4"))])
  }

  @Test(arguments: ["reopen", "join", "cell"]) func aTypedBoxHoldsWhereverItsFileIsOpenedAgain(way: String) {
    var script = Script(files: []) { $0.typed.effects = [EffectSketch(.hide(Self.part), during: SpanSketch())] }
    let paths = ["a.mp4", "b.mp4"].map(FilePath.init)
    script.edits[.join(paths)] = Edit(sources: paths.map { Edit.Source($0, duration: Time(seconds: 20)) })
    script.open("a.mp4", "b.mp4")
    if way == "cell" {
      script.key("b")
      script.send(.commanded(.fillCells(from: 3, with: [paths[0]])))
      return #expect(script.editor.board.board.cells[3]?.edit?.effects.spans.count == 1)
    }
    if way == "join" { script.key("j", with: .control) } else { for name in ["c.mp4", "a.mp4"] { script.open(name) } }
    #expect(script.boxSpans == [seconds(0..<20)])
    script.send(.commanded(.effect(.remove(.span(script.clip.effects.spans[0].id)))))
    for name in ["c.mp4", "a.mp4"] { script.open(name) }
    #expect(script.boxSpans.isEmpty)
  }

  @Test func aTypedBoxThatDoesNotFitIsStillRefusedAfterTheBoard() {
    let outside = PixelRect(x: 1900, y: 0, size: Self.part.size)
    var script = Script { $0.typed.effects = [EffectSketch(.hide(outside), during: SpanSketch())] }
    for _ in 0..<2 {
      script.key("b")
      script.send(.commanded(.export(to: nil)))
    }
    script.send(.commanded(.exportQueue(isSeparate: false)))
    #expect(script.orders.isEmpty)
  }

  @Test(arguments: [false, true]) func aChangedFileThatIsTooShortForItsBoxOrItsRangeIsRefused(hasBox: Bool) {
    var edit = Edit(sources: [Edit.Source(FilePath("a.mp4"), duration: Time(seconds: 40), fingerprint: "other")])
    if hasBox { edit.effects.spans = [SpanEffect(.silence, during: seconds(30..<35))] }
    if !hasBox { edit.ranges = [Edit.NamedSpan(seconds(30..<35))] }
    var script = Script(files: [])
    script.edits[.savedEdit(FilePath("e.trimline"))] = edit
    script.open("e.trimline")
    script.send(.commanded(.export(to: nil)))
    #expect(script.orders.isEmpty)
    script.send(.commanded(.acceptChangedFile(.first)))
    script.send(.commanded(.export(to: nil)))
    #expect(script.orders.count == 1)
  }

  @Test func takingAJoinApartBringsBackNoAreaOfAnOlderCrop() {
    var script = Script()
    script.crop(to: "1920x1000+0+0")
    script.drop("b.mp4", onFrame: 500)
    script.crop(to: "960x1080+960+0")
    script.key("j", with: .control)
    #expect(script.crops == ["960x1000+960+0"])
  }

  @Test func makingOtherRangesLeavesABoxWhereItIs() {
    var script = Script()
    script.keep(0..<300)
    script.drawBox()
    script.key(.escape, "v")
    #expect(script.frames == [300..<600] && script.boxSpans == [seconds(0..<10)])
  }

  @Test(arguments: ["option", "key", "insert"]) func aFileBringsAllThatWasDoneToItIntoAJoin(way: String) {
    var alone = Script(files: ["b.mp4"])
    alone.keep(30..<60)
    alone.drawBox()
    alone.crop(to: "960x540+8+8")
    alone.send(.commanded(.find(.loadSubtitles(FilePath("b.srt")))))
    var script = Script(files: []) {
      $0.files = ["a.mp4", "b.mp4"].map(FilePath.init)
      $0.joins = way == "option"
    }
    script.stored = alone.stored
    script.open("a.mp4", "b.mp4")
    if way == "key" { script.key("j", with: .control) }
    if way == "insert" { script.drop("b.mp4", onFrame: 500) }
    #expect(script.playedFrames == [0..<600, 630..<660] && script.boxSpans == [seconds(21..<22)])
    #expect(script.crops == [nil, "960x540+8+8"])
    #expect(script.findDemand.subtitleFiles == [nil, Edit.SubtitleReference(FilePath("b.srt"))])
  }

  @Test func aJoinThatIsTakenApartAndGivenOtherFilesKeepsItsWork() {
    var script = Script.joining("a.mp4", "b.mp4", "c.mp4")
    script.keep(1230..<1260, 30..<60)
    script.send(.commanded(.effect(.silence(seconds(19..<21)))))
    script.key("j", with: .control)
    #expect(script.frames == [30..<60] && script.clip.effects.spans.map(\.span) == [seconds(19..<20)])
    script.send(.commanded(.enqueue([FilePath("d.mp4")], after: 0)))
    script.key("j", with: .control)
    // Nothing of b.mp4 was kept, and nothing is now.
    #expect(script.fileNames == ["a.mp4", "d.mp4", "b.mp4", "c.mp4"])
    #expect(script.playedFrames == [1830..<1860, 30..<60, 600..<1200])
    #expect(script.clip.effects.spans.map(\.span) == [seconds(19..<20), seconds(40..<41)])
    script.key("z", with: .control)
    #expect(script.fileNames == ["a.mp4", "b.mp4", "c.mp4"] && script.playedFrames == [1230..<1260, 30..<60])
  }

  @Test func aJoinThatLosesAFileStaysStoredAndOneEditedAloneBringsThatEdit() {
    var script = Script.joining("a.mp4", "b.mp4", "c.mp4")
    script.keep(30..<60, 1230..<1260)
    let whole = script.clip.edit
    script.key("j", with: .control)
    script.keep(90..<120)
    script.send(.commanded(.dequeue(2)))
    script.key("j", with: .control)
    #expect(script.playedFrames == [90..<120] && script.edits[.join(whole.paths)] == whole)
  }

  @Test func changesOfTheFilesAreUndoneAndRedoneAmongTheOthers() {
    var script = Script.joining("a.mp4", "b.mp4")
    var steps = [script.clip.edit]
    let commands: [Command] = [
      .cutOut(frames: 100..<200), .insertFiles([FilePath("c.mp4")], beforeSource: 1),
      .effect(.silence(seconds(25..<45))),
      .removeFile(.first), .effect(.setCrop(PixelRect("64x64"))), .find(.toggleBurning),
    ]
    for command in commands {
      script.send(.commanded(command))
      steps.append(script.clip.edit)
    }
    for (key, expected) in [("z" as Key, steps.dropLast().reversed()), ("y", Array(steps.dropFirst()))] {
      for step in expected {
        script.key(key, with: .control)
        #expect(script.clip.edit == step && script.fileNames == step.paths.map(\.text))
        #expect(script.timeline.rangesInPlayingOrder == step.keptRanges(in: script.timeline.index))
      }
    }
  }

  @Test func aCropInAJoinIsForTheFilesThatWereCroppedAlike() {
    var alone = Script(files: ["c.mp4"])
    alone.crop(to: "64x64+0+0")
    var script = Script(files: [])
    script.stored = alone.stored
    script.open("a.mp4", "tall.mp4", "c.mp4")
    script.key("j", with: .control)
    script.crop(to: "960x540+0+0")
    #expect(script.crops == ["960x540+0+0", "360x640+0+0", "64x64+0+0"])
    script.crop(to: nil)
    #expect(script.crops == [nil, nil, "64x64+0+0"])
  }

  @Test(arguments: [["bad.txt"], ["bad.txt", "bad.mp4"]]) func theEditStaysWhenAFileDoesNotOpen(names: [String]) {
    var script = Script.joining("a.mp4", "b.mp4")
    script.keep(90..<690)
    script.send(.commanded(.seek(.frame(222))))
    script.send(.commanded(.open(names.map(FilePath.init))))
    script.wait(0.3)
    #expect(script.editor.trim.playlist.status == .ready && script.notice == "That file cannot be opened")
    #expect(script.fileNames == ["a.mp4", "b.mp4"] && script.frames == [90..<690] && script.timeline.frame == 222)
    script.key("z", with: .control)
    #expect(script.frames == [0..<1200])
  }

  @Test func aBoxOnAFileThatHasChangedIsExportedOnlyOnceThatIsAccepted() throws {
    var script = Script(files: [])
    let saved = FilePath("e.trimline")
    var edit = Edit(sources: [Edit.Source(FilePath("a.mp4"), duration: Time(seconds: 20), fingerprint: "other")])
    edit.effects.silence(seconds(1..<2))
    script.edits[.savedEdit(saved)] = edit
    script.open("e.trimline")
    script.keep(0..<90)
    script.key("e", "c", with: .control)
    #expect(script.orders.isEmpty && script.tip?.hasPrefix("A.mp4 has changed") == true)
    #expect(!script.effects.contains { if case .copyFrame = $0 { true } else { false } })
    #expect(script.edits[.savedEdit(saved)]?.sources[0].fingerprint == "other")
    script.openMenu(onFrame: 50)
    try script.choose("Accept the changed file")
    script.key("e", with: .control)
    #expect(script.orders.map(\.edit.sources[0].fingerprint) == ["same"])
  }

  @Test(arguments: [("64x64+0+0", "2"), ("64x64+1900+0", "9")])
  func aTypedBoxThatHidesNothingStopsTheExportUntilTheUserHasEdited(area: String, end: String) {
    var script = Script {
      $0.typed.ranges = [SpanSketch(start: Position("4"))]
      $0.typed.effects = [EffectSketch(.hide(PixelRect(area)!), during: SpanSketch(end: Position(end)))]
    }
    script.key("e", with: .control)
    #expect(script.orders.isEmpty)
    script.drawBox()
    script.key("e", with: .control)
    #expect(script.orders.count == 1)
  }

  @Test func everyCellOfAFileGetsItsBox() {
    var script = Script(files: ["a.mp4", "a.mp4"]) { $0.board = .usual }
    script.key("2", .enter)
    script.keep(30..<60)
    script.drawBox()
    script.key("b")
    script.key("e", with: .control)
    #expect(script.orders[0].parts.map { $0.edit?.ranges.count } == [0, 1])
    #expect(script.orders[0].parts.map { $0.edit?.effects.spans.map(\.span) } == [[seconds(1..<2)], [seconds(1..<2)]])
  }

  @Test func theSheetShowsALocationWhichACropRemovesUnlessItIsKept() throws {
    var plain = Script()
    plain.key("e", with: [.control, .shift])
    plain.showMore()
    #expect(!plain.sheetLabels.contains { $0.paragraph.text == "Location" })
    var script = Script(files: ["phone.mp4"])
    func removesLocation() throws -> Bool {
      try #require(script.editor.sheetDemand.draft).options.removesLocation(of: script.clip.composition)
    }
    script.key("e", with: [.control, .shift])
    script.showMore()
    #expect(try !removesLocation())
    script.crop(to: "64x64")
    #expect(try removesLocation())
    script.key(.up, .left)
    #expect(try !removesLocation() && script.sheetLabels.contains { $0.paragraph.text == "Location" })
  }
}
