import Drawing
import EditModel
import Foundation
import GestureModel
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Application
@testable import Editor

/// Each removes one secret from the clip.
enum Protection: CaseIterable {
  /// A red square, on the left.
  case box
  /// A green one, on the right.
  case crop
  /// A tone, from 0.2 to 0.4 s.
  case silence
  /// A blue picture, in frames 6 and 7.
  case cutOut
}

enum WayIn: CaseIterable {
  case option, mouse, stored, savedEdit, join, insert, queue
}

private enum WayOut: CaseIterable {
  case cut, still, clipboard, gif, reel, each, board

  /// A still has no sound, and is of the frame that the user has chosen, kept or not.
  func canShow(_ secret: Protection) -> Bool {
    switch self {
    case .still, .clipboard: secret == .box || secret == .crop
    case .gif: secret != .silence
    case .cut, .reel, .each, .board: true
    }
  }
}

/// Every protection, through every way in, to every way out. The secrets that are left alone must be found in each
/// result, which shows that the search works.
@Suite(.serialized) struct ProtectionTests {
  private static let secrets = clip(
    "secrets.mkv",
    "drawbox=8:16:16:16:red:fill,drawbox=72:16:16:16:lime:fill,drawbox=32:40:24:16:blue:fill:enable='between(n,6,7)'",
    "0.5*sin(2*PI*1000*t)*between(t\\,0.22\\,0.38)")
  private static let plain = clip("grey.mkv", "null", "0")
  private static let box = PixelRect(x: 2, y: 10, size: PixelSize(width: 28, height: 28))
  private static let crop = PixelRect(x: 0, y: 0, size: PixelSize(width: 64, height: 64))

  private let folder: ScratchFolder
  private let secret: FilePath
  private let other: FilePath

  init() throws {
    folder = try ScratchFolder()
    secret = FilePath(folder.file("secret.mkv"))
    other = FilePath(folder.file("other.mkv"))
    try FileManager.default.copyItem(atPath: Self.secrets.path(), toPath: secret.text)
    try FileManager.default.copyItem(atPath: Self.plain.path(), toPath: other.text)
  }

  private static func clip(_ name: String, _ drawing: String, _ sound: String) -> TestSupport.Clip {
    TestSupport.Clip(
      name,
      "-f lavfi -i color=gray:s=96x64:r=10:d=1,\(drawing) -f lavfi -i aevalsrc=\(sound):d=1:s=8000 "
        + "-c:v libx264 -preset ultrafast -g 2 -pix_fmt yuv420p -c:a flac")
  }

  @Test(arguments: Protection.allCases, WayIn.allCases)
  func nothingThatWasRemovedGetsOut(protection: Protection, way: WayIn) throws {
    let rig = try open(protection, by: way)
    for out in WayOut.allCases where out.canShow(protection) {
      // Behind a queue's first file, a reel finds the other's edit in the store.
      if way == .queue { try go(to: [.reel, .each, .board].contains(out) ? 0 : 1, in: rig) }
      let found = try secrets(in: write(out, in: rig), listening: protection == .silence)
      let expected = Protection.allCases.filter { $0 != protection && $0 != .silence && out.canShow($0) }
      #expect(found == expected, "\(out)")
    }
  }

  @Test func withoutASilenceTheToneIsHeardInEveryResult() throws {
    let rig = try open(.cutOut, by: .option)
    for out in WayOut.allCases where out.canShow(.silence) {
      #expect(try secrets(in: write(out, in: rig), listening: true).contains(.silence), "\(out)")
    }
  }

