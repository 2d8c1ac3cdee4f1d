import Formats
import Foundation
import Support
import TestSupport
import Testing

struct SubtitleStress {
  private static let clip = Clip("two-seconds.mp4", Clip.source(seconds: 2) + Clip.h264)

  /// In this process, where a trap ends the test run, and many more cases fit.
  @Test func whatIsReadIsWrittenWithTheSameTimes() throws {
    let rounds = Subject.count(short: 300, full: 25_000)
    var accepted = 0
    for round in 0..<rounds {
      var random = Subject.generator(round: round)
      let (name, bytes) = garbledSubtitles(&random)
      let file: SubtitleFile
      do {
        file = try SubtitleFile(bytes: bytes, named: FilePath(name))
      } catch {
        #expect(error.description.hasPrefix(name) && error.description == error.description.printable, "\(bytes)")
        continue
      }
      accepted += 1
      // A cue shorter than the format's unit has no length once it is written.
      let lasting = file.cues.filter { $0.span.length.seconds > 0.01 }
      guard !lasting.isEmpty else { continue }
      let again = try SubtitleFile(bytes: file.bytes, named: FilePath(name)).cues
      let isKept = lasting.allSatisfy { cue in
        again.contains { abs(($0.span.lowerBound - cue.span.lowerBound).seconds) <= 0.01 }
      }
      #expect(isKept, "\(bytes)")
    }
    #expect(accepted > rounds / 4 && accepted < rounds, "the noise misses the reader: \(accepted)")
    Subject.plain.report("\(rounds) garbled subtitle files; \(accepted) read, the others refused by name")
  }

  /// One window shows and searches each file, while a command cuts, burns or searches it.
  @Test(arguments: Subject.all) func garbledSubtitlesAreUsedOrRefused(subject: Subject) throws {
    let rounds = Subject.count(short: 4, full: 120)
    let desktop = try Desktop()
    let home = try ScratchFolder()
    let window = try StressedWindow(subject, ["--geometry", "640x488+0+0", "--mute"], in: home.path, on: desktop)
    var used = 0
    for round in 0..<rounds {
      var random = Subject.generator(round: round)
      let folder = try ScratchFolder()
      let (name, bytes) = garbledSubtitles(&random)
      try FileManager.default.copyItem(atPath: Self.clip.path(), toPath: folder.file("a.mp4"))
      try folder.write(bytes, to: name)
      let doing = "round \(round), \(name) as \(String(decoding: bytes, as: UTF8.self).debugDescription),"
      try window.watching(doing) {
        #expect(try window.open(folder.file("a.mp4")), "\(doing) kept the video from opening")
        try window.command("play")
        try desktop.xdotool("mousemove 100 100 key ctrl+f o Return")
        if try use(name, in: folder, with: subject, doing, &random) { used += 1 }
        try desktop.xdotool("key Tab ctrl+a \(random.pick(["Delete", "ctrl+k"])) Escape Escape")
        _ = try window.state()
      }
      #expect(FileManager.default.contents(atPath: folder.file(name)) == Data(bytes), "\(doing) was changed")
    }
    try window.quit("the window of garbled subtitles")
    #expect(used > 0, "every file was refused")
    subject.report("\(rounds) garbled subtitle files in the window; \(used) also cut, burned or searched")
  }

  /// Returns whether the command took the file.
  private func use(
    _ name: String, in folder: ScratchFolder, with subject: Subject, _ doing: String, _ random: inout SeededGenerator
  ) throws -> Bool {
    let cut = ["cut", "a.mp4", "--keep", "1..2", "--keep", "0.2..0.9", "--speed", "2@1.5..", "-o", "out.mp4"]
    let words = random.pick([cut, cut + ["--burn-subtitles"], ["find", "a.mp4", "--words", "o"]])
    let result = try subject.start(words + ["--subtitles", name], in: folder.path).finishCleanly("\(doing) \(words)")
    let outputs = folder.names.filter { $0.hasPrefix("out") }
    #expect(result.status == 0 || (result.errors.contains(name) && outputs.isEmpty), "\(doing) \(result.errors)")
    if result.status == 0, words[0] == "cut" { try checkIsIntact(folder.file("out.mp4"), doing) }
    return result.status == 0
  }

  private func garbledSubtitles(_ random: inout SeededGenerator) -> (name: String, bytes: [UInt8]) {
    let (name, sample) = random.pick(Samples.subtitles)
    return (name, random.once(in: 2) ? random.garbledFile(sample) : Array(random.slightlyGarbled(sample).utf8))
  }
}
