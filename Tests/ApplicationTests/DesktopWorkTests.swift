import EditModel
import Editor
import Formats
import Foundation
import GestureModel
import Media
import Shell
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Application

/// Getting files in and out, with real workers.
struct DesktopWorkTests {
  private let folder: ScratchFolder
  private let state: ScratchFolder
  private let clip: String

  init() throws {
    folder = try ScratchFolder()
    state = try ScratchFolder()
    clip = folder.file("a.mp4")
    try FileManager.default.copyItem(atPath: TestSupport.Clip.plain.path(), toPath: clip)
  }

  private func open(_ file: String, _ configure: (inout ApplicationOptions) -> Void = { _ in }) throws -> Rig {
    let rig = try Rig(file) {
      $0.stateFolder = FilePath(state.path)
      $0.size = PixelSize(width: 800, height: 700)
      $0.editor.typed.ranges = [SpanSketch(start: nil, end: .frame(5))]
      configure(&$0)
    }
    try rig.run(until: "it has started") { rig.application.session.hasStarted && rig.editor.trim.clip?.indexing == nil }
    return rig
  }

  private func type(_ text: String, in rig: Rig) {
    rig.shell.events += text.map { .key(.character($0), text: String($0), []) }
  }

  private func size(of file: String) throws -> PixelSize { try MediaFile(FilePath(file)).firstFrame.displaySize }

  private func labels(in rig: Rig) -> [String] {
    (rig.editor.scene.sheet?.widgets ?? []).flatMap { widget -> [String] in
      if case .label(let label) = widget { return [label.paragraph.text] }
      if case .paragraphs(let lines, _) = widget { return lines.map(\.text) }
      return []
    }
  }

  @Test func aCropComesBackInTheNextRunAndHoldsForExportsStillsCopiesAndBoards() throws {
    let first = try open(clip)
    first.send(.offerExport(nil))
    first.key(.down)
    type("64x32+8+8", in: first)
    first.key(.escape, "q")
    try first.runToEnd()

    let second = try open(clip)
    second.key("e", "c", with: .control)
    second.key("s")
    try second.run(until: "all is written") {
      !second.application.session.writer.isBusy && second.shell.clipboard != nil
    }
    let still = try Data(contentsOf: URL(filePath: folder.file("a-frame-0.png")))
    #expect(try size(of: folder.file("a-trim.mp4")) == PixelSize(width: 64, height: 32))
    // A PNG states its width and height in these bytes.
    #expect(Array(still[16..<24]) == [0, 0, 0, 64, 0, 0, 0, 32] && second.shell.clipboard == .png(Array(still)))
    second.send(.toggleBoard)
    second.send(.export(to: nil))
    try second.run(until: "the board is written") { !second.editor.exports.isUnderWay }
    #expect(try size(of: folder.file("a-board.mp4")).aspect == 2)
  }

