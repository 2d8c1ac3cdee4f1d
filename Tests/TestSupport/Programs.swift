import Foundation

public struct TestFailure: Error, CustomStringConvertible {
  public let description: String

  public init(_ description: String) { self.description = description }
}

/// A temporary folder that is removed with the object.
public final class ScratchFolder: Sendable {
  public let path: String

  public init() throws {
    path = NSTemporaryDirectory() + "trimline-test-" + UUID().uuidString.prefix(8)
    try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true)
  }

  deinit { try? FileManager.default.removeItem(atPath: path) }

  public func file(_ name: String) -> String { path + "/" + name }

  /// Hidden files too.
  public var names: [String] { ((try? FileManager.default.contentsOfDirectory(atPath: path)) ?? []).sorted() }
}

public struct ProgramResult {
  public let status: Int32
  public let data: Data
  public let errors: String

  public var output: String { String(decoding: data, as: UTF8.self) }
}

/// A child process whose output goes to files, so that it never blocks on a pipe. It is killed with the object.
public final class Program {
  public let id: pid_t
  private let folder: ScratchFolder
  private var status: Int32?

  /// `environment` is laid over this process's own; an empty value removes the variable.
  public init(_ words: [String], environment: [String: String] = [:]) throws {
    folder = try ScratchFolder()
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0)
    posix_spawn_file_actions_addopen(&actions, 1, folder.file("output"), O_WRONLY | O_CREAT, 0o600)
    posix_spawn_file_actions_addopen(&actions, 2, folder.file("errors"), O_WRONLY | O_CREAT, 0o600)
    // The test runner's threads block signals, which a child would inherit.
    var attributes = posix_spawnattr_t()
    var noSignals = sigset_t()
    posix_spawnattr_init(&attributes)
    posix_spawnattr_setsigmask(&attributes, &noSignals)
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK))
    // The cache of whoever runs the tests is left alone.
    let given = environment.merging(["XDG_CACHE_HOME": folder.file("cache")]) { own, _ in own }
    let variables = ProcessInfo.processInfo.environment.merging(given) { $1 }.filter { !$1.isEmpty }
    let arguments = words.map { strdup($0) }
    let settings = variables.map { strdup("\($0)=\($1)") }
    defer { for text in arguments + settings { free(text) } }
    var id: pid_t = 0
    guard posix_spawnp(&id, words[0], &actions, &attributes, arguments + [nil], settings + [nil]) == 0 else {
      throw TestFailure("cannot start \(words[0])")
    }
    self.id = id
  }

  deinit { stop() }

  public var isRunning: Bool { reap(WNOHANG) == nil }

  /// What it has written so far. A status above 128 is a signal, and -1 means that it still runs.
  public var result: ProgramResult {
    let status = reap(WNOHANG) ?? -1
    let errors = FileManager.default.contents(atPath: folder.file("errors")) ?? Data()
    let output = FileManager.default.contents(atPath: folder.file("output")) ?? Data()
    return ProgramResult(status: status, data: output, errors: String(decoding: errors, as: UTF8.self))
  }

  /// `VmRSS` is the memory in use now, and `VmHWM` its peak.
  public func megabytes(_ field: String) -> Double {
    let lines = ((try? String(contentsOfFile: "/proc/\(id)/status", encoding: .utf8)) ?? "").split(separator: "\n")
    return (lines.first { $0.hasPrefix(field) }.flatMap { Double($0.filter(\.isNumber)) } ?? .nan) * 1024 / 1e6
  }

  /// Waits until every thread sleeps without a deadline, so that only something from outside can wake the program.
  public func waitUntilAsleep() throws {
    #if arch(x86_64)
      let (futex, poll, ppoll) = ("202", "7", "271")
    #else
      let (futex, poll, ppoll) = ("98", "", "73")
    #endif
    func read(_ name: String) -> [String] {
      let threads = (try? FileManager.default.contentsOfDirectory(atPath: "/proc/\(id)/task")) ?? []
      return threads.map { (try? String(contentsOfFile: "/proc/\(id)/task/\($0)/\(name)", encoding: .utf8)) ?? "" }
    }
    /// The line has the system call's number, and then its arguments.
    func hasNoDeadline(_ line: String) -> Bool {
      let call = line.components(separatedBy: " ")
      guard call.count > 4 else { return false }
      return (call[0] == futex && call[4] == "0x0") || (call[0] == ppoll && call[3] == "0x0")
        || (call[0] == poll && call[3].hasSuffix("ffffffff"))
    }
    try waitUntil("all threads sleep, not \(zip(read("comm"), read("syscall")).filter { !hasNoDeadline($1) })") {
      // It has the counts of context switches, which show whether one thread woke another meanwhile.
      let before = read("status")
      return isRunning && read("syscall").allSatisfy(hasNoDeadline) && read("status") == before
    }
  }

  public func send(_ signal: Int32) {
    if isRunning { kill(id, signal) }
  }

  @discardableResult
  public func finish(within seconds: Double = 120) throws -> ProgramResult {
    try waitUntil("process \(id) ends", seconds: seconds) { !isRunning }
    return result
  }

  public func stop() {
    send(SIGTERM)
    if (try? finish(within: 3)) == nil { send(SIGKILL) }
    _ = reap(0)
  }

  private func reap(_ options: Int32) -> Int32? {
    var raw: Int32 = 0
    if status == nil, waitpid(id, &raw, options) == id { status = raw & 127 == 0 ? raw >> 8 : 128 + raw & 127 }
    return status
  }
}

/// Runs a program to its end and throws unless it succeeds.
@discardableResult
public func run(_ words: [String], environment: [String: String] = [:], within seconds: Double = 120) throws
  -> ProgramResult
{
  let result = try Program(words, environment: environment).finish(within: seconds)
  guard result.status == 0 else { throw TestFailure("\(words) ended with \(result.status): \(result.errors)") }
  return result
}

/// Polls until `condition` holds. The limit only guards against a hang; it measures nothing.
public func waitUntil(_ what: @autoclosure () -> String, seconds: Double = 20, _ condition: () throws -> Bool) throws {
  let deadline = Date(timeIntervalSinceNow: seconds)
  while try !condition() {
    guard Date() < deadline else { throw TestFailure("timed out waiting until \(what())") }
    usleep(4000)
  }
}
