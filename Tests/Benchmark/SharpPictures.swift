import Foundation
import TestSupport

/// Times to the full-quality picture, once the previews are made. A proxy does not count.
func compareSharpPictures() throws {
  var random = SeededGenerator(seed: 4)
  let frames = (0..<12).map { _ in Int.random(in: 100..<1750, using: &random) }
  try compare(
    on: Clip.footage.path(),
    [
      "jump, ms": { player in
        let viewer = try Viewer(player)
        return try frames.map(viewer.show).mean
      },
      "click after half a second's rest, ms": { player in
        let viewer = try Viewer(player)
        return try frames.map(player.kind == .mpv ? viewer.show : viewer.click).mean
      },
      "step back, ten a second, ms": { player in
        let viewer = try Viewer(player)
        try viewer.show(780)
        pause(1)
        return try (720..<780).reversed().map { frame in
          let due = now + 0.1
          defer { pause(until: due) }
          return try viewer.show(frame)
        }.mean
      },
      "frames of 300 shown backwards": { player in
        let viewer = try Viewer(player)
        try viewer.show(1400)
        pause(1)
        try player.play(rate: -1)
        var seen = Set<Int>()
        let end = now + 10
        while now < end {
          if let frame = viewer.sharpFrame { seen.insert(frame) }
          pause(0.004)
        }
        return Double(seen.count { (1100..<1400).contains($0) })
      },
    ])
}

/// New pictures a second on a 3840x2160 screen, while a rewind is dragged by 125 moves a second.
func measureLargeScreen() throws {
  let desktop = try Desktop(width: 3840, height: 2160)
  let player = try Player(
    .trimline, Clip.footage.path(), on: desktop, options: ["--geometry=3840x2160+0+0", "--scale=2"])
  try player.waitUntilPrepared()
  try player.show(frame: 1600)
  let press = player.picture.point(0.1, 0.5)
  try desktop.xdotool("mousemove \(press.x) \(press.y) mousedown 1 sleep 1.5")
  let card = try player.area("preview")
  let moves = (1...500).flatMap { ["mousemove", "\(press.x + 4 * $0)", "\(press.y)", "sleep", "0.008"] }
  let hand = try Program(["xdotool"] + moves, environment: desktop.environment)
  var seen = Set<Int?>()
  let start = now
  while hand.isRunning {
    seen.insert(desktop.frameNumber(in: card))
    pause(0.002)
  }
  report("previews a second in a rewind", (Double(seen.subtracting([nil]).count) / (now - start)).text)
}

/// Tells the full picture of the grainy clip from a proxy, which has lost the grain.
private struct Viewer {
  private let player: Player
  private var leastGrain = 0.0

  init(_ player: Player) throws {
    self.player = player
    try player.waitUntilPrepared()
    pause(1)
    try player.show(frame: 60)
    pause(1.5)
    leastGrain = grain * 0.5
  }

  /// How much neighbouring pixels differ, with the edges of shapes left out.
  private var grain: Double {
    let start = player.picture.point(0.1, 0.3)
    let greens = (0..<900).map { player.desktop.colour(at: (start.x + $0, start.y))[1] }
    let slopes: [Int] = zip(greens.dropFirst(), greens).map(-)
    let bends: [Int] = zip(slopes.dropFirst(), slopes).map(-)
    return bends.map { Double(abs($0)) }.filter { $0 < 12 }.mean
  }

  var sharpFrame: Int? {
    let frame = player.shown
    return grain >= leastGrain && player.shown == frame ? frame : nil
  }

  /// Milliseconds until the frame is sharp.
  @discardableResult
  func show(_ frame: Int) throws -> Double {
    let start = now
    try player.seek(frame: frame)
    return try milliseconds(since: start) { sharpFrame == frame }
  }

  /// The same from a click on the strip, about there.
  func click(_ frame: Int) throws -> Double {
    let before = try player.state().frame
    try player.desktop.move(to: player.area("strip").point(Double(frame) / 1800))
    pause(0.5)
    try player.desktop.xdotool("click 1")
    defer { pause(0.5) }
    return try milliseconds {
      let wanted = try player.state().frame
      return wanted != before && sharpFrame == wanted
    }
  }
}
