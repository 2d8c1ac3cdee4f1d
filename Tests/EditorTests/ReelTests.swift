import EditModel
import GestureModel
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Editor

extension Script {
  var crossfades: [Double] { clip.joins.map { ($0.length.seconds * 30).rounded() / 30 } }
  var gains: [Double] { clip.effects.spans.compactMap(\.kind.gain) }
  var grips: [Point] { editor.trim.effectLayout?.crossfadeGrips.filter { $0.edge == .end }.map(\.centre) ?? [] }

  func rect(ofMusic part: MusicLane.Part) throws -> Rect {
    try #require(editor.trim.effectLayout?.musicLane).rect(of: part)
  }

  /// Music lasts 12 s, and that named `bad…` fails.
  mutating func openMusic() {
    guard let request = clip.musicToOpen else { return }
    let duration = Time(seconds: 12)
    var waveform = Waveform(duration: duration)
    while waveform.end < duration { waveform.append(peak: Float(1 + waveform.peaks.count / 50 % 4) / 4) }
    let outline = MusicOutline(duration: duration, loop: .zero..<duration, loudness: -14, waveform: waveform)
    let isBad = request.path.text.contains("bad")
    let opened = OpenedMusic(path: request.path, outline: outline)
    send(
      .trim(.sound(.musicOpened(request, isBad ? .failure(Failure(request.path, "has no sound")) : .success(opened)))))
  }

  mutating func addMusic(_ name: String = "song.mp3") {
    send(.dropped([FilePath(name)]))
    openMusic()
  }
}

@Suite struct CrossfadeGripTests {
  @Test func aGripDragsACrossfadeOutBetweenTwoFilesAsOneStep() throws {
    var script = Script.joining("a.mp4", "b.mp4")
    let before = script.clip.edit
    let grip = try #require(script.grips.first)
    script.press(grip.x, grip.y)
    for frame in [610, 700, 645] { script.move(script.x(ofFrame: frame), grip.y) }
    #expect(script.tip == "Crossfade 1.5 s" && (600..<645).contains(script.timeline.frame))
    script.release(script.x(ofFrame: 645), grip.y)
    #expect(script.crossfades == [1.5] && script.clip.composition.length == Time(seconds: 38.5))
    #expect(script.clip.joins[0].outgoing == seconds(18.5..<20) && script.clip.joins[0].incoming == seconds(20..<21.5))
    #expect(script.trimScene.panel?.length.hasSuffix("38.5 s in all") == true)
    script.key("z", with: .control)
    #expect(script.clip.edit == before)
    // To the other side too; Esc backs out, and Delete removes.
    script.press(grip.x, grip.y)
    script.move(script.x(ofFrame: 540), grip.y)
    #expect(script.crossfades == [2])
    script.key(.escape)
    #expect(script.clip.edit == before && script.clip.selectedEffect == nil)
    script.click(Rect(centre: grip, width: 2, height: 2))
    #expect(script.crossfades == [1])
    script.click(Rect(centre: script.grips[0], width: 2, height: 2))
    script.key(.delete)
    #expect(script.crossfades == [0] && script.clip.composition.length == Time(seconds: 40))
  }

  @Test func aReplayOfPartOfARangeGetsNoCrossfadeInsideThatRange() {
    var script = Script()
    let index = script.timeline.index
    let (whole, replay) = (index.selection(of: 0..<300), index.selection(of: 90..<180))
    script.send(.commanded(.setRanges([KeptRange(whole), KeptRange(replay, crossfade: Time(seconds: 1))])))
    #expect(script.crossfades == [0, 0, 1] && script.clip.composition.length == Time(seconds: 12))
    script.send(.commanded(.effect(.setCrossfade(Time(seconds: 2), at: 2))))
    script.send(.commanded(.renameRow(0, to: "First")))
    #expect(script.crossfades == [0, 0, 2] && script.clip.composition.length == Time(seconds: 11))
    script.send(.commanded(.removeRow(3)))
    #expect(script.crossfades == [0, 0] && script.clip.composition.length == Time(seconds: 10))
  }

