import GestureModel
import Support
import TimelineModel

/// The demo: a captioned script of pointer movements that the editor receives like any others.
package struct Tour: Sendable {
  /// A point given by the layout at the time, so that the tour suits any window and any clip.
  private enum Spot: Sendable {
    /// The numbers are shares of a width or a height.
    case picture(Double, Double)
    case strip(Double)
    case handle(SelectionEdge)
    case lengthLabel(Double)
  }

  private enum Step: Sendable {
    case say(String?)
    case glide(Spot, seconds: Double)
    case wait(Double)
    case press(PointerButton)
    case release(PointerButton)
    case key(Key, Modifiers = [])
    /// One notch of the wheel with Ctrl held.
    case zoomIn
  }

  private static let steps: [Step] = [
    rewinding, skimming, trimming, seekingAndShuttling, levels, zooming, hiding, pointing, ending,
  ].flatMap(\.self)

  private static let rewinding: [Step] = [
    .say("Hold the picture to rewind"), .glide(.strip(0.72), seconds: 0), .press(.left), .release(.left),
    .glide(.picture(0.3, 0.6), seconds: 0), .glide(.picture(0.16, 0.42), seconds: 0.6), .press(.left), .wait(1),
    .say("Drag right to go back"), .glide(.picture(0.48, 0.42), seconds: 1.4), .wait(0.4),
    .say("Move down for single frames"), .glide(.picture(0.48, 0.92), seconds: 1.1),
    .glide(.picture(0.4, 0.92), seconds: 1), .wait(0.3), .release(.left), .wait(0.5),
  ]

  private static let skimming: [Step] = [
    .say("Point at the strip to skim"), .glide(.strip(0.7), seconds: 0.4), .wait(0.2),
    .glide(.strip(0.25), seconds: 1.1),
  ]

  private static let trimming: [Step] =
    [.say("Drag the handles to trim")] + drag(.handle(.start), .strip(0.2), seconds: 0.9)
    + drag(.handle(.end), .strip(0.7), seconds: 0.9)
    + [.say("Drag the length to move the selection")] + drag(.lengthLabel(0), .lengthLabel(0.08), seconds: 0.6)

  private static let seekingAndShuttling: [Step] =
    [.say("Drag sideways to seek")] + drag(.picture(0.35, 0.6), .picture(0.62, 0.6), seconds: 0.9) + [
      .say("Hold the right button for double speed"), .glide(.picture(0.8, 0.6), seconds: 0.4),
      .press(.right), .wait(1.3), .release(.right),
      .say("On the left, it plays backwards"), .glide(.picture(0.2, 0.6), seconds: 0.5),
      .press(.right), .wait(1.3), .release(.right),
    ]

  private static let levels: [Step] = [
    .say("Drag up and down for brightness and volume"),
    .press(.left), .glide(.picture(0.2, 0.8), seconds: 0.3), .wait(0.4), .glide(.picture(0.2, 0.6), seconds: 0.3),
    .release(.left), .glide(.picture(0.8, 0.45), seconds: 0.5),
    .press(.left), .glide(.picture(0.8, 0.75), seconds: 0.5), .glide(.picture(0.8, 0.45), seconds: 0.5),
    .release(.left),
  ]

  private static let zooming: [Step] =
    [.say("Ctrl+wheel looks closely"), .glide(.picture(0.55, 0.45), seconds: 0.3)]
    + (0..<6).flatMap { _ in [.zoomIn, .wait(0.1)] } + [.wait(0.7), .key("0", .control)]

  private static let hiding: [Step] =
    [.say("Press ? and type what you want"), .wait(0.5), .key("?"), .wait(0.5)]
    + "blur".flatMap { [.key(.character($0)), .wait(0.1)] }
    + [.wait(0.4), .key(.enter), .say("The box follows the secret that it hides")]
    + drag(.picture(0.3, 0.36), .picture(0.7, 0.54), seconds: 0.6) + [.wait(0.4)]

  private static let pointing: [Step] = [
    [.say("For a bug report: an arrow, a label and a zoom")], run("arrow"),
    drag(.picture(0.4, 0.76), .picture(0.52, 0.6), seconds: 0.3),
    run("label"), [.glide(.picture(0.28, 0.74), seconds: 0.3), .press(.left), .release(.left)],
    "Look".flatMap { [Step.key(.character($0)), .wait(0.08)] }, [.key(.enter)],
    run("zoom in on a part"), drag(.picture(0.2, 0.3), .picture(0.78, 0.88), seconds: 0.4), [.key(.escape), .key(" ")],
  ].flatMap(\.self)

  private static let ending: [Step] = [.say("Ctrl+E exports exactly these frames"), .wait(1.5), .key("k"), .say(nil)]

  private var next: Int = 0
  private var stepStart: Duration
  private var pointer: Point = Point(x: 0, y: 0)
  private var glide: (from: Point, to: Point)?

  package init(startingAt now: Duration) { stepStart = now }

  package var isOver: Bool { next == Self.steps.count }

  /// The share of the steps that are done.
  package var progress: Double { Double(next) / Double(Self.steps.count) }

  /// The next event that is due by `now`. Handle it and ask again, until there is none.
  package mutating func nextEvent(at now: Duration, for editor: Editor) -> EditorEvent? {
    while !isOver {
      let elapsed = (now - stepStart) / .seconds(1)
      switch Self.steps[next] {
      case .say(let words): return finishStep(with: .captioned(words))
      case .press(let button): return finishStep(with: .pointer(.pressed(button, at: pointer)))
      case .release(let button): return finishStep(with: .pointer(.released(button, at: pointer)))
      case .key(let key, let held):
        let chord = KeyChord(key, held)
        return finishStep(with: .keyPressed(chord, text: chord.character.map { String($0) } ?? ""))
      case .zoomIn: return finishStep(with: .scrolled(Scroll(dx: 0, dy: -1, at: pointer, modifiers: .control)))
      case .wait(let seconds):
        guard elapsed >= seconds else { return nil }
        finishStep(after: seconds)
      case .glide(let spot, let seconds):
        let from = glide?.from ?? pointer
        let to = glide?.to ?? Self.point(of: spot, in: editor)
        let share = elapsed >= seconds ? 1 : max(0, elapsed / seconds)
        let previous = pointer
        let eased = share * share * (3 - 2 * share)
        pointer = Point(
          x: (from.x + (to.x - from.x) * eased).rounded(), y: (from.y + (to.y - from.y) * eased).rounded())
        glide = share < 1 ? (from, to) : nil
        if share == 1 { finishStep(after: seconds) }
        if pointer != previous { return .pointer(.moved(to: pointer)) }
        if share < 1 { return nil }
      }
    }
    return nil
  }

  private mutating func finishStep(with event: EditorEvent) -> EditorEvent {
    next += 1
    return event
  }

  private mutating func finishStep(after seconds: Double) {
    next += 1
    stepStart += .seconds(seconds)
  }

  /// A command, by its name in the help.
  private static func run(_ name: String) -> [Step] {
    [.key("?")] + name.map { .key(.character($0)) } + [.wait(0.3), .key(.enter)]
  }

  private static func drag(_ from: Spot, _ to: Spot, seconds: Double) -> [Step] {
    [.glide(from, seconds: 0.4), .press(.left), .glide(to, seconds: seconds), .wait(0.2), .release(.left)]
  }

  private static func point(of spot: Spot, in editor: Editor) -> Point {
    let picture = editor.trim.layout.visibleVideo
    let strip = editor.trim.layout.strip
    switch spot {
    case .picture(let across, let down):
      return Point(x: picture.x + picture.width * across, y: picture.y + picture.height * down)
    case .strip(let share): return Point(x: strip.x + strip.width * share, y: strip.midY)
    case .handle(let edge): return Point(x: editor.trim.handleRect(edge)?.midX ?? strip.midX, y: strip.midY)
    case .lengthLabel(let shift):
      return Point(x: strip.midX + strip.width * shift, y: editor.trim.layout.lengthLabel.midY)
    }
  }
}
