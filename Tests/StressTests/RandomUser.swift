import Foundation
import TestSupport

/// Makes up input for the window: words for xdotool, and lines for the socket.
struct RandomUser {
  static let screen = (width: 1000, height: 760)
  /// The X key code of Q, which is kept for the end of a visit.
  static let quitKey = 24
  /// The two keys that type a slash. A typed file name with one could lead out of the scratch folder.
  private static let slashKeys = [61, 106]
  /// Likely to do something, in the window or in a sheet. Every other key is sent too, by its code.
  private static let usefulKeys = """
    space j k l Left Right Up Down shift+Left shift+Right alt+Left alt+Right i o n n x x v g Prior Next b r r t numbersign s m a p c f z question
    Delete Home End Return Return Tab BackSpace Escape Escape less greater plus minus 0 1 2 5 period colon
    bracketleft bracketright ctrl+z ctrl+z ctrl+shift+z ctrl+e ctrl+shift+e ctrl+shift+e ctrl+o ctrl+s
    e e d d F2 alt+Up alt+Down alt+i alt+o ctrl+m ctrl+j ctrl+j ctrl+shift+s ctrl+c ctrl+shift+c u y alt+x ctrl+f
    w w shift+w alt+w ctrl+Down 3 alt+k alt+c alt+c backslash alt+period alt+s ctrl+1 ctrl+0 ctrl+plus
    """.split(whereSeparator: \.isWhitespace).map(String.init)

  var random: SeededGenerator
  /// What it may open.
  let files: [String]
  private var size = (width: 640, height: 488)

  init(random: SeededGenerator, files: [String]) { (self.random, self.files) = (random, files) }

  /// One event, or the few that make a click or a drag. `targets` are the parts that the window says it has.
  mutating func action(window: String, targets: [Area]) -> [String] {
    let button = random.pick([1, 1, 1, 1, 1, 1, 3, 3, 2, 8, 9])
    switch random.number(1...100) {
    case ...18: return [move(targets)]
    case ...36: return [move(targets), "click --delay 0 --repeat \(random.pick([1, 1, 1, 2])) \(button)"]
    case ...44: return [move(targets), "mousedown \(button)", move(targets), move([]), "mouseup \(button)"]
    case ...47: return ["mousedown \(button)"]
    case ...53: return ["mouseup \(button)"]
    case ...59: return ["click --delay 0 \(random.number(4...7))"]
    case ...84: return ["key --delay 0 \(random.pick(Self.usefulKeys))"]
    case ...96: return ["key --delay 0 " + anyKey()]
    case ...97:
      return ["keydown --delay 0 " + random.pick(["alt", "shift"]), move(targets), "keyup --delay 0 alt shift"]
    default:
      let isTiny = random.once(in: 6)
      size = (
        random.number(isTiny ? 1...360 : 360...Self.screen.width),
        random.number(isTiny ? 1...280 : 280...Self.screen.height)
      )
      return ["windowsize \(window) \(size.width) \(size.height)"]
    }
  }

  mutating func request() throws -> [UInt8] {
    let (time, index) = (Double(random.number(-100...4500)) / 1000, random.number(-1...3))
    let members: [String: Any] =
      switch random.number(1...100) {
      case ...25: ["command": "seek", "time": time]
      case ...37: ["command": "play", "rate": random.pick([1, 1, 1, 0.25, 2, 4, -1, -4])]
      case ...41: ["command": "pause"]
      case ...51: ["command": "select", "start": time, "end": time + Double(random.number(0...2000)) / 1000]
      case ...54: ["command": "open", "path": random.pick(files)]
      case ...57: ["command": "enqueue", "path": random.pick(files), "after": index]
      case ...58: ["command": "dequeue", "index": index]
      case ...60: ["command": random.pick(["next", "previous"])]
      case ...63: ["command": "export"]
      case ...65:
        ["command": "ranges", "ranges": [time, 0.3, time + 0.2].map { ["start": $0, "end": $0 + 0.6] }]
      case ...68: ["command": "export", "path": "exports/named." + random.pick(Samples.exportTypes)]
      default: [:]
      }
    guard members.isEmpty else { return Array(try JSONSerialization.data(withJSONObject: members)) }
    // One line, and not a blank one, so that it has exactly one answer.
    let line = random.garbled(random.pick(Samples.requests)).filter { $0 != 10 }
    return line.contains { $0 > 32 } ? line : Array("?".utf8)
  }

  /// Options for a start. The board is always given a generated picture, so no camera is opened.
  mutating func options() -> [String] {
    let choices = [
      ["--paused"], ["--loop"], ["--scale", "1.5"], ["--scale", "2"], ["--fit", "fill"], ["--min-length", "1"],
      ["--max-length", "2"], ["--long-press", "shuttle"], ["--show-pointer"], ["--board", "2x2"], ["--cache", "1MB"],
      ["--keep", "0.2..0.9", "--keep", "1..1.5"], ["--background", "transparent"], ["--separate"], ["--no-microphone"],
    ]
    let output = "exports/out." + random.pick(["mp4", "mkv"])
    var chosen = choices.filter { _ in random.once(in: 5) }
    let edits = [["--join"], ["--hide", "40x20+8+8@0.5..2"], ["--speed", "4@1..3"], ["--fade-in", "0.5"]]
    // With the board, ranges and effects are a wrong call.
    if chosen.contains(where: { $0[0] == "--board" }) {
      chosen.removeAll { $0[0] == "--keep" }
    } else {
      chosen += edits.filter { _ in random.once(in: 3) }
    }
    size = (640, 488)
    return ["--geometry", "640x488+0+0", "--source", "lavfi:testsrc2=s=160x90:r=30", "--record-to", "takes"]
      + ["-o", output] + chosen.joined()
      + (0..<random.pick([0, 1, 1, 1, 2, 3])).map { _ in random.pick(files) }
  }

  private mutating func anyKey() -> String {
    let code = random.pick((10...135).filter { $0 != Self.quitKey && !Self.slashKeys.contains($0) })
    let modifiers = ["ctrl+", "shift+", "alt+"].filter { _ in random.once(in: 6) }.joined()
    return modifiers + "\(code)"
  }

  private mutating func move(_ targets: [Area]) -> String {
    // The same numbers are drawn whatever the window shows, so that a seed always gives the same sequence.
    let (choice, across, down) = (random.number(0...9999), random.number(0...1000), random.number(0...1000))
    let whole = Area(0, 0, size.width + 20, size.height + 20)
    let area = choice % 3 == 0 || targets.isEmpty ? whole : targets[choice / 3 % targets.count]
    let point = area.point(Double(across) / 1000, Double(down) / 1000)
    return "mousemove \(max(0, point.x)) \(max(0, point.y))"
  }
}
