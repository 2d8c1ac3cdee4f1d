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
    var due = now
    var shown = 290
    // Through the first crossfade and back, twice, at twice the speed of playing.
    return try (0..<280).map { tick in
      let wanted = 360 - abs(70 - tick % 140)
      try player.seek(frame: wanted)
      due += 1.0 / 60
      pause(until: due)
      shown = player.shown ?? shown
      return Double(abs(shown - wanted)) * 1000 / 60
    }.mean
  }
  report("lag in a drag through a crossfade, ms", lags.median.text)
}
