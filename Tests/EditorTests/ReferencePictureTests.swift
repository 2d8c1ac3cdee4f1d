import Drawing
import EditModel
import Foundation
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

/// Holds what `Drawing` makes of each screen and sheet against the PNG files in `References`.
///
/// After a deliberate change, run `UPDATE_REFERENCES=1 swift test --filter ReferencePictureTests` and look at them.
struct ReferencePictureTests {
  private static let folder = URL(filePath: #filePath).deletingLastPathComponent().appending(path: "References").path

  @Test(
    arguments: ["empty", "trim", "rewind", "board", "exported", "joined", "reel", "compared", "zoomed"]
      + Sheet.allCases.map(\.rawValue))
  func theWindowLooksLikeItsReference(name: String) throws {
    let drawn = Self.draw(Self.script(showing: name))
    let reference = "\(Self.folder)/\(name).png"
    if ProcessInfo.processInfo.environment["UPDATE_REFERENCES"] != nil { try drawn.writePNG(to: reference) }
    guard let difference = drawn.firstDifference(from: try Bitmap.readingPNG(at: reference)) else { return }
    let kept = NSTemporaryDirectory() + "trimline-drawn-\(name).png"
    try drawn.writePNG(to: kept)
    Issue.record("\(kept) differs from \(reference): \(difference)")
  }

  @Test func theComparisonNoticesSmallRealChanges() {
    let original = Self.script(showing: "trim")
    let changes: [String: (inout Script) -> Void] = [
      "an icon": { $0.key(" ") },
      "the playhead, by a few pixels": { $0.send(.commanded(.seek(.frame(156)))) },
      "a faint colour": {
        $0.key("c")
        $0.type("080808")
        $0.key(.enter)
      },
      "a word": {
        $0.send(.dropped([FilePath("moon.mp4")]))
        Self.trim(&$0)
      },
    ]
    let reference = Self.draw(original)
    for (name, change) in changes {
      var changed = original
      change(&changed)
      #expect(Self.draw(changed).firstDifference(from: reference) != nil, "\(name)")
    }
  }

  private static func trim(_ script: inout Script) {
    script.send(.trim(.rangesRead(sketches(60..<240, 360..<480).map(\.row), notices: [])))
    script.send(.commanded(.seek(.frame(150))))
    script.wait(10)
  }

  private static func script(showing name: String) -> Script {
    var script = Script(files: name == "empty" ? [] : ["lake.mp4"])
    script.send(.resized(PixelSize(width: 640, height: 520)))
    trim(&script)
    switch name {
    case "rewind":
      script.press(280, 120)
      script.wait(1)
      script.move(300, 120)
    case "zoomed":
      script.send(.scrolled(Scroll(pinch: 2.5, at: Point(x: 400, y: 160))))
      script.click(.time(.playhead))
      script.click(.time(.playhead))
      script.wait(2)
    case "empty":
      let origins: [EditOrigin] = [
        .video(FilePath("lake.mp4")), .join([FilePath("a.mp4"), FilePath("b.mp4")]),
        .savedEdit(FilePath("trip.trimline")),
      ]
      script.send(.trim(.recentListed(origins.map { RecentEdit($0, date: "2024-05-01") })))
    case "exported":
      script.key("e", with: [.control, .shift])
      let video = script.editor.trim.layout.video
      script.drag(from: (video.x + 20, video.y + 20), to: (video.midX, video.maxY - 20))
      script.key(.enter)
      script.send(
        .exportEnded(.success(ExportReport(paths: [FilePath("/videos/lake-trim.mp4")], bytes: 2_400_000, notices: []))))
    case "joined":
      script.drop("moon.mp4", onFrame: 590)
      script.keep(700..<1150, 60..<480)
      script.send(.commanded(.effect(.setSpeed(4, seconds(28..<34)))))
      script.send(.commanded(.effect(.silence(seconds(8..<14)))))
      script.send(.commanded(.effect(.toggleFade(.start))))
      script.send(.commanded(.effect(.arm(.followingBox, seconds(2..<11)))))
      script.drag(from: (200, 100), to: (330, 150))
      script.wait(2)
    case "reel":
      script.drop("moon.mp4", onFrame: 590)
      script.keep(60..<480, 600..<1150)
      script.send(.commanded(.effect(.setCrossfade(Time(seconds: 2), at: nil))))
      script.send(.commanded(.sound(.setGain(-6, seconds(22..<34)))))
      script.key(".", with: .control)
      script.addMusic()
      script.wait(10)
    case "compared":
      script.send(.commanded(.compare(.file(FilePath("moon.mp4")))))
      script.openCompared(size: PixelSize(width: 1440, height: 1080))
      script.key(".", with: .alt)
    case "board":
      script.key("b", "2")
      script.send(.board(.feedTroubled(.noCamera)))
      script.send(.noticed(Notice("Saved take.mkv", details: ["in /videos"])))
    case "transcript":
      script.key("/")
      script.finishSearches()
      script.type("zebra")
      script.key(.enter)
    case "markers", "note":
      script.setMarker(onFrame: 300, "Too dark")
      script.setMarker(onFrame: 90, "The heron lands")
      script.key("w", with: name == "note" ? [] : .shift)
    case "queue":
      script.send(.commanded(.enqueue([FilePath("moon.mp4"), FilePath("reeds.mp4")], after: nil)))
      script.send(.commanded(.sort(.set(.keep, ofEntry: 1))))
      script.wait(2)
      script.key("p")
    case "silences":
      script.key("u")
      script.finishSearches()
    default: if let kind = Sheet(rawValue: name) { script.send(.commanded(.toggleSheet(kind))) }
    }
    let entries = ["trips", "lake.mp4", "moon.mp4"].map { FolderEntry(path: FilePath($0), isFolder: $0 == "trips") }
    script.send(.sheet(.folderListed(FilePath("/videos"), .success(entries))))
    script.wait(0.3)
    return script
  }

  private static func draw(_ script: Script) -> Bitmap {
    let scene = script.editor.scene
    var pictures = Pictures()
    pictures.main = stripes(script.editor.trim.layout.pictureSize)
    if let clip = script.editor.trim.clip, let main = pictures.main {
      main.blacken(clip.recipe(ofFrame: clip.timeline.frame).boxes, ofPictureIn: PixelRect(x: 0, y: 0, size: main.size))
    }
    pictures.compared = script.editor.trim.comparedPictureSize.map(stripes)
    pictures.cells[0] = stripes(script.editor.board.layout.cellSize)
    pictures.posters[FilePath("lake.mp4")] = stripes(PixelSize(width: 192, height: 108))
    for tile in script.editor.trim.clip?.timeline.tiles() ?? [] {
      pictures.thumbnails.insert(stripes(PixelSize(width: 114, height: 64)), frame: tile.frame, inUse: [])
    }
    let bitmap = Bitmap(size: scene.size)
    let frame = Frame(scene: scene, pictures: pictures, fonts: Fonts(theme: scene.theme))
    Renderer().draw(frame, into: PixelBuffer(bitmap))
    return bitmap
  }

  /// Flat colours, which keep the files small.
  private static func stripes(_ size: PixelSize) -> Bitmap {
    let colours: [UInt32] = [0xFF2A_6F97, 0xFF61_A5C2, 0xFF58_8157]
    let bitmap = Bitmap(size: size)
    for y in 0..<size.height { bitmap.row(y).update(repeating: colours[y * 3 / size.height], count: size.width) }
    return bitmap
  }
}
