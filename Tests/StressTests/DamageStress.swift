import Foundation
import TestSupport
import Testing

struct DamageStress {
  @Test(arguments: Subject.all) func damagedCopiesOpenOrAreRefusedByName(subject: Subject) throws {
    let rounds = Subject.count(short: 12, full: 500)
    let desktop = try Desktop()
    let home = try ScratchFolder()
    let server = try desktop.startAudioServer()
    defer { server.stop() }
    let window = try StressedWindow(subject, ["--geometry", "480x360+0+0"], in: home.path, on: desktop)
    var opened = 0
    var exported = 0
    for round in 0..<rounds {
      var random = Subject.generator(round: round)
      let folder = try ScratchFolder()
      let clip = random.pick(Clip.awkward).clip
      let name = "\(round)-\(clip)"
      let bytes = try damaged(clip, &random)
      let path = try folder.write(bytes, to: name)
      do {
        try window.watching("showing \(name)") {
          guard try window.open(path) else { return }
          opened += 1
          try window.command("seek", ["time": "\(random.number(0...119))f"])
          try window.command("play", ["rate": random.pick([1, 4, -2])])
        }
        // The window plays on meanwhile.
        if try export(name, in: folder, with: subject, &random) { exported += 1 }
        try window.watching("playing \(name)") { _ = try window.state() }
      } catch {
        try Data(bytes).write(to: URL(filePath: NSTemporaryDirectory() + "trimline-" + name))
        throw TestFailure("\(error)\nThe file is kept as \(NSTemporaryDirectory())trimline-\(name).")
      }
      #expect(FileManager.default.contents(atPath: path) == Data(bytes), "\(name) was changed")
    }
    try window.quit("the window of damaged files")
    #expect(opened > 0 && exported > 0, "the damage is too heavy to reach the decoders")
    subject.report("\(rounds) damaged copies; \(opened) opened, \(exported) exported, the others refused by name")
  }

  /// Returns whether a file was written.
  private func export(_ name: String, in folder: ScratchFolder, with subject: Subject, _ random: inout SeededGenerator)
    throws -> Bool
  {
    let start = "\(random.number(0...40))f"
    let mode = random.pick(["exact", "exact", "keyframe", "encode"])
    let effects: [[String]] = mode == "keyframe" ? [] : [["--hide", "16x16@1..2"], ["--speed", "3@1..2"]]
    let edits: [[String]] = [[], [], [], [name]] + effects
    let words =
      random.once(in: 6)
      ? ["frame", name, "--at", start, "-o", "out.png"]
      : ["cut", name, "--start", start, "--end", "\(random.number(41...130))f", "--mode", mode]
        + random.pick(edits) + ["-o", "out." + random.pick(["mp4", "mkv", "mkv", "mov", "ts", "wav"])]
    let doing = words.joined(separator: " ")
    let result = try subject.start(words, in: folder.path).finishCleanly(doing)
    let output = words[words.count - 1]
    #expect(folder.names == (result.status == 0 ? [name, output] : [name]), "\(doing): \(result.errors)")
    let reason = result.errors.split(separator: "\n").last ?? ""
    #expect(result.status == 0 || reason.contains(name) || reason.contains(output), "\(doing): \(reason)")
    return result.status == 0
  }

  /// Cut short, or with bits flipped anywhere or near an end, where the headers and indexes are.
  private func damaged(_ clip: Clip, _ random: inout SeededGenerator) throws -> [UInt8] {
    var bytes = Array(try Data(contentsOf: URL(filePath: clip.path())))
    let last = bytes.count - 1
    if random.once(in: 4) { return Array(bytes.prefix(random.number(1...random.pick([min(last, 6000), last, last])))) }
    let region = random.pick([0...last, 0...min(last, 1500), max(0, last - 5000)...last])
    for _ in 0..<random.pick([1, 3, 10, 100]) { bytes[random.number(region)] ^= 1 << random.number(0...7) }
    return bytes
  }
}
