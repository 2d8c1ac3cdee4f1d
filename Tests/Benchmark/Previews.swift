import Foundation
import TestSupport

/// Jumps anywhere in ten minutes: before the preview track is made, after, and on opening the file again.
func comparePreviews() throws {
  let path = try Clip.tenMinutes().path()
  // Each repeat of the clip lasts as long as its sound, which is a little longer than its frames.
  let probe = ["ffprobe", "-v", "error", "-select_streams", "v", "-show_entries", "packet=pts_time", "-of", "csv=p=0"]
  let starts = try run(probe + [path]).output.split(separator: "\n").compactMap { Double($0) }.sorted()
  let desktop = try Desktop(width: 1280, height: 960)
  func measure(_ name: String, _ player: Player, seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    let times = try (0..<12).map { _ in Int.random(in: starts.indices, using: &random) }
      .map { try player.timeJump(to: $0, at: starts[$0]) }
    report("\(name), ms", "right frame \(times.map(\.right).mean.text), full quality \(times.map(\.full).mean.text)")
  }
  do {
    let start = now
    let player = try Player(.trimline, path, on: desktop)
    try player.waitUntilPrepared()
    report("preparing ten minutes, s", "\((now - start).text); processor time \(player.program.processorSeconds.text)")
    try measure("jump when prepared", player, seed: 1)
    let cache = desktop.folder.file(".cache")
    let bytes = (FileManager.default.subpaths(atPath: cache) ?? []).map { megabytes(of: cache + "/" + $0) }.reduce(0, +)
    report(
      "MB",
      "cache \(bytes.text) of a file of \(megabytes(of: path).text); peak memory \(player.program.megabytes("VmHWM").text)"
    )
  }
  let cases: [(name: String, kind: Player.Kind, desktop: Desktop?)] = [
    ("jump 1 s after opening again", .trimline, desktop), ("jump 1 s after a first opening", .trimline, nil),
    ("jump in mpv", .mpv, nil),
  ]
  for (name, kind, desktop) in cases {
    let player = try Player(kind, path, on: desktop)
    pause(1)
    try measure(name, player, seed: 2)
  }
}

func comparePhoneFootage() throws {
  try compare(
    on: Clip.phone.path(),
    [
      "between pictures in play, ms": { player in
        pause(1)
        try player.play(rate: 1)
        pause(1)
        return 3500 / player.countFrames(for: 3.5)
      },
      "jump 1 s after opening, ms": { player in
        var random = SeededGenerator(seed: 3)
        pause(1)
        return try (0..<12).map { _ in try player.show(frame: .random(in: 0..<600, using: &random), repeatingAfter: 120)
        }.mean
      },
    ])
}

private func megabytes(of path: String) -> Double {
  var status = stat()
  return stat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFREG ? Double(status.st_size) / 1e6 : 0
}

extension Player {
  /// Milliseconds until the frame is on screen, and until its picture changes once more, if it does within 1.5 s.
  fileprivate func timeJump(to frame: Int, at time: Double) throws -> (right: Double, full: Double) {
    func grain() -> [[Int]] { (600..<640).map { desktop.colour(at: ($0, 200)) } }
    let start = now
    let right = try show(frame: frame, at: time, repeatingAfter: 1800)
    let first = grain()
    let later = try milliseconds(since: start) { grain() != first || now - start > 1.5 }
    return (right, grain() == first ? right : later)
  }
}