  @Test func theDragStopsAtTheLongestThatFitsInPlayingOrder() throws {
    var script = Script()
    #expect(script.grips.isEmpty && script.editor.trim.layout.musicLane == .zero)
    script.keep(400..<460, 30..<300, 500..<590)
    #expect(script.grips.map(\.x) == [30, 500].map { script.x(ofFrame: $0).rounded() })
    let grip = script.grips[0]
    script.press(grip.x, grip.y)
    script.move(script.x(ofFrame: 290), grip.y)
    #expect(script.tip == "Crossfade 2.0 s: the longest that fits")
    script.release(script.x(ofFrame: 290), grip.y)
    #expect(script.crossfades == [2, 0] && script.clip.joins[0].outgoing == script.clip.joins[0].point.outgoing.span)
    let selection = script.timeline.selection
    script.key("f", with: .alt)
    #expect(script.crossfades == [1, 1] && script.timeline.selection == selection)
    script.send(.commanded(.moveRow(0, to: 2)))
    #expect(script.crossfades == [1, 1])
    script.openMenu(onFrame: 100)
    try script.choose("Music, levels")
    try script.choose("Off")
    #expect(script.crossfades == [0, 0])
  }
}

@Suite struct LevelTests {
  @Test func aGainIsABarWhoseLevelIsDraggedOrStepped() throws {
    var script = Script()
    script.keep(150..<300)
    script.key(.up, .up, with: .shift)
    #expect(script.clip.effects.spans == [SpanEffect(.gain(6), during: seconds(5..<10))])
    let bar = try #require(script.bars.first)
    script.drag(from: (bar.midX, bar.midY), to: (bar.midX + 3, bar.midY + 45))
    #expect(script.clip.effects.spans == [SpanEffect(.gain(-3), during: seconds(5..<10))])
    script.drag(from: (bar.midX, bar.midY), to: (bar.midX + bar.width, bar.midY + 8))
    #expect(script.clip.effects.spans == [SpanEffect(.gain(-3), during: seconds(10..<15))])
    script.key(.down, .down, .down, with: .shift)
    #expect(script.gains == [-12])
    var waveform = Waveform(duration: Time(seconds: 20))
    while waveform.end < Time(seconds: 20) { waveform.append(peak: 1) }
    let view = script.timeline.viewport
    let levels = WaveformShape(of: script.clip).levels(of: waveform, in: view, pitch: view.width / 4)
    #expect(levels.map { ($0 * 100).rounded() } == [100, 100, 50, 100])
    script.key("z", with: .control)
    #expect(script.gains == [-3])
    script.key(.delete)
    #expect(script.gains.isEmpty && script.frames == [150..<300])
  }

  @Test func eveningOutWaitsForTheLevelsAndIsOneStepThatOutlastsTrimming() {
    var script = Script.joining("a.mp4", "b.mp4")
    let levels = [-12.0, -28].map { SourceLevel(loudness: $0, spread: 20) }
    let answer = EditorEvent.trim(.sound(.measured(script.clip.edit.paths, .success(levels))))
    script.send(.commanded(.sound(.evenOut)))
    #expect(script.clip.isMeasuring && script.editor.likelyExport == nil)
    script.key(.escape)
    script.send(answer)
    #expect(script.gains.isEmpty)
    script.key("f", with: .alt)
    script.send(.commanded(.sound(.evenOut)))
    script.send(answer)
    #expect(script.gains == [-8, 8] && script.editor.likelyExport != nil)
    script.send(.commanded(.seek(.frame(100))))
    script.key("i")
    script.send(.commanded(.sound(.evenOut)))
    script.send(answer)
    #expect(script.gains == [-8, 8])
    script.key("z", "z", with: .control)
    #expect(script.gains.isEmpty && script.crossfades == [1])
  }

  @Test func theSoundOfTheFileAtThePlayheadMovesAndComesBack() throws {
    var script = Script.joining("a.mp4", "b.mp4")
    var delays: [Time] { script.clip.edit.sources.map(\.audioDelay) }
    script.send(.commanded(.seek(.frame(700))))
    script.hold(".", with: .control, repeats: 3)
    #expect(delays == [.zero, Time(seconds: 0.08)] && script.tip == "Sound 80 ms later")
    let tag = try #require(script.editor.trim.effectLayout?.delayTags.first).rect
    script.drag(from: (tag.midX, tag.midY), to: (tag.midX - 60, tag.midY))
    #expect(delays == [.zero, Time(seconds: -0.12)])
    #expect(script.clip.joinedComposition.effects.audioDelays == [SourceID(1): Time(seconds: -0.12)])
    script.click(tag.spanning(tag.maxX - 10, tag.maxX))
    #expect(delays == [.zero, .zero] && script.editor.trim.effectLayout?.delayTags.isEmpty == true)
    script.key("z", "z", "z", with: .control)
    #expect(script.clip.edit.isBlank)
  }

