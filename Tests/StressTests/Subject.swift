import Foundation
import TestSupport

/// A build of the program to abuse. `make stress` names its sanitized builds; otherwise it is the one under test.
struct Subject: CustomStringConvertible {
  private static let settings = ProcessInfo.processInfo.environment
  /// No status of the program's own.
  private static let reportStatus = 66

  static let plain = Subject(description: "plain", path: RunningWindow.programPath)
  /// From `NAME=PATH` pairs.
  static let sanitized = (settings["STRESS_BUILDS"] ?? "").split(separator: " ").map { pair in
    let name = pair.prefix { $0 != "=" }
    return Subject(description: String(name), path: Checkout.path + "/" + pair.dropFirst(name.count + 1))
  }
  static let all = sanitized.isEmpty ? [plain] : sanitized
  static let seed = settings["STRESS_SEED"].flatMap { Int($0) } ?? 1

  let description: String
  let path: String
  /// Shared unless a test sets another, so that the fonts are not scanned for every start.
  var cacheFolder = Bundle.main.bundlePath + "/test-cache"

  /// How often to do something. `STRESS_PERCENT` scales a full run.
  static func count(short: Int, full: Int) -> Int {
    sanitized.isEmpty ? short : max(short, full * (settings["STRESS_PERCENT"].flatMap { Int($0) } ?? 100) / 100)
  }

  /// Each round has a generator of its own, so that what one does cannot change the next.
  static func generator(round: Int) -> SeededGenerator { SeededGenerator(seed: seed << 24 + round) }

  /// Starts the program in `folder`, which is also its home. Without a desktop it has no display and no sound.
  func start(_ arguments: [String], in folder: String, on desktop: Desktop? = nil) throws
    -> Program
  {
    let lists = Checkout.path + "/Tests/StressTests"
    let status = "exitcode=\(Self.reportStatus)"
    var environment = [
      "HOME": folder, "XDG_CONFIG_HOME": folder + "/.config", "XDG_STATE_HOME": folder + "/.state",
      "XDG_CACHE_HOME": cacheFolder, "XDG_DATA_HOME": folder + "/.data", "DBUS_SESSION_BUS_ADDRESS": "",
      "DISPLAY": desktop?.environment["DISPLAY"] ?? "", "XDG_RUNTIME_DIR": desktop?.folder.path ?? folder,
      "PULSE_SERVER": desktop?.environment["PULSE_SERVER"] ?? "unix:\(folder)/no-sound",
      "ASAN_OPTIONS": "\(status) allocator_may_return_null=1 \(Self.settings["ASAN_OPTIONS"] ?? "")",
      "LSAN_OPTIONS": "\(status) print_suppressions=0 suppressions='\(lists)/leaks.supp'",
      "TSAN_OPTIONS": "\(status) allocator_may_return_null=1 halt_on_error=1",
    ]
    environment["PATH"] = desktop?.environment["PATH"]
    return try Program(["env", "-C", folder, path] + arguments, environment: environment)
  }

  func report(_ line: String) { FileHandle.standardOutput.write(Data("stress, \(self): \(line)\n".utf8)) }
}

extension Program {
  /// Waits for the end, and throws if it hangs, crashes or has a sanitizer's report.
  @discardableResult
  func finishCleanly(_ doing: String, statuses: Set<Int32> = [0, 1]) throws -> ProgramResult {
    let hasEnded = (try? finish(within: 180)) != nil
    let result = result
    guard hasEnded, statuses.contains(result.status), !result.errors.contains("Sanitizer") else {
      let outcome = hasEnded ? "ended with \(result.status)" : "hangs"
      throw TestFailure("with seed \(Subject.seed), \(doing) \(outcome):\n\(result.errors.suffix(12_000))")
    }
    return result
  }
}

/// Throws unless the ffmpeg program decodes all of the file without a complaint.
func checkIsIntact(_ path: String, _ doing: String) throws {
  let result = try Program(
    ["ffmpeg", "-nostdin", "-v", "error", "-i", "file:" + path, "-map", "0:V?", "-map", "0:a?"]
      + ["-fps_mode", "drop", "-f", "null", "-"]
  ).finish()
  guard result.status == 0, result.errors.isEmpty else {
    let kept = NSTemporaryDirectory() + "trimline-damaged-\(getpid())-" + URL(filePath: path).lastPathComponent
    try? FileManager.default.copyItem(atPath: path, toPath: kept)
    throw TestFailure("with seed \(Subject.seed), \(doing) wrote a damaged file, kept as \(kept): \(result.errors)")
  }
}

extension SeededGenerator {
  mutating func pick<Element>(_ choices: [Element]) -> Element { choices.randomElement(using: &self)! }
  mutating func number(_ range: ClosedRange<Int>) -> Int { .random(in: range, using: &self) }
  mutating func once(in count: Int) -> Bool { number(1...count) == 1 }
}
