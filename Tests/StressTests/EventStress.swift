import Foundation
import TestSupport
import Testing

struct EventStress {
  private static let actionsPerBurst = 24
  /// Deeper than the file browser can climb in one burst, after which it is closed.
  private static let nest = String(repeating: "a/", count: 3 * actionsPerBurst)

  /// The window is started again and again in one home folder, so that each visit finds what the last one stored.
  @Test(arguments: Subject.all) func randomInputBreaksNothing(subject: Subject) throws {
    let (total, perVisit) = (Subject.count(short: 1500, full: 100_000), Subject.count(short: 750, full: 2500))
    let desktop = try Desktop(width: RandomUser.screen.width, height: RandomUser.screen.height)
    let (server, scratch) = (try desktop.startAudioServer(), try ScratchFolder())
    defer { server.stop() }
    let home = scratch.file(Self.nest + "home")
    var sources = ["text.mp4": Data("no video".utf8), "list.csv": Data(Samples.lists[0].utf8)]
    sources["plain.srt"] = Data(Samples.subtitles[0].1.utf8)
    let mark = Clip("mark.png", "-f lavfi -i color=red@0.5:s=40x20,format=rgba -frames:v 1")
    for clip in Clip.awkward.map(\.clip).filter({ Self.names.contains($0.description) }) + [mark] {
      sources[clip.description] = try Data(contentsOf: URL(filePath: clip.path()))
    }
    for (name, data) in sources { try scratch.write(data, to: Self.nest + "home/videos/" + name) }
    let good = Self.names.sorted()
    let files = (sources.keys.sorted() + good + good + ["", "missing.mp4"]).map { home + "/videos/" + $0 }

    var (sent, visits, written) = (0, 0, 0)
    var (seen, garbled): ([String: Int], [String]) = ([:], [])
    while sent < total {
      for name in ["exports", "takes"] {
        try FileManager.default.createDirectory(atPath: home + "/" + name, withIntermediateDirectories: true)
      }
      var user = RandomUser(random: Subject.generator(round: visits), files: files)
      let options = user.options()
      let doing = "visit \(visits), \(options.joined(separator: " ").replacing(home + "/", with: "")),"
      let window = try StressedWindow(subject, options, in: home, on: desktop)
      try window.watching(doing) {
        do {
          try visit(window, as: &user, events: perVisit, on: desktop, sent: &sent, seen: &seen)
        } catch {
          // The help can run “Quit”. Any other ending has another status, or leaves the socket behind.
          guard let ending = try? window.program.finish(within: 10), ending.status <= 1, window.hasClosedSocket,
            !ending.errors.contains("the display has gone away")
          else { throw error }
        }
      }
      try leave(window, as: &user, on: desktop, doing)
      written += try checkAndRemoveOutputs(in: scratch, sources: sources, doing)
      // A garbled file is never written to again, so it stays for one visit only.
      for path in garbled { try? FileManager.default.removeItem(atPath: path) }
      garbled = try garbleStoredFiles(in: home, &user.random)
      visits += 1
    }
    #expect(seen["playing"] != nil && seen["ready"] != nil, "the input does not reach the player: \(seen)")
    subject.report(
      "found the window " + seen.sorted { $0.value > $1.value }.map { "\($0) \($1)" }.joined(separator: ", "))
    subject.report(
      "\(sent) pointer, key, resize and socket events in \(visits) windows; \(written) files written, all intact")
  }

  private static let names: Set = [
    "plain.mp4", "open-gop-hevc.mp4", "variable-rate.mp4", "repeated-times.webm", "interlaced.ts", "mpeg4.avi",
    "raw.h264",
  ]

