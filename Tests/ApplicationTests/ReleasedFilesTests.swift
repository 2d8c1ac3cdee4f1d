import EditModel
import Editor
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Application

/// `Released` has a folder for each release, with the files that its program wrote. They are about `video.mkv`, which
/// lay at `/videos/a.mkv` and `/videos/b.mkv`. Never edit them; add a folder for each new release.
@Suite(.serialized) struct ReleasedFilesTests {
  private static let fixtures = Checkout.path + "/Tests/ApplicationTests/Released/"
  private static let box = SpanEffect.Kind.hide(
    RedactionBox(PixelRect(x: 8, y: 8, size: PixelSize(width: 32, height: 16)), in: PixelSize(width: 96, height: 64)))

  private let folder: ScratchFolder

  init() throws {
    folder = try ScratchFolder()
    for name in ["a.mkv", "b.mkv"] {
      try FileManager.default.copyItem(atPath: Self.fixtures + "video.mkv", toPath: folder.file(name))
    }
  }

  /// Copies a release's files, with the videos' paths and inode as they are here. Names hold a fingerprint of the paths.
  private func install(_ release: String) throws {
    let inode = try #require(FileManager.default.attributesOfItem(atPath: folder.file("a.mkv"))[.systemFileNumber])
    var changes = [("/videos", folder.path), ("12091394", "\(inode)")]
    for names in [["a.mkv"], ["a.mkv", "b.mkv"]] {
      func fingerprint(in place: String) -> String {
        "\(Fingerprint(of: Array(names.map { place + "/" + $0 }.joined(separator: "\0").utf8)))"
      }
      changes.append((fingerprint(in: "/videos"), fingerprint(in: folder.path)))
    }
    func moved(_ text: String) -> String { changes.reduce(text) { $0.replacingOccurrences(of: $1.0, with: $1.1) } }
    for name in try FileManager.default.subpathsOfDirectory(atPath: Self.fixtures + release) {
      guard let text = try? String(contentsOfFile: Self.fixtures + release + "/" + name, encoding: .utf8) else {
        continue
      }
      try folder.write(moved(text).utf8, to: name.hasSuffix(".trimline") ? name : "trimline/" + moved(name))
    }
  }

  private func open(_ names: String...) throws -> (edit: Edit, playhead: Time) {
    let rig = try Rig {
      $0.editor.files = names.map { FilePath(folder.file($0)) }
      $0.editor.joins = names.count > 1
      $0.stateFolder = FilePath(folder.path)
    }
    try rig.run(until: "it is ready") { rig.editor.trim.playlist.status == .ready }
    #expect(rig.warnings.isEmpty)
    let clip = try #require(rig.editor.trim.clip)
    return (clip.edit, clip.timeline.time)
  }

  private func span(_ start: Double, _ end: Double) -> Range<Time> { Time(seconds: start)..<Time(seconds: end) }

  @Test(arguments: ["659baf5", "e1bb176"]) func settings(release: String) throws {
    try install(release)
    let loaded = try #require(SettingsFile(in: FilePath(folder.path))).load()
    #expect(loaded.options.audio.volume == 0.9 && loaded.warnings.isEmpty)
  }

  @Test func savedRangesOfVersion1() throws {
    try install("659baf5")
    #expect(try open("a.mkv").edit.ranges == [Edit.NamedSpan(span(40, 52), name: "Zoë, at last")])
  }

  @Test func savedRangesOfVersion3AndThePlayhead() throws {
    try install("e1bb176")
    let (edit, playhead) = try open("a.mkv")
    #expect(edit.ranges == [Edit.NamedSpan(span(40, 50)), Edit.NamedSpan(span(2, 10), name: "Zoë, at last")])
    #expect(
      edit.effects.spans == [
        SpanEffect(Self.box, during: span(3, 6)), SpanEffect(.speed(2), during: span(42, 46)),
        SpanEffect(.silence, during: span(4, 5)),
      ])
    #expect(edit.sources[0].crop == PixelRect("48x34+18+12") && edit.fadeIn.seconds == 1 && edit.loudness == -16)
    #expect(playhead.seconds == 45)
  }

  @Test(arguments: [false, true]) func aJoin(isSaved: Bool) throws {
    try install("e1bb176")
    try FileManager.default.removeItem(atPath: folder.file("trimline/ranges"))
    let edit = try (isSaved ? open("both.trimline") : open("a.mkv", "b.mkv")).edit
    #expect(edit.ranges == [Edit.NamedSpan(span(92, 100), name: "second"), Edit.NamedSpan(span(85, 91))])
    #expect(edit.effects.spans == [SpanEffect(Self.box, during: span(93, 96))])
  }

  @Test func recentFiles() throws {
    try install("e1bb176")
    #expect(RecentStore(in: FilePath(folder.path)).load() == [.video(FilePath(folder.file("a.mkv")))])
  }
}