  @Test func noPictureInTheWindowShowsWhatABoxHides() throws {
    let rig = try open(.box, by: .mouse)
    func isRed(_ bitmap: Bitmap) -> Bool {
      (0..<bitmap.size.height).contains { y in
        UnsafeBufferPointer(start: bitmap.row(y), count: bitmap.size.width).contains { $0 & 0xC0_8080 == 0xC0_0000 }
      }
    }
    func watch(until what: String, _ isDone: () -> Bool) throws {
      try rig.run(until: what) {
        #expect(!isRed(rig.shell.shown), "before \(what)")
        return isDone()
      }
    }
    var pictures: Pictures { rig.application.session.frame.pictures }
    // A drawing may be put off for a moment, and until then the window shows what it did before the drag.
    try rig.run(until: "the box is drawn") { !rig.application.session.isAwaitingPicture }
    let strip = rig.editor.trim.layout.strip
    rig.shell.events.append(.pointer(.moved(to: strip.centre)))
    try watch(until: "the skim shows") { pictures.skim != nil }
    let video = rig.editor.trim.layout.video
    rig.send(.cancel)
    rig.shell.events.append(.pointer(.pressed(.left, at: video.centre)))
    var turns = 0
    try watch(until: "the rewind has shown for a while") {
      if rig.editor.trim.pointer.gestures.shownRuler != nil { turns += 1 }
      return turns > 20
    }
    rig.shell.events.append(.pointer(.released(.left, at: video.centre)))
    rig.send(.toggleSheet(.queue))
    try watch(until: "the poster shows") { pictures.posters[secret] != nil }
    rig.send(.cancel)
    rig.send(.toggleBoard)
    try watch(until: "the cell shows") { pictures.cells[0] != nil }
    rig.send(.toggleBoard)
    try waitUntilReady(rig)
    rig.send(.undo)
    try rig.run(until: "undo shows the square again") { isRed(rig.shell.shown) }
  }

  // MARK: Ways in

  private func open(_ protection: Protection, by way: WayIn) throws -> Rig {
    if way == .option { return try start([secret]) { $0.typed = sketch(of: protection) } }
    let first = try start([secret])
    try make(protection, in: first)
    if way == .mouse { return first }
    let saved = FilePath(folder.file("saved.trimline"))
    if way == .savedEdit { _ = try export(.export(to: saved), in: first) }
    first.application.session.finishTakesAndEdits()
    switch way {
    case .option, .mouse, .stored: return try start([secret])
    case .savedEdit:
      try FileManager.default.removeItem(atPath: folder.file("state"))
      return try start([saved])
    case .join: return try start([other, secret]) { $0.joins = true }
    case .queue: return try start([other, secret])
    case .insert:
      let rig = try start([other])
      rig.send(.insertFiles([secret], beforeSource: 1))
      try rig.run(until: "it is inserted") { rig.editor.trim.clip?.files.count == 2 }
      try waitUntilReady(rig)
      return rig
    }
  }

  private func start(_ files: [FilePath], configure: (inout EditorOptions) -> Void = { _ in }) throws -> Rig {
    let rig = try Rig {
      $0.editor.files = files
      $0.size = PixelSize(width: 800, height: 520)
      $0.stateFolder = FilePath(folder.file("state"))
      configure(&$0.editor)
    }
    try waitUntilReady(rig)
    return rig
  }

  private func waitUntilReady(_ rig: Rig) throws {
    try rig.run(until: "it is ready") {
      rig.editor.trim.playlist.status == .ready && rig.editor.trim.clip?.indexing == nil
    }
  }

  private func go(to entry: Int, in rig: Rig) throws {
    guard rig.editor.trim.queue.current != entry else { return }
    rig.send(.goToFile(entry))
    try waitUntilReady(rig)
  }

  /// A crop alone does not put a file into a reel, so the last frame goes with it.
  private func sketch(of protection: Protection) -> EditSketch {
    var sketch = EditSketch()
    switch protection {
    case .box: sketch.effects = [EffectSketch(.hide(Self.box), during: SpanSketch())]
    case .silence:
      sketch.effects = [EffectSketch(.plain(.silence), during: SpanSketch(start: .frame(2), end: .frame(4)))]
    case .cutOut: sketch.ranges = [SpanSketch(end: .frame(6)), SpanSketch(start: .frame(8))]
    case .crop:
      sketch.crop = Self.crop
      sketch.ranges = [SpanSketch(end: .frame(9))]
    }
    return sketch
  }

