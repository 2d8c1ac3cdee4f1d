import Editor
import Formats
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

@testable import trimline

struct TextStress {
  private let index = FrameIndex(frameCount: 120, framesPerSecond: 30)!

  /// In this process, where a trap ends the test run, and many more cases fit.
  @Test func theParsersTakeAnyText() throws {
    let rounds = Subject.count(short: 1000, full: 25_000)
    var accepted = ["times": 0, "lists": 0, "settings": 0, "options": 0, "requests": 0]
    for round in 0..<rounds {
      var random = Subject.generator(round: round)
      let outcomes = [
        "times": readTime(&random), "lists": try readList(&random), "settings": readSettings(&random),
        "options": readOptions(&random), "requests": readRequest(&random),
      ]
      for (kind, isAccepted) in outcomes where isAccepted { accepted[kind, default: 0] += 1 }
    }
    #expect(accepted.values.allSatisfy { $0 > rounds / 50 && $0 < rounds }, "the noise misses a parser: \(accepted)")
    Subject.plain.report("\(rounds) random texts into each of \(accepted.keys.sorted().joined(separator: ", "))")
  }

  /// What a parser lets through must not trouble the code behind it either.
  @Test(arguments: Subject.all) func oddOptionsAndListsAreExportedOrRefused(subject: Subject) throws {
    let rounds = Subject.count(short: 10, full: 200)
    let clip = try Clip("two-seconds.mp4", Clip.source(seconds: 2) + Clip.h264).path()
    var written = 0
    for round in 0..<rounds {
      var (random, folder) = (Subject.generator(round: round), try ScratchFolder())
      var options = (0..<random.number(1...3)).flatMap { _ in random.pick(Samples.exportOptions) }
      // A valid picture of this many lines is merely slow.
      options = options.map { random.renumbered($0) }.map { $0 == "16384" ? "2" : $0 }
      if random.once(in: 4) {
        options += ["--ranges", try folder.write(random.garbledFile(random.pick(Samples.lists)), to: ".list")]
      }
      let words = ["cut", clip, "-o", "out." + random.pick(Samples.exportTypes)] + options
      let doing = "round \(round), \(words.joined(separator: " ")),"
      let result = try subject.start(words, in: folder.path).finishCleanly(doing, statuses: [0, 1, 2])
      let outputs = folder.names.filter { $0 != ".list" }
      #expect(outputs.isEmpty == (result.status != 0), "\(doing) left \(outputs): \(result.errors)")
      #expect(result.status == 0 || result.errors.hasPrefix("trimline: "), "\(doing) gave no reason")
      for name in outputs { try checkIsIntact(folder.file(name), doing) }
      written += outputs.count
    }
    subject.report("\(rounds) cuts with odd options and lists; \(written) files written, all intact")
  }

  private func readTime(_ random: inout SeededGenerator) -> Bool {
    let text =
      random.once(in: 4) ? random.scraps() : String(decoding: random.garbled(random.pick(Samples.times)), as: UTF8.self)
    guard let position = Position(text) else { return false }
    #expect((0..<120).contains(index.frame(at: position)), "\(text)")
    if case .time(let time) = position, case .time(let again) = Position(time.clockText) ?? .frame(0) {
      #expect(abs((again - time).ticks) <= Time.tolerance.ticks, "\(text)")
    }
    return true
  }

  private func readList(_ random: inout SeededGenerator) throws -> Bool {
    let bytes = random.garbledFile(random.pick(Samples.lists))
    guard let ranges = try? RangeList(bytes: bytes).selections(in: index) else { return false }
    let again = try RangeList(bytes: RangeList.csv(of: ranges, in: index)).selections(in: index)
    #expect(again.map(\.selection.frames) == ranges.map(\.selection.frames), "\(bytes)")
    #expect(again.map(\.name) == ranges.map(\.name), "\(bytes)")
    return true
  }

  private func readSettings(_ random: inout SeededGenerator) -> Bool {
    let bytes = random.garbledFile(Samples.settings)
    var settings = Settings(bytes: bytes)
    guard settings.problems.isEmpty else { return false }
    settings.set("volume", to: "25")
    #expect(Settings(bytes: Array(settings.text.utf8)).volume == 0.25, "\(bytes)")
    return true
  }

  /// Only parsed: nothing that these name is opened.
  private func readOptions(_ random: inout SeededGenerator) -> Bool {
    let values =
      Samples.times + Samples.exportOptions.compactMap(\.last) + ["640x480+1+2", "2x2", "#123", "screen:9x9+0+0"]
    let words = (0..<random.number(1...2)).flatMap { _ in
      let name = "--" + random.pick(Option.allCases).rawValue
      return [random.once(in: 8) ? random.garbled(name) : Array(name.utf8), random.garbled(random.pick(values))]
    }
    guard let arguments = try? Arguments(words) else { return false }
    let results: [Any?] = [try? WindowOptions(arguments), try? arguments.exportOptions(), try? arguments.keptSpans()]
    return results.allSatisfy { $0 != nil }
  }

  private func readRequest(_ random: inout SeededGenerator) -> Bool {
    let request: Request? = try? decodeJSON(random.garbled(random.pick(Samples.requests))[...])
    return request != nil
  }
}
