import Foundation
import TestSupport

/// 1080p30 at a low bit rate, so that two hours fit a modest disk.
private func lightFootage(minutes: Int, ending: String) throws -> String {
  let piece = try Clip("light.mp4", Clip.source(size: "1920x1080", seconds: 20) + Clip.h264 + " -g 200 -b:v 1M").path()
  return try Clip("\(minutes)-minutes.\(ending)", "-stream_loop \(minutes * 3 - 1) -i \(piece) -c copy").path()
}

func measureLongFiles() throws {
  for ending in ["mp4", "mkv", "ts"] {
    let paths = try [1, 120].map { try lightFootage(minutes: $0, ending: ending) }
    let rounds = try (0..<7).map { _ in try paths.map { try Player(.trimline, $0).launchTime } }
    let short = rounds.map { $0[0] }.median
    let long = rounds.map { $0[1] }.median
    let start = now
    let player = try Player(.trimline, paths[1])
    guard try player.ask(#""select","start":3600,"end":3660"#).contains(#""ok":true"#) else {
      throw TestFailure("cannot trim at once")
    }
    let indexed = try milliseconds(since: start) { try !player.ask(#""state""#).contains("indexing") }
    report(
      "first frame of \(ending), ms",
      "1 minute \(short.text), 2 hours \(long.text), ratio \((long / short).ratioText); indexed after \(indexed.text)"
    )
  }
}

/// Ten minutes of drags and jumps through a long file, while its preview track grows.
func measureSoak() throws {
  let player = try Player(.trimline, Clip.tenMinutes().path())
  var random = SeededGenerator(seed: 2)
  let readings = try (0..<10).map { _ in
    let end = now + 60
    while now < end {
      let start = Int.random(in: 0..<18_000, using: &random)
      let step = Int.random(in: -6...6, using: &random)
      for tick in 0..<120 {
        try player.seek(frame: start + tick * step)
        pause(1.0 / 60)
      }
      pause(.random(in: 0...3, using: &random))
    }
    return player.program.megabytes("VmRSS").text
  }
  report(
    "memory after each minute, MB", readings.joined(separator: " ") + "; peak \(player.program.megabytes("VmHWM").text)"
  )
}

/// 4K HEVC at 60 frames a second, with a steady tone.
func measureOverload() throws {
  let piece = Clip(
    "4k.mp4",
    Clip.source(size: "3840x2160", rate: "60", seconds: 1, filter: "noise=c0s=6:c0f=t") + Clip.hevc
      + ":keyint=60 -b:v 60M -pix_fmt yuv420p10le -an")
  let clip = Clip(
    "4k-long.mp4",
    "-stream_loop 14 -i \(try piece.path()) -f lavfi -i aevalsrc=0.5*sin(2*PI*500*t):s=48000:d=15 -c:v copy")
  let desktop = try Desktop(width: 1280, height: 960)
  let server = try desktop.startAudioServer()
  defer { server.stop() }
  let player = try Player(.trimline, clip.path(), on: desktop)
  try player.play(rate: 1)
  pause(1)
  let recorder = try Program(
    ["parec", "-d", "test.monitor", "--format=float32le", "--channels=1", "--rate=48000"],
    environment: desktop.environment)
  var answers = [Double]()
  var pictures = 0.0
  var last = player.shown
  let end = now + 10
  while now < end {
    let start = now
    try player.ask(#""state""#)
    answers.append((now - start) * 1000)
    if let shown = player.shown, shown != last {
      pictures = pictures + 1
      last = shown
    }
    pause(0.005)
  }
  let samples = recorder.result.data.withUnsafeBytes { Array($0.bindMemory(to: Float.self)) }
  let gaps = stride(from: 0, to: samples.count - 96, by: 96).count { samples[$0..<$0 + 96].max() ?? 0 < 0.05 }
  report(
    "4K HEVC at 60 frames/s",
    "\((pictures / 10).text) pictures/s; \(gaps * 2) ms of silence in \(samples.count / 48) ms of sound")
  report(
    "answer to a request meanwhile, ms", "median \(answers.median.text), 99th percentile \(answers.percentile(99).text)"
  )
}
