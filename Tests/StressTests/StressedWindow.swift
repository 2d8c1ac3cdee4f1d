import Foundation
import TestSupport

/// A subject's window with its control socket. Unlike `RunningWindow`, it takes any answer and any state.
final class StressedWindow {
  let program: Program
  private let socketPath: String
  private lazy var socket = Result { try LineSocket(path: socketPath, patience: 90) }

  init(_ subject: Subject, _ arguments: [String], in folder: String, on desktop: Desktop) throws {
    socketPath = desktop.folder.file("control-" + UUID().uuidString.prefix(8))
    program = try subject.start(["--control", socketPath] + arguments, in: folder, on: desktop)
  }

  /// The program removes it when it ends in order.
  var hasClosedSocket: Bool { !FileManager.default.fileExists(atPath: socketPath) }

  /// The answer to one line. Events are passed over.
  @discardableResult
  func ask(_ line: [UInt8]) throws -> [String: Any] {
    try socket.get().send(bytes: line + [10])
    while true {
      let answer = try socket.get().readLine()
      guard let members = try JSONSerialization.jsonObject(with: Data(answer.utf8)) as? [String: Any] else {
        throw TestFailure("the answer is no JSON object: \(answer)")
      }
      if members["event"] == nil { return members }
    }
  }

  @discardableResult
  func command(_ name: String, _ members: [String: Any] = [:]) throws -> [String: Any] {
    try ask(Array(JSONSerialization.data(withJSONObject: members.merging(["command": name]) { $1 })))
  }

  func state() throws -> [String: Any] { try command("state")["state"] as? [String: Any] ?? [:] }

  /// A part of the layout, in the window's own pixels.
  func area(_ name: String) throws -> Area? {
    ((try state()["layout"] as? [String: Any])?[name] as? [Int]).map { Area($0[0], $0[1], $0[2], $0[3]) }
  }

  /// Returns whether it opened.
  func open(_ path: String) throws -> Bool {
    try command("open", ["path": path])
    var status = ""
    try waitUntil("\(path) opens or fails", seconds: 90) {
      let state = try state()
      status = state["indexing"] == nil ? state["status"] as? String ?? "" : ""
      return status == "ready" || status == "failed"
    }
    return status == "ready"
  }

  /// If `work` throws because the program has died, the error is the program's own.
  func watching(_ doing: @autoclosure () -> String, _ work: () throws -> Void) throws {
    do {
      try work()
    } catch {
      _ = try? program.finish(within: 10)
      let outcome = program.isRunning ? "it still runs" : "it ended with \(program.result.status)"
      throw TestFailure(
        "with seed \(Subject.seed), \(doing()): \(error); \(outcome):\n\(program.result.errors.suffix(12_000))")
    }
  }

  func quit(_ doing: String) throws {
    _ = try? command("quit")
    try program.finishCleanly(doing)
  }
}
