import Foundation
import TestSupport
import Testing

struct CacheStress {
  enum Mishap: CaseIterable {
    case flip, truncate, remove, swap, clear, kill
  }

  /// Each with its number of frames.
  private static let clips = [
    (Clip.plain, 120), (Clip("half-a-minute.mp4", Clip.source(seconds: 32) + Clip.h264), 960),
    (Clip("ten-seconds.webm", Clip.source(seconds: 10) + Clip.vp9), 300),
  ]

  /// Two windows share a cache that is damaged while they fill it, and that is too small for one of them.
  @Test(arguments: Subject.all) func aDamagedCacheNeverLeavesTheWrongFrameOnScreen(subject: Subject) throws {
    let rounds = Subject.count(short: 6, full: 150)
    let desktop = try Desktop(width: 1000)
    let home = try ScratchFolder()
    var subject = subject
    subject.cacheFolder = home.file("cache")
    let previews = home.file("cache/trimline/previews")
    func start(_ side: Int) throws -> StressedWindow {
      let options = ["--geometry", "480x400+\(side * 500)+0", "--paused", "--disk-cache", ["1GB", "400KB"][side]]
      return try StressedWindow(subject, options, in: home.path, on: desktop)
    }
    var windows = try [0, 1].map(start)
    var damaged = 0
    for round in 0..<rounds {
      var random = Subject.generator(round: round)
      let mishap = Mishap.allCases[round % Mishap.allCases.count]
      let (clip, frameCount) = random.pick(Self.clips)
      let doing = "round \(round), \(mishap) with \(clip),"
      let path = try clip.path()
      for window in windows { try window.watching(doing) { try open(path, in: window) } }
      try? waitUntil("something is stored", seconds: 5) { try windows[0].state()["prepared"] as? Double ?? 0 > 0 }
      switch mishap {
      case .clear: try subject.start(["--clear-cache"], in: home.path).finishCleanly(doing)
      case .kill:
        windows[0].program.send(SIGKILL)
        try windows[0].program.finishCleanly(doing, statuses: [128 + SIGKILL])
        windows[0] = try start(0)
      default: damaged += damage(previews, by: mishap, &random)
      }
      // One window goes on with the files that it holds, and the other reads them afresh.
      let reopened = mishap == .kill ? 0 : random.number(0...1)
      for (side, window) in windows.enumerated() {
        try window.watching(doing) {
          if side == reopened { try open(path, in: window) }
          for _ in 0..<2 { try show(random.number(0...frameCount - 1), in: window, atX: side * 500, on: desktop) }
        }
      }
    }
    for window in windows { try window.quit("a window of the damaged cache") }
    #expect(damaged > 0, "nothing was stored to be damaged")
    subject.report("\(rounds) mishaps to a shared preview cache, \(damaged) files damaged; every jump ended right")
  }

  private func open(_ path: String, in window: StressedWindow) throws { #expect(try window.open(path)) }

  private func show(_ frame: Int, in window: StressedWindow, atX x: Int, on desktop: Desktop) throws {
    try window.command("seek", ["time": "\(frame)f"])
    let video = try #require(try window.area("video"))
    let area = Area(x + video.x, video.y, video.width, video.height)
    try waitUntil("frame \(frame) is drawn, not \(desktop.frameNumber(in: area) ?? -1)", seconds: 60) {
      desktop.frameNumber(in: area) == frame
    }
  }

  /// Changes files in place, so that the windows that hold them open meet the damage. Returns how many.
  private func damage(_ previews: String, by mishap: Mishap, _ random: inout SeededGenerator) -> Int {
    let names = (FileManager.default.subpaths(atPath: previews) ?? []).filter { $0.contains("/") }.sorted()
    let paths = names.map { previews + "/" + $0 }
    return paths.count { path in
      guard random.once(in: 2), var bytes = FileManager.default.contents(atPath: path), !bytes.isEmpty else {
        return false
      }
      switch mishap {
      case .remove: return unlink(path) == 0
      case .truncate: bytes = bytes.prefix(random.number(0...bytes.count - 1))
      case .swap:
        let namesakes = paths.filter { URL(filePath: $0).lastPathComponent == URL(filePath: path).lastPathComponent }
        bytes = FileManager.default.contents(atPath: random.pick(namesakes)) ?? Data()
      default:
        for _ in 0..<random.pick([1, 10, 100]) {
          bytes[random.number(0...bytes.count - 1)] ^= 1 << random.number(0...7)
        }
      }
      return (try? bytes.write(to: URL(filePath: path))) != nil
    }
  }
}
