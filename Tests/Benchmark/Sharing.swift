import Foundation
import TestSupport

let coreCount = ProcessInfo.processInfo.activeProcessorCount

/// What the user waits for while other programs want every core, and playing while trimline itself does.
func measureBusyMachine() throws {
  let source = try Clip.footage.path()
  func fillStrip() throws -> Double {
    let start = now
    let player = try Player(.trimline, source)
    let strip = try player.area("strip")
    // Every thumbnail has bright colours in its upper part, and an empty tile has none.
    return try milliseconds(since: start) {
      (0..<20).allSatisfy { player.desktop.colour(at: strip.point((Double($0) + 0.5) / 20, 0.25)).max() ?? 0 > 120 }
    } / 1000
  }
  let idle = try fillStrip()
  do {
    let player = try Player(.trimline, source, options: ["--mode=encode"])
    try player.waitUntilPrepared()
    try player.ask(#""export","path":"\#(player.desktop.folder.file("out.mp4"))""#)
    try player.play(rate: 1)
    pause(1)
    report("frames of 240 played during an export", player.countFrames(for: 8).text)
  }
  let others = try (0..<coreCount).map { _ in try Program(["sh", "-c", "while :; do :; done"]) }
  defer { for other in others { other.stop() } }
  try report("filling the strip, s", "busy \(fillStrip().text), idle \(idle.text)")
  let range = ["--start=9", "--end=29"]
  let byCommand = try seconds([RunningWindow.programPath, "cut", source] + range + ["-o"], rounds: 1)
  let player = try Player(.trimline, source, options: range)
  let start = now
  try player.ask(#""export","path":"\#(player.desktop.folder.file("out.mp4"))""#)
  try waitUntil("the export is done", seconds: 10 * byCommand) {
    pause(0.05)
    return try player.state().export?.status == "done"
  }
  report("exporting 20 s, s", "from the window \((now - start).text), by command \(byCommand.text)")
}

/// Each long job on 1, 2, 4 and so on of the cores, and on all.
func measureScaling() throws {
  let source = try Clip.footage.path()
  let program = RunningWindow.programPath
  let ranges = stride(from: 1, to: 58, by: 16).flatMap { ["--keep", "\($0)..\($0 + 8).5"] }
  func command(_ words: [String], to name: String = "out.mp4") -> ([String]) throws -> Double {
    { launcher in try seconds(launcher + [program] + words + ["-o"], rounds: 1, name: name) }
  }
  let jobs: KeyValuePairs<String, ([String]) throws -> Double> = [
    "preparing a minute": { launcher in
      let start = now
      try Player(.trimline, source, launcher: launcher).waitUntilPrepared()
      return now - start
    },
    "finding its scenes": { launcher in
      let start = now
      try run(launcher + [program, "find", source, "--scenes"])
      return now - start
    },
    "cutting four ranges": command(["cut", source] + ranges),
    "cropping 16 s, H.264": command(["cut", source, "--end=16", "--crop=1280x720+0+0"]),
    "cropping 16 s, VP9": command(["cut", source, "--end=16", "--crop=1280x720+0+0"], to: "out.webm"),
  ]
  let counts = Array(sequence(first: 1) { $0 < coreCount ? min(coreCount, $0 * 2) : nil })
  for (name, job) in jobs {
    let times = try counts.map { try job(["taskset", "--cpu-list", "0-\($0 - 1)"]) }
    let figures = zip(counts, times).map { "\($1.text) on \($0) (\((times[0] / $1).ratioText)x)" }
    report(name + ", s", figures.joined(separator: ", "))
  }
}
