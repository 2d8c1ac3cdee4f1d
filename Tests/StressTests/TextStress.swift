import EditModel
import Editor
import Formats
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Application
@testable import trimline

struct TextStress {
  private static let clip = Clip("two-seconds.mp4", Clip.source(seconds: 2) + Clip.h264)
  private static let unlikeClip = Clip("unlike.webm", Clip.source(size: "120x90", rate: "25", seconds: 2) + Clip.vp9)

  private let index = FrameIndex(frameCount: 120, framesPerSecond: 30)!

  /// In this process, where a trap ends the test run, and many more cases fit.
  @Test func theParsersTakeAnyText() throws {
    let rounds = Subject.count(short: 1000, full: 25_000)
    var accepted = ["times": 0, "lists": 0, "settings": 0, "options": 0, "requests": 0, "edits": 0]
    for round in 0..<rounds {
      var random = Subject.generator(round: round)
      let outcomes = [
        "times": readTime(&random), "lists": try readList(&random), "settings": readSettings(&random),
        "options": readOptions(&random), "requests": readRequest(&random), "edits": try readEdit(&random),
      ]
      for (kind, isAccepted) in outcomes where isAccepted { accepted[kind, default: 0] += 1 }
    }
    #expect(accepted.values.allSatisfy { $0 > rounds / 50 && $0 < rounds }, "the noise misses a parser: \(accepted)")
    Subject.plain.report("\(rounds) random texts into each of \(accepted.keys.sorted().joined(separator: ", "))")
  }

  /// What a parser lets through must not trouble the code behind it either.
  @Test(arguments: Subject.all) func oddOptionsAndListsAreExportedOrRefused(subject: Subject) throws {
    let rounds = Subject.count(short: 10, full: 200)
    let clip = try Self.clip.path()
    var written = 0
    for round in 0..<rounds {
      var random = Subject.generator(round: round)
      let folder = try ScratchFolder()
      var options = (0..<random.number(1...3)).flatMap { _ in random.pick(Samples.exportOptions) }
      // A valid picture of this many lines is merely slow.
      options = options.map { random.renumbered($0) }.map { $0 == "16384" ? "2" : $0 }
      if random.once(in: 4) {
        options += ["--ranges", try folder.write(random.garbledFile(random.pick(Samples.lists)), to: ".list")]
      }
      let others = random.once(in: 3) ? [random.pick([clip, try Self.unlikeClip.path()])] : []
      let words = ["cut", clip] + others + ["-o", "out." + random.pick(Samples.exportTypes)] + options
      let doing = "round \(round), \(words.joined(separator: " ")),"
      let result = try subject.start(words, in: folder.path).finishCleanly(doing, statuses: [0, 1, 2])
      let outputs = folder.names.filter { $0 != ".list" }
      #expect(outputs.isEmpty == (result.status != 0), "\(doing) left \(outputs): \(result.errors)")
      #expect(result.status == 0 || result.errors.hasPrefix("trimline: "), "\(doing) gave no reason")
      for name in outputs { try checkIsIntact(folder.file(name), doing) }
      written += outputs.count
    }
    #expect(written > 0, "every cut was refused")
    subject.report("\(rounds) cuts with odd options and lists; \(written) files written, all intact")
  }

  /// Only numbers change in these, so that no path leads out of the folder.
  @Test(arguments: Subject.all) func oddEditsAreExportedOrRefused(subject: Subject) throws {
    let rounds = Subject.count(short: 3, full: 100)
    var written = 0
    for round in 0..<rounds {
      var random = Subject.generator(round: round)
      let folder = try ScratchFolder()
      try FileManager.default.copyItem(atPath: Self.clip.path(), toPath: folder.file("a.mp4"))
      try FileManager.default.copyItem(atPath: Self.unlikeClip.path(), toPath: folder.file("b.webm"))
      var text: [UInt8] = []
      while (try? Edit(fileBytes: text, in: FilePath("/"))) == nil {
        text = Array(random.slightlyRenumbered(Samples.edit).utf8)
      }
      try folder.write(text, to: "e.trimline")
      let output = "out." + random.pick(Samples.exportTypes + ["otio"])
      let doing = "round \(round), \(String(decoding: text, as: UTF8.self)) as \(output),"
      let result = try subject.start(["cut", "e.trimline", "-o", output], in: folder.path).finishCleanly(doing)
      #expect(folder.names.count == (result.status == 0 ? 4 : 3), "\(doing) left \(folder.names): \(result.errors)")
      guard result.status == 0 else { continue }
      written += 1
      if output != "out.otio" { try checkIsIntact(folder.file(output), doing) }
    }
    #expect(written > 0, "every edit was refused")
    subject.report("\(rounds) odd edits; \(written) files written, all intact")
  }

  /// Only parsed: nothing that these name is opened.
  private func readEdit(_ random: inout SeededGenerator) throws -> Bool {
    let sample = random.slightlyRenumbered(Samples.edit)
    let bytes = random.once(in: 2) ? random.garbledFile(sample) : Array(sample.utf8)
    let folder = FilePath("/edits")
    let edit: Edit
    do {
      edit = try Edit(fileBytes: bytes, in: folder)
    } catch {
      #expect(error.description == error.description.printable, "\(error) for \(bytes)")
      return false
    }
    let again = try Edit(fileBytes: edit.fileBytes(in: folder), in: folder)
    #expect(again.ranges == edit.ranges && again.effects.spans == edit.effects.spans, "\(bytes)")
    let now = edit.refitted(to: edit.sources.map { _ in index.duration })
    let join = try #require(Join(edit.sources.map { _ in index }))
    #expect(Composition(now, in: join).frameCount > 0, "\(bytes)")
    return true
  }

