import Foundation
import TestSupport
import Testing

struct ExportStress {
  enum Mishap: CaseIterable {
    case kill, interrupt, fullDisk, sourceDeleted, sourceCutShort
  }

  private static let clip = Clip("half-a-minute.mp4", Clip.source(seconds: 32) + Clip.h264)
  private static let old = Data("an earlier export".utf8)
  /// Each keeps frames 10 to 949. Their number shares no factor with that of the mishaps, so that every pair is met.
  private static let ways = [
    ["-o", "out.mp4"], ["-o", "out.mkv", "--mode", "encode"], ["-o", "out.mp4", "--size", "400KB"],
    ["-o", "out.mov", "--height", "72"], ["-o", "out.gif", "--height", "72"], ["-o", "out.ts", "--mix-audio"],
  ]

  /// Afterwards the output is whole and exact, or it is as it was before; and there is no other file.
  @Test(arguments: Subject.all) func aMishapInAnExportDamagesNothing(subject: Subject) throws {
    let rounds = Subject.count(short: 5, full: 60)
    var failed = 0
    for round in 0..<rounds {
      var random = Subject.generator(round: round)
      let folder = try ScratchFolder()
      let mishap = Mishap.allCases[round % Mishap.allCases.count]
      let way = Self.ways[round % Self.ways.count]
      let source = folder.file("in.mp4")
      let output = folder.file(way[1])
      let replaces = random.once(in: 2)
      try FileManager.default.copyItem(atPath: Self.clip.path(), toPath: source)
      if replaces { try Self.old.write(to: URL(filePath: output)) }
      let words = ["cut", "in.mp4", "--start", "10f", "--end", "950f", "--force"] + way
      let doing = "round \(round), \(mishap) in \(words.joined(separator: " ")),"
      let bytes = random.number(20_000...150_000)
      let program = try subject.start(words, in: folder.path)
      try strike(program, with: mishap, source: source, atBytes: bytes)

      let expected: [Mishap: Set<Int32>] = [
        .kill: [0, 128 + SIGKILL], .interrupt: [0, 130], .fullDisk: [0, 1], .sourceDeleted: [0],
        .sourceCutShort: [0, 1],
      ]
      let result = try program.finishCleanly(doing, statuses: expected[mishap] ?? [])
      #expect(Set(folder.names).isSubset(of: ["in.mp4", way[1]]), "\(doing) left \(folder.names)")
      #expect(
        result.status != 1 || result.errors.contains(mishap == .fullDisk ? way[1] : "in.mp4"),
        "\(doing) \(result.errors)")
      let isAsBefore = FileManager.default.contents(atPath: output) == (replaces ? Self.old : nil)
      #expect(mishap == .kill || isAsBefore == (result.status != 0), "\(doing) \(result.errors)")
      if isAsBefore {
        failed += 1
      } else {
        try checkIsIntact(output, doing)
        #expect(try way[1] == "out.gif" || frameNumbers(in: output) == Array(10..<950), "\(doing) wrote other frames")
      }
    }
    #expect(failed > rounds / 5, "the mishaps came too late")
    subject.report(
      "\(rounds) exports met a kill, an interrupt, a full disk or a lost source; \(failed) stopped, no damage")
  }

  /// Waits until that much has been written, and holds the program still for the blow.
  private func strike(_ program: Program, with mishap: Mishap, source: String, atBytes bytes: Int) throws {
    func written() -> Int {
      let folder = "/proc/\(program.id)/fd/"
      let sizes = ((try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []).map { number in
        let target = (try? FileManager.default.destinationOfSymbolicLink(atPath: folder + number)) ?? ""
        var status = stat()
        let isOutput = target.hasPrefix(source.dropLast("in.mp4".count)) && target != source
        return isOutput && stat(folder + number, &status) == 0 ? Int(status.st_size) : 0
      }
      return sizes.max() ?? 0
    }
    try waitUntil("it is writing", seconds: 180) { written() >= bytes || !program.isRunning }
    program.send(SIGSTOP)
    defer { program.send(SIGCONT) }
    switch mishap {
    case .kill: program.send(SIGKILL)
    case .interrupt: program.send(SIGINT)
    case .sourceDeleted: unlink(source)
    case .sourceCutShort: truncate(source, off_t(bytes))
    // A size limit fails writes as a full disk does, and needs no privilege.
    case .fullDisk: _ = try Program(["prlimit", "--pid", "\(program.id)", "--fsize=\(bytes)"]).finish()
    }
  }
}
