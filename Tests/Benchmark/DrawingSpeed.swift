import Drawing
import EditModel
import Editor
import Foundation
import GestureModel
import Support
import TimelineModel

/// The UI thread's work for each step of the gestures in a 1920x1080 window: the model, the scene and every pixel.
func measureDrawing() throws {
  let stage = try DrawnWindow()
  let press = Point(x: 500, y: 300)
  let card = stage.editor.trim.layout.rewind.card
  var first: [Double] = []
  var shrinking: [Double] = []
  var dragging: [Double] = []
  var growing: [Double] = []
  for _ in 0..<10 {
    stage.send(.pointer(.pressed(.left, at: press)), after: 1000)
    stage.send(.tick, after: 400)
    first.append(stage.step(.tick))
    while !stage.editor.trim.showsRewindCard { shrinking.append(stage.step(.tick)) }
    for step in 1...30 {
      dragging.append(stage.step(.pointer(.moved(to: Point(x: press.x + Double(step), y: press.y))), picture: card))
    }
    stage.send(.pointer(.released(.left, at: press)))
    while stage.editor.trim.pointer.gestures.shownRuler != nil { growing.append(stage.step(.tick)) }
  }
  reportDrawings("rewind: first drawing", first, limit: 8)
  reportDrawings("rewind: picture shrinks", shrinking)
  reportDrawings("rewind: drag", dragging)
  reportDrawings("rewind: card grows", growing)

  let strip = stage.editor.trim.layout.strip
  func sweep() -> [Double] {
    (1...300).map { stage.step(.pointer(.moved(to: Point(x: strip.x + Double($0 * 3), y: strip.midY)))) }
  }
  reportDrawings("skim", sweep())
  stage.send(.pointer(.pressed(.left, at: Point(x: strip.x - 5, y: strip.midY))))
  reportDrawings("handle drag", sweep())
}

/// `limit` is in milliseconds; the usual one is a picture of a 60 Hz screen.
private func reportDrawings(_ name: String, _ times: [Double], limit: Double = 1000 / 60) {
  report(
    "\(name), ms",
    "median \(times.median.text), 99th percentile \(times.percentile(99).text), slowest \(times.percentile(100).text); "
      + "\(times.count { $0 > limit }) of \(times.count) over \(limit.text)")
}

/// An editor in virtual time that draws into memory.
private final class DrawnWindow {
  private static let size = PixelSize(width: 1920, height: 1080)

  private(set) var editor = Editor(options: EditorOptions(), size: size)
  private var clock = Duration.zero
  private var pictures = Pictures()
  private var pool = BitmapPool()
  private let renderer = Renderer()
  private let target = Bitmap(size: size)
  private let fonts = Fonts(theme: Theme())

  init() throws {
    guard let index = FrameIndex(frameCount: 1800, framesPerSecond: 30) else { throw Failure("no index") }
    let info = ClipInfo(
      aspect: 16.0 / 9, size: Self.size, output: FilePath("clip-trim.mp4"), details: "1920×1080 · 30 fps · H.264")
    send(.commanded(.open([FilePath("clip.mp4")])))
    send(.trim(.opened(OpenedVideo(info: info, index: index, stored: Edit(sources: [Edit.Source(FilePath("a.mp4"))])))))
    send(.commanded(.pause))
    send(.commanded(.seek(.frame(900))))
    for tile in editor.trim.clip?.timeline.tiles() ?? [] {
      pictures.thumbnails.insert(grey(Bitmap(size: PixelSize(width: 114, height: 64))), frame: tile.frame, inUse: [])
    }
    pictures.skim = grey(Bitmap(size: PixelSize(width: 199, height: 112)))
    _ = step(.tick)
  }

  func send(_ event: EditorEvent, after milliseconds: Int = 16) {
    clock += .milliseconds(milliseconds)
    _ = editor.handle(event, at: clock)
  }

  /// Milliseconds to handle an event and draw. Each step has a new picture, so no backdrop is used twice.
  func step(_ event: EditorEvent, picture: Rect? = nil) -> Double {
    pictures.main = grey(pool.take(size: (picture ?? editor.trim.layout.video).pixelSize))
    let start = now
    send(event)
    let frame = Frame(scene: editor.scene, pictures: pictures, fonts: fonts)
    renderer.draw(frame, into: PixelBuffer(target))
    return (now - start) * 1000
  }

  private func grey(_ bitmap: Bitmap) -> Bitmap {
    memset(bitmap.pixels, 128, bitmap.stride * bitmap.size.height)
    return bitmap
  }
}