  private func readTime(_ random: inout SeededGenerator) -> Bool {
    let text =
      random.once(in: 4) ? random.scraps() : String(decoding: random.garbled(random.pick(Samples.times)), as: UTF8.self)
    if let expected = Self.plainMeaning(of: text) { #expect(Position(text) == expected, "\(text)") }
    guard let position = Position(text) else { return false }
    #expect(text.lowercased().allSatisfy { $0.isWhitespace || "0123456789.,:hminsf".contains($0) }, "\(text)")
    if case .time(let time) = position, case .time(let again) = Position(time.clockText) ?? .frame(0) {
      #expect(abs((again - time).ticks) <= Time.tolerance.ticks, "\(text)")
    }
    return true
  }

  /// The commonest spellings, read independently of the product.
  private static func plainMeaning(of text: String) -> Position? {
    if let frame = text.wholeMatch(of: /([0-9]{1,9})f/) { return .frame(Int(frame.1)!) }
    guard let time = text.wholeMatch(of: /(?:([0-9]{1,4}):)?([0-5]?[0-9])(?:[.,]([0-9]{1,3}))?/) else { return nil }
    let milliseconds = Int64((String(time.3 ?? "") + "000").prefix(3))!
    let seconds = Int64(time.1 ?? "0")! * 60 + Int64(time.2)!
    return .time(Time(ticks: (seconds * 1000 + milliseconds) * Time.tolerance.ticks))
  }

  /// However a spreadsheet spells and encodes a list, it names the same frames.
  @Test func everyDialectOfAListGivesItsOwnFrames() throws {
    for round in 0..<Subject.count(short: 300, full: 10_000) {
      var random = Subject.generator(round: round)
      let separator = random.pick([",", ";", "\t"])
      let mark = separator == "," ? "." : random.pick([".", ","])
      let columns = random.pick([[0, 1, 2], [2, 0, 1], [1, 2, 0]])
      var rows = [["Start", "End", "Name"]]
      var expected: [String] = []
      for _ in 0..<random.number(1...5) {
        let start = random.number(0...29)
        let end = start + random.number(1...10)
        let name = random.pick(["a", "niño", "5 €", "x\(separator)y", "\"b\"", ""])
        let times = [start, end].map {
          random.pick(["\($0 / 10)\(mark)\($0 % 10)", "0:0\($0 / 10)\(mark)\($0 % 10)00", "\($0 * 3)f"])
        }
        rows.append(times + ["\"" + name.replacing("\"", with: "\"\"") + "\""])
        expected.append("\(start * 3..<end * 3) \(name)")
      }
      let lines =
        random.pick([[], ["Best takes", ""]]) + rows.map { row in columns.map { row[$0] }.joined(separator: separator) }
      let text = lines.joined(separator: random.pick(["\n", "\r\n", "\r"]))
      let bytes = text.data(using: random.pick([.utf8, .utf16, .utf16BigEndian]))!
      let list = try RangeList(bytes: Array(bytes))
      #expect(try list.selections(in: index).map { "\($0.selection.frames) \($0.name)" } == expected, "\(text)")
      #expect(list.notices == [], "\(text)")
    }
  }

  private func readList(_ random: inout SeededGenerator) throws -> Bool {
    let bytes = random.garbledFile(random.pick(Samples.lists))
    let ranges: [(selection: Selection, name: String)]
    do {
      ranges = try RangeList(bytes: bytes).selections(in: index)
    } catch {
      let saysWhere = error.description.starts(with: /(line|segment) [0-9]+: |is |no range found/)
      #expect(saysWhere && error.description == error.description.printable, "\(error) for \(bytes)")
      return false
    }
    let again = try RangeList(bytes: RangeList.csv(of: ranges, in: index)).selections(in: index)
    #expect(again.map(\.selection.frames) == ranges.map(\.selection.frames), "\(bytes)")
    #expect(again.map(\.name) == ranges.map(\.name), "\(bytes)")
    return true
  }

  private func readSettings(_ random: inout SeededGenerator) -> Bool {
    let bytes = random.garbledFile(Samples.settings)
    var settings = Settings(bytes: bytes)
    guard settings.problems.isEmpty else { return false }
    #expect((0...1).contains(settings.volume ?? 0) && (6...48).contains(settings.handleWidth ?? 6), "\(bytes)")
    settings.set("volume", to: "25")
    let again = Settings(bytes: Array(settings.text.utf8))
    #expect(again.problems == [] && again.volume == 0.25, "\(bytes)")
    #expect(again.background == settings.background && again.windowSize == settings.windowSize, "\(bytes)")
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
    guard let options = try? ApplicationOptions(arguments).editor else { return false }
    #expect((0...1).contains(options.audio.volume) && (0.25...4).contains(options.rate), "\(words)")
    #expect(options.export.byteLimit ?? 1 > 0 && (2...16_384).contains(options.export.height ?? 2), "\(words)")
    #expect(EditEffects.loudnessRange.contains((options.typed.loudness ?? nil) ?? -16), "\(words)")
    for case .plain(.speed(let speed)) in options.typed.effects.map(\.kind) {
      #expect((0.25...16).contains(speed), "\(words)")
    }
    #expect([0, 90, 180, 270].contains(options.export.rotation), "\(words)")
    return true
  }

  private func readRequest(_ random: inout SeededGenerator) -> Bool {
    let request: Request? = try? decodeJSON(random.garbled(random.pick(Samples.requests))[...])
    return request != nil
  }
}
