import Testing
import TimelineModel

struct RewindRulerTests {
  func ruler(seconds: Int, pressY: Double = 250) -> RewindRuler {
    let index = FrameIndex(frameCount: seconds * 30, framesPerSecond: 30)!
    return RewindRuler(
      index: index, origin: index.duration * 0.5, pointerX: 500, pointerY: pressY, configuration: RulerConfiguration())
  }

  @Test func draggingRightGoesBackAndStopsAtTheEnds() {
    var ruler = ruler(seconds: 18)
    ruler.move(toX: 600, y: 250)
    #expect(ruler.time == 7)
    #expect(abs(ruler.offset(of: ruler.origin) - 100) < 1e-6)
    ruler.move(toX: 5000, y: 250)
    #expect(ruler.time == 0)
    ruler.move(toX: 4950, y: 250)
    #expect(ruler.time == 1)
  }

  @Test(arguments: [1, 5, 60, 18_000], [30.0, 250, 530])
  func movingDownZoomsSmoothlyWithoutMovingTheTime(seconds: Int, pressY: Double) {
    var ruler = ruler(seconds: seconds, pressY: pressY)
    ruler.move(toX: 500, y: 0)
    let coarse = ruler.secondsPerPixel
    #expect(abs(coarse * 900 - Double(seconds)) < 1e-6)
    for y in stride(from: 1.0, through: 560 * 0.9, by: 1) {
      let previous = ruler.secondsPerPixel
      ruler.move(toX: 500, y: y)
      #expect((0.9...1.000_001).contains(ruler.secondsPerPixel / previous))
    }
    #expect(ruler.time == ruler.origin)
    #expect(ruler.secondsPerPixel <= min(1 / 120.0, coarse / 4) * 1.000_001)
  }

  @Test(arguments: [1, 5, 60, 18_000], [0.0, 400, 560])
  func marksAreRoundEvenAndNeverCrowded(seconds: Int, y: Double) {
    var ruler = ruler(seconds: seconds)
    ruler.move(toX: 500, y: y)
    let marks = ruler.marks
    #expect((5...22).contains(marks.count))
    #expect(zip(marks.dropFirst(), marks).allSatisfy { $0.offset - $1.offset >= 55.99 })
    #expect(marks.allSatisfy { mark in mark.label.map { Position($0) == .time(mark.time) } ?? true })
  }
}
