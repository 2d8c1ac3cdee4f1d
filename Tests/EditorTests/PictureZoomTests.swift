import GestureModel
import Support
import TestSupport
import Testing

@testable import Editor

struct PictureZoomTests {
  private let stage = PictureZoom.Stage(
    view: Rect(x: 0, y: 40, width: 1000, height: 450), fitted: Rect(x: 100, y: 40, width: 800, height: 450),
    size: PixelSize(width: 1920, height: 1080))

  @Test func theSpotUnderThePointerStaysAndZoomingOutEndsFitted() {
    var zoom = PictureZoom()
    let point = Point(x: 580, y: 130)
    for _ in 0..<40 { zoom.zoom(by: 2, about: point, on: stage) }
    let closest = zoom.rect(on: stage)
    #expect(closest.width == 1920 * 48 && zoom.text(on: stage) == "4800%")
    #expect(abs((point.x - closest.x) / closest.width - 0.6) < 0.001)
    #expect(abs((point.y - closest.y) / closest.height - 0.2) < 0.001)
    for _ in 0..<40 { zoom.zoom(by: 0.8, about: point, on: stage) }
    #expect(zoom == PictureZoom() && zoom.rect(on: stage) == stage.fitted)
  }

  @Test func noZoomOrPanLeavesAGapBesideALargePicture() {
    var random = SeededGenerator(seed: 1)
    var zoom = PictureZoom()
    for step in 0..<500 {
      let point = Point(x: .random(in: -500...1500, using: &random), y: .random(in: -500...900, using: &random))
      zoom.zoom(by: step % 50 == 0 ? .nan : .random(in: 0.3...3, using: &random), about: point, on: stage)
      zoom.pan(dx: point.x, dy: point.y, on: stage)
      let rect = zoom.rect(on: stage)
      #expect(rect.y <= 40 && rect.maxY >= 490)
      #expect(rect.width < 1000 ? abs(rect.midX - 500) <= 1 : rect.x <= 0 && rect.maxX >= 1000)
    }
  }
}
