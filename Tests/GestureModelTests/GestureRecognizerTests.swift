import GestureModel
import TestSupport
import Testing

private func at(_ x: Double, _ y: Double = 200) -> Point { Point(x: x, y: y) }

private func makeRecognizer() -> GestureRecognizer {
  var configuration = GestureConfiguration()
  configuration.area = Rect(x: 0, y: 0, width: 800, height: 400)
  return GestureRecognizer(configuration: configuration)
}

/// Plays events at their times in milliseconds, then lets all deadlines pass.
private func gestures(_ script: KeyValuePairs<Int, PointerEvent>) -> [Gesture] {
  var recognizer = makeRecognizer()
  return script.flatMap { recognizer.handle($0.value, at: .milliseconds($0.key)) }
    + recognizer.handle(.tick, at: .seconds(99))
}

struct GestureRecognizerTests {
  @Test func aClickWaitsUntilADoubleClickIsRuledOut() {
    var recognizer = makeRecognizer()
    #expect(recognizer.deadline == nil)
    #expect(recognizer.handle(.pressed(.left, at: at(100)), at: .zero) == [])
    #expect(recognizer.handle(.released(.left, at: at(100)), at: .milliseconds(80)) == [])
    #expect(recognizer.deadline == .milliseconds(330))
    #expect(recognizer.handle(.tick, at: .milliseconds(329)) == [])
    #expect(recognizer.handle(.tick, at: .milliseconds(330)) == [.click(at: at(100))])
    #expect(recognizer.deadline == nil)
  }

  @Test func aDoubleClickFiresNoClick() {
    let seen = gestures([
      0: .pressed(.left, at: at(100)), 50: .released(.left, at: at(100)),
      200: .pressed(.left, at: at(104)), 450: .released(.left, at: at(104)),
    ])
    #expect(seen == [.doubleClick(at: at(104))])
  }

  @Test func twoClicksFarApartAreTwoClicks() {
    let seen = gestures([
      0: .pressed(.left, at: at(100)), 50: .released(.left, at: at(100)),
      90: .pressed(.left, at: at(300)), 120: .released(.left, at: at(300)),
    ])
    #expect(seen == [.click(at: at(100)), .click(at: at(300))])
  }

  @Test func aHoldSurvivesATrembleAndALateTick() {
    let hold = Motion.hold(.left, .right)
    let seen = gestures([
      0: .pressed(.left, at: at(600)), 100: .moved(to: at(603)), 900: .moved(to: at(700)),
      950: .released(.left, at: at(700)),
    ])
    #expect(seen == [.began(hold, at: at(603)), .changed(hold, origin: at(603), current: at(700)), .ended(hold)])
  }

  @Test(arguments: [24.0, 376])
  func holdsNearTheEdgesDoNothing(y: Double) {
    #expect(gestures([0: .pressed(.right, at: at(100, y)), 900: .released(.right, at: at(100, y))]) == [])
  }

  @Test func theAxisLocksWhenADragBegins() {
    let drag = Motion.verticalDrag(.left)
    let seen = gestures([
      0: .pressed(.left, at: at(100)), 20: .moved(to: at(102, 220)), 700: .moved(to: at(700, 220)), 800: .cancelled,
    ])
    #expect(
      seen == [
        .began(drag, at: at(100)), .changed(drag, origin: at(100), current: at(102, 220)),
        .changed(drag, origin: at(100), current: at(700, 220)), .cancelled(drag),
      ])
  }

  @Test func aSecondButtonIsIgnored() {
    let seen = gestures([
      0: .pressed(.right, at: at(100)), 500: .pressed(.left, at: at(100)), 550: .released(.left, at: at(100)),
      600: .released(.right, at: at(100)),
    ])
    #expect(seen == [.began(.hold(.right, .left), at: at(100)), .ended(.hold(.right, .left))])
  }

  @Test(arguments: 0..<100)
  func randomEventsNeverOverlapGesturesOrLeaveOneStuck(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    var recognizer = makeRecognizer()
    var now = Duration.zero
    var point = at(400)
    var active = Motion?.none
    let buttons: [PointerButton] = [.left, .left, .right, .middle]
    var events: [PointerEvent] = (0..<300).map { _ in
      if Int.random(in: 0..<4, using: &random) == 0 {
        point = at(.random(in: -200...1000, using: &random), .random(in: -100...500, using: &random))
      }
      let button = buttons.randomElement(using: &random)!
      let choices: [PointerEvent] = [
        .pressed(button, at: point), .released(button, at: point), .moved(to: point), .tick,
      ]
      return Int.random(in: 0..<30, using: &random) == 0 ? .cancelled : choices.randomElement(using: &random)!
    }
    events += buttons.map { .released($0, at: at(-50)) }
    for event in events {
      now += .milliseconds(Int.random(in: 0...300, using: &random))
      for gesture in recognizer.handle(event, at: now) {
        switch gesture {
        case .click, .doubleClick: try #require(active == nil)
        case .began(let motion, _):
          try #require(active == nil)
          active = motion
        case .changed(let motion, _, _): try #require(active == motion)
        case .ended(let motion), .cancelled(let motion):
          try #require(active == motion)
          active = nil
        }
      }
      try #require(recognizer.motion == active)
      try #require(recognizer.deadline.map { $0 > now } ?? true)
    }
    #expect(active == nil && !recognizer.isTracking)
  }
}