  private func make(_ protection: Protection, in rig: Rig) throws {
    let index = try #require(rig.editor.trim.clip).timeline.index
    switch protection {
    case .box:
      rig.send(.effect(.arm(.followingBox, nil)))
      try drag(over: Self.box, in: rig)
    case .crop:
      rig.send(.select(index.selection(of: 0..<9)))
      rig.send(.toggleSheet(.export))
      try drag(over: PixelRect(x: 4, y: 4, size: PixelSize(width: 58, height: 56)), in: rig)
      rig.send(.toggleSheet(.export))
    case .silence: rig.send(.effect(.silence(index.selection(of: 2..<4).span)))
    case .cutOut: rig.send(.cutOut(frames: 6..<8))
    }
  }

  private func drag(over area: PixelRect, in rig: Rig) throws {
    try rig.run(until: "it is laid out") { true }
    let video = rig.editor.trim.layout.video
    func point(_ x: Int, _ y: Int) -> Point {
      Point(x: video.x + video.width * Double(x) / 96, y: video.y + video.height * Double(y) / 64)
    }
    let (from, to) = (point(area.x, area.y), point(area.x + area.size.width, area.y + area.size.height))
    let events: [PointerEvent] = [
      .moved(to: from), .pressed(.left, at: from), .moved(to: to), .released(.left, at: to),
    ]
    rig.shell.events += events.map { .pointer($0) }
    try rig.run(until: "it is dragged") { true }
  }

  // MARK: Ways out

  /// Returns the files that were written.
  private func write(_ way: WayOut, in rig: Rig) throws -> [String] {
    switch way {
    case .cut: return try export(.export(to: FilePath(folder.file("out.mkv"))), in: rig)
    case .gif: return try export(.export(to: FilePath(folder.file("out.gif"))), in: rig)
    case .reel, .each: return try export(.exportQueue(isSeparate: way == .each), in: rig)
    case .board:
      rig.send(.toggleBoard)
      if !rig.editor.board.board.cells.contains(where: { $0?.path == secret }) {
        rig.send(.fillCells(from: nil, with: [secret]))
      }
      return try export(.export(to: FilePath(folder.file("board.mkv"))), in: rig)
    case .still, .clipboard:
      let clip = try #require(rig.editor.trim.clip)
      rig.send(.seek(.frame(clip.timeline.index.frameCount - 7)))
      rig.send(way == .still ? .saveStill : .copyFrame)
      let path = folder.file(way == .still ? "secret-frame-3.png" : "clipboard.png")
      try rig.run(until: "the picture is made") {
        if way == .clipboard, case .png(let bytes) = rig.shell.clipboard {
          try Data(bytes).write(to: URL(filePath: path))
        }
        return FileManager.default.fileExists(atPath: path)
      }
      return [path]
    }
  }

  private func export(_ command: Command, in rig: Rig) throws -> [String] {
    let before = folder.names
    rig.send(command)
    try rig.run(until: "the export ends") { !rig.editor.exports.isUnderWay }
    guard case .done = rig.editor.exports.status else { throw TestFailure("\(command): \(rig.warnings)") }
    return folder.names.filter { !before.contains($0) && $0 != "state" }.map(folder.file)
  }

  private func secrets(in paths: [String], listening: Bool) throws -> [Protection] {
    func decode(_ options: String) throws -> [UInt8] {
      try paths.flatMap { try run(["ffmpeg", "-v", "error", "-i", $0] + options.components(separatedBy: " ")).data }
    }
    let pixels = try decode("-s 48x32 -pix_fmt rgb24 -fps_mode passthrough -f rawvideo -")
    func shows(channel: Int) -> Bool {
      stride(from: 0, to: pixels.count, by: 3).contains { first in
        Int(pixels[first + channel]) - Int(max(pixels[first + (channel + 1) % 3], pixels[first + (channel + 2) % 3]))
          > 60
      }
    }
    let isHeard = try listening && decode("-ac 1 -f u8 -").contains { abs(Int($0) - 128) > 2 }
    return zip(Protection.allCases, [shows(channel: 0), shows(channel: 1), isHeard, shows(channel: 2)]).filter(\.1).map(
      \.0)
  }
}
