import Foundation
import TestSupport

/// Three ranges of 1080p with two crossfades of two seconds, a gain and music.
///
/// Both sides of each crossfade carry the same numbers, so a frame can be read only while they are in step.
func measureReel() throws {
  let footage = try Clip.footage.path()
  let path = try Clip("three-minutes.mp4", "-stream_loop 2 -i \(footage) -c copy").path()
  let ranges = ["150f..360f", "2100f..2280f", "4020f..4200f"].map { "--keep=\($0)" }
  let music = try Clip("music.mp3", "-f lavfi -i sine=440:d=7 -ac 2").path()
  let options = ranges + ["--crossfade=2", "--gain=6@8..11", "--music=\(music)"]
  var audioServer: Program?
  defer { audioServer?.stop() }
  func open() throws -> Player {
    let desktop = try Desktop(width: 1280, height: 960)
    audioServer = try desktop.startAudioServer()
    let player = try Player(.trimline, path, on: desktop, options: options)
    try waitUntil("it is indexed") { try player.state().indexing == nil }
    try player.show(frame: 200)
    pause(1)
    return player
  }

  let counts = try (0..<3).map { _ in
    let player = try open()
    try player.play(rate: 1)
    var seen = Set<Int>()
    try milliseconds {
      if let shown = player.shown { seen.insert(shown) }
      return seen.contains { $0 >= 540 }
    }
    return seen.intersection(240..<540).count
  }
  report("frames shown of 300, 120 in crossfades", counts.map(String.init).joined(separator: ", "))

  let lags = try (0..<3).map { _ in
    let player = try open()
    try player.show(frame: 290)
    // Through the first crossfade and back, twice, at twice the speed of playing.
    return try player.lag(inDragOver: (0..<280).map { 360 - abs(70 - $0 % 140) }, framesPerSecond: 60)
  }
  report("lag in a drag through a crossfade, ms", lags.median.text)
}
