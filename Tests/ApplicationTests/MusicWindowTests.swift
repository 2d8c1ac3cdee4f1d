import EditModel
import Editor
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Application

@Suite(.serialized) struct MusicWindowTests {
  /// Only sound and a cover, under the name of a video.
  private static let song = TestSupport.Clip(
    "song.mp4",
    "-f lavfi -i sine=440:d=1.5 -f lavfi -i color=red:s=32x32:d=0.04 -map 0 -map 1 -c:v mjpeg -disposition:v attached_pic"
  )
  private static let soft = TestSupport.Clip(
    "soft.mp4", TestSupport.Clip.source(seconds: 1) + "-af volume=-15dB " + TestSupport.Clip.h264)

  @Test func aReelHasTheFirstMusicAndNamesTheFileWhoseOwnIsLeftOut() throws {
    let video = FilePath(try TestSupport.Clip.plain.path())
    let parts = ["a.mp3", "a.mp3", "b.mp3"].enumerated().map { number, name in
      var edit = Edit(sources: [Edit.Source(video)])
      edit.music = Music(FilePath(name))
      return (edit: edit, name: Optional(FilePath("\(number).trimline")))
    }
    let reel = try OpenEdit(parts) { try IndexedFile(opening: SourceFile($0), cache: nil) }
    #expect(reel.edit.music?.path == FilePath("a.mp3"))
    #expect(reel.notices == ["2.trimline: its music is left out, as a.mp3 lies under all"])
  }

  @Test func musicAndLevelsComeBackAndMissingMusicIsNamed() throws {
    let folder = try ScratchFolder()
    let (song, broken) = (FilePath(folder.file("song.mp4")), FilePath(folder.file("broken.mp3")))
    try FileManager.default.copyItem(atPath: Self.song.path(), toPath: song.text)
    try Data(repeating: 7, count: 2000).write(to: URL(filePath: broken.text))
    let videos = [try TestSupport.Clip.plain.path(), try Self.soft.path()].map(FilePath.init)
    func open() throws -> Rig {
      let rig = try Rig {
        ($0.editor.files, $0.editor.joins, $0.stateFolder) = (videos, true, FilePath(folder.file("state")))
      }
      try rig.run(until: "it is ready") { rig.editor.trim.playlist.status == .ready }
      return rig
    }
    var rig = try open()

    rig.send(.sound(.evenOut))
    try rig.run(until: "the clips are measured") { rig.editor.trim.clip?.isMeasuring == false }
    let gains = try #require(rig.editor.trim.clip).joinedComposition.effects.gains
    let steps = [Time.zero, Time(seconds: 4.5)].map { time in gains.first { $0.span.contains(time) }?.decibels ?? 0 }
    #expect(abs(steps[1] - steps[0] - 15) < 2)
    rig.send(.open([song]))
    try rig.run(until: "the music is there") { rig.editor.trim.clip?.openedMusic != nil }
    let edit = try #require(rig.editor.trim.clip).edit
    #expect(edit.paths == videos && edit.music?.path == song.located && edit.effects.spans.count == gains.count)
    rig.send(.open([broken]))
    try rig.run(until: "it is refused") { rig.warnings.contains { $0.contains("broken.mp3") } }
    #expect(rig.editor.trim.clip?.edit == edit && rig.editor.trim.clip?.openedMusic != nil)
    rig.send(.quit)
    try rig.runToEnd()

    try FileManager.default.removeItem(atPath: song.text)
    rig = try open()
    try rig.run(until: "the music is missed") { rig.editor.trim.clip?.isMusicMissing == true }
    #expect(rig.editor.trim.clip?.edit.effects == edit.effects)
    rig.send(.export(to: FilePath(folder.file("out.mp4"))))
    try rig.run(until: "the export ends") { !rig.editor.exports.isUnderWay }
    guard case .failed(let failure) = rig.editor.exports.status else { throw TestFailure("it was exported") }
    #expect(failure.description.contains("song.mp4"))
  }
}