  @Test func recordsWithAndWithoutChoicesOpenWhole() throws {
    let old = #"{"version": 3, "file": "/a.mp4", "inode": 7, "ranges": [{"start": 1, "end": 2.5, "name": "x"}]"#
    var plain = try VideoRecord(bytes: Array((old + "}").utf8))
    #expect(plain.edit.ranges.map(\.span.upperBound.seconds) == [2.5] && plain.choices == ExportChoices())
    #expect(throws: VideoRecord.ReadingError.damaged) {
      try VideoRecord(bytes: Array((old + #", "export": {"crop": "6x"}}"#).utf8))
    }
    var choices = ExportChoices()
    choices.options.mode = .encode
    choices.options.isSeparate = true
    choices.options.byteLimit = 8 << 20
    plain.edit.sources[0].crop = PixelRect("64x32+8+8")
    choices.options.rotation = 270
    choices.options.height = 360
    choices.options.watermark = FilePath(bytes: [47, 0xE9])
    choices.options.audio = .drop
    choices.options.keepsLocation = false
    choices.folder = FilePath("/out")
    choices.stem = FilePath("b")
    choices.fileExtension = "gif"
    plain.choices = choices
    #expect(try VideoRecord(bytes: plain.bytes) == plain)
  }

  @Test func aCancelledExportStartsAgainFromItsOwnFile() throws {
    let other = TestSupport.Clip("other-size.mp4", TestSupport.Clip.source(size: "96x54") + TestSupport.Clip.h264)
    let rig = try open(clip) { $0.editor.export.mode = .encode }
    rig.send(.export(to: nil))
    rig.send(.cancelExport)
    rig.send(.open([FilePath(try other.path())]))
    try rig.run(until: "it has ended") {
      rig.editor.exports.status == .failed(.cancelled) && rig.editor.trim.clip != nil
    }
    rig.key("r", with: .control)
    try rig.run(until: "it is written") { rig.editor.exports.status == .done(FilePath(folder.file("a-trim.mp4"))) }
    #expect(try size(of: folder.file("a-trim.mp4")) == size(of: clip))
  }

  @Test func theSheetChecksTheFolderOnTheDiskAndThePointerSelectsInItsFields() throws {
    let rig = try open(clip)
    rig.key("e", with: [.control, .shift])
    try rig.run(until: "the sheet is open") { rig.editor.sheet != nil }
    let name = try #require(rig.editor.sheetLayout?.parts[.item(0)])
    let y = name.midY
    // From behind the name to the gap after its first letter.
    rig.shell.events += [
      .pointer(.pressed(.left, at: Point(x: name.maxX - 9, y: y))), .pointer(.moved(to: Point(x: name.x + 13, y: y))),
      .pointer(.released(.left, at: Point(x: 0, y: y))),
    ]
    rig.key("x", with: .control)
    type("/b", in: rig)
    rig.key(.enter)
    try rig.run(until: "it refuses") { labels(in: rig).contains("The folder \(folder.file("a")) does not exist") }
    #expect(rig.shell.clipboard == .text("-trim.mp4") && rig.editor.exports.status == nil)
    try FileManager.default.createDirectory(atPath: folder.file("a"), withIntermediateDirectories: false)
    rig.key(.enter)
    try rig.run(until: "it is written") { rig.editor.exports.status == .done(FilePath(folder.file("a/b.mp4"))) }
  }

  @Test func playAndShowStartTheOpenerWithThePathAsOneArgument() throws {
    let opener = state.file("opener")
    try "#!/bin/sh\necho \"$#:$1\" >>\"$0.log\"\n[ -f \"$1\" ] || exit 3\n".write(
      toFile: opener, atomically: true, encoding: .utf8)
    chmod(opener, 0o700)
    let output = folder.file("it's $(here); a.mp4")
    let rig = try open(clip) { $0.opener = opener }
    func log() -> String { (try? String(contentsOfFile: opener + ".log", encoding: .utf8)) ?? "" }
    rig.send(.export(to: FilePath(output)))
    try rig.run(until: "it is written") { !rig.editor.exports.isUnderWay }
    rig.key(.enter, with: .control)
    try rig.run(until: "it is played") { !log().isEmpty }
    rig.key("o", with: [.control, .shift])
    try rig.run(until: "the opener fails") { rig.warnings.contains { $0.hasSuffix("found no program that opens it") } }
    #expect(log() == "1:\(output)\n1:\(folder.path)\n")
  }

  @Test(arguments: [
    ("smb://NAS/Films/new%20ones/a.mp4", "smb-share:server=nas,share=films/new ones/a.mp4"),
    ("smb://home;me@nas/my%20clips/a.mp4", "smb-share:domain=home,server=nas,share=my%20clips,user=me/a.mp4"),
    ("sftp://me@box:2222/srv/a.mp4", "sftp:host=box,port=2222,user=me/srv/a.mp4"),
    ("sftp://box:22/srv/a.mp4", "sftp:host=box/srv/a.mp4"),
    ("mtp://Acme_Phone_1/Internal%20storage/a.mp4", "mtp:host=Acme_Phone_1/Internal storage/a.mp4"),
  ])
  func anAddressIsFoundInItsMount(address: String, path: String) throws {
    let decoys = ["smb-share:server=nas,share=a", "sftp:host=box,port=2222,user=ann", "sftp:host=a", "mtp:host=A"]
    for mount in decoys + [String(path.prefix { $0 != "/" })] { mkdir(state.file(mount), 0o700) }
    let location = try #require(Location(line: address.utf8, home: nil))
    #expect(try Mounts(folder: FilePath(state.path)).path(of: location).text == state.file(path))
  }

  @Test func aDropFromAShareOpensAndOneThatIsNotMountedIsNamed() throws {
    symlink(folder.path, state.file("smb-share:server=nas,share=films"))
    let rig = try open(clip) { $0.mountFolder = FilePath(state.path) }
    rig.shell.events.append(
      .dropped(["smb://nas/films/a.mp4", "sftp://me:secret@box/b.mp4"].map { Array($0.utf8) }, at: Point(x: 9, y: 9)))
    try rig.run(until: "it opens") { rig.editor.trim.clip?.source.text.contains("smb-share") == true }
    try rig.run(until: "the other is named") {
      rig.warnings.contains { $0.hasPrefix("sftp://box/b.mp4: is not mounted") }
    }
  }

  @Test func neighboursAndRecentFilesComeFromTheDiskAndACoverIsNotBlack() throws {
    let dark = TestSupport.Clip(
      "dark-start.mkv",
      "-f lavfi -i color=white:s=64x36:r=30:d=3,fade=in:st=1.5:d=0.1 -c:v libx264 -g 999 -sc_threshold 0")
    try FileManager.default.copyItem(atPath: dark.path(), toPath: folder.file("b.mkv"))
    let rig = try open(clip)
    rig.key(">")
    try rig.run(until: "the neighbour is open") { rig.editor.trim.clip?.source.name == FilePath("b.mkv") }
    rig.key("q")
    try rig.runToEnd()

    let next = try Rig { $0.stateFolder = FilePath(state.path) }
    next.key("o", with: .control)
    try next.run(until: "the length is known") { labels(in: next).contains { $0.hasSuffix(" · 0:03") } }
    #expect(labels(in: next).filter { $0.contains(".") } == ["b.mkv", "a.mp4"])
    let cover = try #require(
      next.application.session.frame.pictures.posters.first { $0.key.name.text == "b.mkv" }?.value)
    #expect(cover.row(10)[10] & 255 > 200)
  }

  @Test func onlyPlayingKeepsTheScreenAwake() throws {
    let rig = try open(clip)
    #expect(rig.shell.nudges == 0)
    rig.key(" ")
    try rig.run(until: "the shell is told") { rig.shell.nudges == 1 }
  }
}
