import Foundation
import TestSupport

/// 200 files of two seconds of 1080p on one timeline.
func measureJoin() throws {
  let piece = try Clip("piece.mp4", "-i \(try Clip.footage.path()) -t 2 -c copy").path()
  let folder = try ScratchFolder()
  defer { withExtendedLifetime(folder) {} }
  let paths = (0..<200).map { folder.file("\($0).mp4") }
  for path in paths { try FileManager.default.copyItem(atPath: piece, toPath: path) }
  func open() throws -> Player { try Player(.trimline, paths[0], joining: Array(paths.dropFirst())) }

  let rounds = try (0..<7).map { _ in (one: try Player(.trimline, paths[0]).launchTime, all: try open().launchTime) }
  let one = rounds.map(\.one).median
  let all = rounds.map(\.all).median
  report("first frame, ms", "one file \(one.text), 200 files \(all.text), ratio \((all / one).ratioText)")

  let start = now
  let player = try open()
  try waitUntil("all are on the timeline", seconds: 300) {
    pause(0.1)
    let state = try JSONSerialization.jsonObject(with: Data(player.ask(#""state""#).utf8)) as? [String: Any]
    return (state?["state"] as? [String: Any])?["duration"] as? Double ?? 0 > 399
  }
  report("all on the timeline, s", (now - start).text)
  var random = SeededGenerator(seed: 4)
  for _ in 0..<30 {
    try player.seek(frame: .random(in: 0..<11_000, using: &random))
    pause(0.3)
  }
  try player.play(rate: 1)
  report("longest wait for a picture in play, ms", try player.longestWait(during: 10).text)
  let threads = try FileManager.default.contentsOfDirectory(atPath: "/proc/\(player.program.id)/task").count
  report("after 30 jumps and that play", "peak memory \(player.program.megabytes("VmHWM").text) MB, \(threads) threads")
}

extension Player {
  /// The most milliseconds for which one frame stays on screen.
  fileprivate func longestWait(during seconds: Double) throws -> Double {
    let end = now + seconds
    var waits: [Double] = []
    while now < end {
      let current = shown
      waits.append(try milliseconds { shown != current })
    }
    // The first includes the start.
    return waits.dropFirst().max() ?? .nan
  }
}
