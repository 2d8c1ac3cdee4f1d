import EditModel
import Foundation
import Playback
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Application
@testable import Editor

/// The window's searches and subtitles, with real workers.
@Suite struct FindingInTheWindowTests {
  /// Two shots of a second each, in which the sound pauses from 0.5 to 1.5.
  static let talk = TestSupport.Clip(
    "talk.mp4",
    "-f lavfi -i color=navy:s=160x90:r=10:d=1[a];smptebars=s=160x90:r=10:d=1[b];[a][b]concat -f lavfi -i "
      + "anoisesrc=d=2:r=16000:seed=1,asetnsamples=160,volume='if(between(t,0.5,1.5),0.01,1)':eval=frame "
      + TestSupport.Clip.h264)
  let folder: ScratchFolder

  init() throws { folder = try ScratchFolder() }

  func copy(as name: String, saying words: String? = nil) throws -> String {
    try FileManager.default.copyItem(atPath: Self.talk.path(), toPath: folder.file(name + ".mp4"))
    if let words { _ = try folder.write("00:00:00,000 --> 00:00:00,400\n\(words)\n".utf8, to: name + ".srt") }
    return folder.file(name + ".mp4")
  }

  @Test func showsSubtitlesUntilTheyEndOrAreTurnedOff() throws {
    let rig = try Rig(copy(as: "a", saying: "Hello"))
    var isShown: Bool { rig.application.session.frame.pictures.subtitles != nil }
    try rig.run(until: "the subtitles show") { isShown }
    rig.send(.seek(.frame(5)))
    try rig.run(until: "they end") { !isShown }
    rig.send(.seek(.frame(2)))
    try rig.run(until: "they are back") { isShown }
    rig.key("t")
    try rig.run(until: "they are off") { !isShown }
  }

  @Test func dropsTheSilencesOfAJoinAndCutsItsSubtitles() throws {
    let rig = try Rig(copy(as: "a", saying: "One"), copy(as: "b", saying: "Two")) {
      $0.editor.joins = true
      $0.editor.silencesToDrop = .init()
    }
    try rig.run(until: "the silences are out") { rig.editor.trim.clip?.timeline.ranges.count == 3 }
    rig.key("/")
    try rig.run(until: "the transcript is there") { rig.editor.trim.findings.transcript.value != nil }
    #expect(rig.editor.trim.findings.transcript.value?.lines.map(\.span.lowerBound.seconds) == [0, 2])
    rig.send(.export(to: FilePath(folder.file("out.mp4"))))
    try rig.run(until: "the subtitles are written") { folder.names.contains("out.srt") }
    let second = try #require(rig.editor.trim.clip?.composition.stretches.first { $0.source == SourceID(1) }?.start)
    let written = try String(contentsOfFile: folder.file("out.srt"), encoding: .utf8)
    #expect(second.seconds < 1.5 && written.contains("\n2\n00:\(second.clockText.replacing(".", with: ",")) -->"))
  }

  @Test func silencesMoveWithTheSound() throws {
    let rig = try Rig(copy(as: "a"))
    var end: Double? { rig.editor.trim.findings.silences.last?.upperBound.seconds }
    try rig.runUntilFirstFrame()
    rig.key("u")
    try rig.run(until: "the pause is found") { end != nil }
    let before = try #require(end)
    rig.send(.sound(.changeDelay(steps: 10)))
    try rig.run(until: "it is found again") { end != nil && end != before }
    #expect(abs(try #require(end) - before - 0.2) < 0.02)
  }

  @Test func findsScenesWithoutACache() throws {
    let rig = try Rig(copy(as: "a"), copy(as: "b")) { $0.editor.joins = true }
    try rig.run(until: "the join is open") { rig.editor.trim.clip?.files.count == 2 }
    rig.key("y")
    try rig.run(until: "the scenes are found") { rig.editor.trim.findings.scenes.value != nil }
    #expect(rig.editor.trim.findings.scenes.value == [10, 20, 30])
  }

  @Test func findsScenesOnTheSmallCopiesAlone() throws {
    let path = try copy(as: "a")
    let rig = try Rig(path) { [folder] in $0.cacheFolder = FilePath(folder.file("cache")) }
    try rig.run(until: "all is prepared") {
      rig.application.session.frame.pictures.prepared == [.zero..<Time(seconds: 2)] && rig.application.session.isSettled
    }
    try Data().write(to: URL(filePath: path))
    rig.key("y")
    try rig.run(until: "the search ends") {
      rig.editor.trim.findings.showsScenes && rig.editor.trim.findings.scenes.progress == nil
    }
    #expect(rig.editor.trim.findings.scenes.value == [10])
  }
}