  /// `sent` counts the events, and `seen` what the window was doing after each burst.
  private func visit(
    _ window: StressedWindow, as user: inout RandomUser, events: Int, on desktop: Desktop, sent: inout Int,
    seen: inout [String: Int]
  ) throws {
    var state = try window.state()
    let id = try desktop.xdotool("search --sync --onlyvisible --class trimline").trimmingCharacters(in: .newlines)
    try desktop.xdotool("windowfocus \(id)")
    let limit = sent + events
    while sent < limit {
      let targets = Self.areas(in: state["layout"] ?? [])
      let steps = (0..<Self.actionsPerBurst).flatMap { _ in user.action(window: id, targets: targets) }
      let requests = try (0..<4).map { _ in try user.request() }
      let words = steps.joined(separator: " ").split(separator: " ").map(String.init)
      let hands = try Program(["xdotool"] + words, environment: desktop.environment)
      for line in requests {
        guard try window.ask(line)["ok"] != nil else { throw TestFailure("no verdict on \(line)") }
        // Playing seldom outlasts a burst, so looking only after each could miss it altogether.
        if seen["playing"] == nil, try Self.activities(in: window.state()).contains("playing") { seen["playing"] = 1 }
      }
      guard try hands.finish().status == 0 else { throw TestFailure("xdotool failed: \(hands.result.errors)") }
      sent += steps.count + requests.count
      // Now and then, time for a held button to count as one, for sound to start and for an export to end.
      if user.random.once(in: 12) { usleep(450_000) }
      if user.random.once(in: 6) {
        try? waitUntil("the export ends", seconds: 3) {
          try !Self.activities(in: window.state()).contains("export-running")
        }
      }
      // The first answer may be older than the last of the X events.
      for _ in 0..<2 { state = try window.state() }
      for activity in Self.activities(in: state) { seen[activity, default: 0] += 1 }
      guard state["sheet"] as? String == "browser" else { continue }
      try waitUntil("the browser closes") {
        try desktop.xdotool("key Escape")
        state = try window.state()
        return state["sheet"] as? String != "browser"
      }
    }
  }

  private func leave(_ window: StressedWindow, as user: inout RandomUser, on desktop: Desktop, _ doing: String) throws {
    try desktop.xdotool([1, 2, 3, 8, 9].map { "mouseup \($0)" }.joined(separator: " "))
    switch user.random.number(1...4) {
    case 1 where window.program.isRunning:
      window.program.send(SIGTERM)
      try window.program.finishCleanly(doing, statuses: [130])
    case 2:
      try desktop.xdotool("key \(RandomUser.quitKey) \(RandomUser.quitKey)")
      try window.quit(doing)
    default: try window.quit(doing)
    }
  }

  /// Returns how many files there were.
  private func checkAndRemoveOutputs(in scratch: ScratchFolder, sources: [String: Data], _ doing: String) throws -> Int
  {
    let videos = scratch.file(Self.nest + "home/videos/")
    for (name, data) in sources {
      #expect(FileManager.default.contents(atPath: videos + name) == data, "\(doing) changed \(name)")
    }
    let found = try run(["find", scratch.path, "-type", "f", "-not", "-path", "*/home/.*/*", "-print0"]).output
    let outputs = Set(found.split(separator: "\0").map(String.init)).subtracting(sources.keys.map { videos + $0 })
    for path in outputs {
      #expect(!path.hasSuffix(".part"), "\(doing) left \(path)")
      if ![".csv", ".trimline", ".otio", ".srt"].contains(where: path.hasSuffix) { try checkIsIntact(path, doing) }
      try FileManager.default.removeItem(atPath: path)
    }
    return outputs.count
  }

  /// Some of the settings and the saved ranges, for the next visit to read.
  private func garbleStoredFiles(in home: String, _ random: inout SeededGenerator) throws -> [String] {
    let found = try Program(["find", home + "/.config", home + "/.state", "-type", "f"]).finish().output
    let chosen = found.split(separator: "\n").map(String.init).sorted().filter { _ in random.once(in: 4) }
    for path in chosen {
      let text = String(decoding: try Data(contentsOf: URL(filePath: path)), as: UTF8.self)
      let bytes = random.once(in: 2) ? Array(random.renumbered(text).utf8) : random.garbledFile(text)
      try Data(bytes).write(to: URL(filePath: path))
    }
    return chosen
  }

  private static func activities(in state: [String: Any]) -> Set<String> {
    let cells = (state["cells"] as? [[String: Any]] ?? []).map { $0["status"] }
    let export = ((state["export"] as? [String: Any])?["status"] as? String).map { "export-" + $0 }
    let names = [
      state["status"], state["sheet"], state["gesture"], state["playing"] as? Bool == true ? "playing" : nil, export,
    ]
    return Set((names + cells).compactMap { $0 as? String }).subtracting(["none"])
  }

  private static func areas(in value: Any) -> [Area] {
    if let members = value as? [String: Any] { return members.sorted { $0.key < $1.key }.flatMap { areas(in: $1) } }
    if let sides = value as? [Int], sides.count == 4 { return [Area(sides[0], sides[1], sides[2], sides[3])] }
    return (value as? [Any] ?? []).flatMap(areas)
  }
}
