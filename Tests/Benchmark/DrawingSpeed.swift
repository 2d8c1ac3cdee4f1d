import Drawing
import Editor
import Foundation
import GestureModel
import Support
import TimelineModel

/// The UI thread's work for one pointer movement in a 1920x1080 window: the model, the scene and the pixels.
func measureDrawing() throws {
  let size = PixelSize(width: 1920, height: 1080)
  guard let index = FrameIndex(frameCount: 1800, framesPerSecond: 30) else { return }
  for name in ["rewind overlay", "handle drag"] {
    var editor = Editor(options: EditorOptions(), size: size)
    var clock = Duration.zero
    func send(_ event: EditorEvent, after milliseconds: Int = 16) {
      clock += .milliseconds(milliseconds)
      _ = editor.handle(event, at: clock)
    }
    send(.commanded(.open([FilePath("clip.mp4")])))
    send(
      .trim(
        .opened(
          ClipInfo(
            aspect: 16.0 / 9, size: PixelSize(width: 1920, height: 1080), output: FilePath("clip-trim.mp4"),
            details: "1920×1080 · 30 fps · H.264"), index, isEstimate: false)))
    send(.commanded(.pause))
    send(.commanded(.seek(.frame(900))))
    let (layout, isRewind) = (editor.trim.layout, name == "rewind overlay")
    var pictures = Pictures()
    (pictures.main, pictures.preview) = (grey(layout.video), grey(layout.preview))
    for tile in editor.trim.clip?.timeline.tiles() ?? [] {
      pictures.thumbnails.insert(grey(Rect(x: 0, y: 0, width: 114, height: 64)), frame: tile.frame, inUse: [])
    }
    let (renderer, target, fonts) = (Renderer(), grey(Rect(size)), Fonts(theme: editor.context.theme))
    let grip = isRewind ? Point(x: 500, y: 300) : Point(x: layout.strip.x - 5, y: layout.strip.midY)
    send(.pointer(.pressed(.left, at: grip)))
    send(.tick, after: 400)
    let times = (1...300).map { step in
      let start = now
      send(.pointer(.moved(to: Point(x: grip.x + Double(step * 3), y: grip.y))))
      renderer.draw(
        Frame(scene: editor.scene, pictures: pictures, fonts: fonts), into: PixelBuffer(target), rows: 0..<size.height)
      return (now - start) * 1000
    }
    report(
      "\(name), ms a drawing",
      "median \(times.median.text), 99th percentile \(times.percentile(99).text), slowest \(times.percentile(100).text)"
    )
  }
}

private func grey(_ rect: Rect) -> Bitmap {
  let bitmap = Bitmap(size: PixelSize(width: Int(rect.width), height: Int(rect.height)))
  memset(bitmap.pixels, 128, bitmap.stride * bitmap.size.height)
  return bitmap
}