  @Test func aLongPressOnABoxRewindsAndLeavesTheBox() throws {
    var script = Script {
      $0.typed.effects = [EffectSketch(.hide(PixelRect("600x400+300+300")!), during: SpanSketch())]
    }
    script.send(.commanded(.seek(.frame(300))))
    script.key(" ")
    let (before, box) = (script.clip.edit, try #require(script.covers.first))
    script.press(box.midX, box.midY)
    script.move(box.midX + 5, box.midY)
    script.wait(0.5)
    #expect(script.editor.trim.pointer.gestures.rewind != nil)
    script.move(box.midX + 200, box.midY)
    script.release(box.midX + 200, box.midY)
    #expect(script.clip.edit == before && script.timeline.frame < 300 && script.isPlaying)
    script.drag(from: (box.midX, box.midY), to: (box.midX + 200, box.midY))
    #expect(script.covers.first?.x == box.x + 200)
  }
}

@Suite struct MusicLaneTests {
  @Test func longMusicSaysHowFarItHasOpened() throws {
    var script = Script()
    script.send(.dropped([FilePath("long.mp3")]))
    #expect(script.clip.awaitedSound == "opening long.mp3…")
    script.send(.trim(.sound(.openingMusic(try #require(script.clip.musicToOpen), share: 0.25))))
    #expect(script.clip.awaitedSound == "opening long.mp3 25%")
    script.send(.dropped([FilePath("other.mp3")]))
    #expect(script.clip.awaitedSound == "opening other.mp3…")
  }

  @Test func musicIsSlidSetAndRemovedWhilePlayingGoesOn() throws {
    var script = Script()
    script.addMusic()
    #expect(script.stored[FilePath("a.mp4")]?.music == Music(FilePath("song.mp3")) && script.fileNames == ["a.mp4"])
    script.key(" ")
    script.wait(0.5)
    let run = try #require(script.editor.trim.player.transport.run).number
    let (lane, slider) = (try script.rect(ofMusic: .waveform), try script.rect(ofMusic: .level))
    script.drag(from: (script.x(ofFrame: 300), lane.midY), to: (script.x(ofFrame: 150), lane.midY))
    script.drag(from: (slider.midX, slider.midY), to: (slider.maxX + 50, slider.midY))
    let wanted = Music(FilePath("song.mp3"), start: Time(seconds: 5), level: 12)
    let playing = try #require(script.editor.trim.player.transport.run)
    #expect(script.clip.edit.music == wanted && playing.number == run)
    #expect(playing.path.composition.effects.music == wanted)
    script.drag(from: (lane.x + 5, lane.midY), to: (lane.maxX, lane.midY))
    #expect(script.clip.edit.music?.start == .zero)
    script.click(try script.rect(ofMusic: .remove))
    #expect(script.clip.edit.music == nil && script.editor.trim.layout.musicLane == .zero)
    script.key("z", "z", with: .control)
    #expect(script.clip.edit.music == wanted)
  }

  @Test func aBadFileLeavesTheEditAsItWas() {
    var script = Script()
    script.addMusic()
    script.addMusic("bad.mp3")
    script.wait(0.3)
    #expect(script.notice == "That file cannot be the music" && script.clip.openedMusic != nil)
    #expect(script.clip.edit.music == Music(FilePath("song.mp3")))
    var typed = Script { $0.typed.music = FilePath("bad.mp3") }
    typed.openMusic()
    #expect(typed.clip.edit.isBlank && typed.clip.musicToOpen == nil)
  }

  @Test func missingMusicIsNamedAndKeepsItsPlaceForTheFileThatIsPointedTo() throws {
    var script = Script(files: [])
    var effects = EditEffects()
    effects.music = Music(FilePath("bad/song.mp3"), start: Time(seconds: 3), level: -6)
    script.store(effects, for: "a.mp4")
    script.send(.commanded(.open([FilePath("a.mp4")])))
    script.openMusic()
    let words = script.trimScene.panel?.widgets.compactMap { if case .label(let own) = $0 { own } else { nil } }
    #expect(words?.contains { $0.paragraph.text.hasPrefix("song.mp3 is missing") } == true)
    script.click(try script.rect(ofMusic: .name))
    #expect(script.editor.sheet == .browser)
    script.addMusic("moved/song.mp3")
    #expect(script.clip.edit.music == Music(FilePath("moved/song.mp3"), start: Time(seconds: 3), level: -6))
  }

  @Test func musicComesWithItsVideosAndOutlastsPartingAndJoining() {
    var script = Script.joining("a.mp4", "song.mp3", "b.mp4")
    script.openMusic()
    #expect(script.fileNames == ["a.mp4", "b.mp4"] && script.clip.edit.music != nil)
    for count in [1, 2] {
      script.key("j", with: .control)
      #expect(script.fileNames.count == count && script.clip.edit.music?.path == FilePath("song.mp3"))
    }
  }
}
