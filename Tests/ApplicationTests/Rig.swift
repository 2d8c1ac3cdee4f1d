import Editor
import Foundation
import Shell
import Support
import TestSupport

@testable import Application

/// The whole application, paused, with real workers and files but a shell in memory. The test's thread is its UI thread.
final class Rig {
  private final class Log {
    var lines: [String] = []
  }

  let shell = MemoryShell()
  let interruption = Cancellation()
  let application: Application
  private(set) var ending: ExitStatus?
  private let log = Log()

  init(
    _ files: String..., configure: (inout ApplicationOptions) -> Void = { _ in }
  ) throws {
    var options = ApplicationOptions()
    options.opener = "true"
    options.editor.files = files.map(FilePath.init)
    options.editor.isPaused = true
    options.size = PixelSize(width: 480, height: 498)
    configure(&options)
    let terminal = Terminal(interruption: interruption, descriptor: -1) { [log] in log.lines.append($0) }
    application = try Application(options: options, on: shell, terminal: terminal)
  }

  var editor: Editor { application.session.editor }
  /// What went to standard error.
  var warnings: [String] { log.lines }

  /// The number in the bar code of the picture in the window.
  var shownFrame: Int? {
    let video = editor.trim.layout.video
    guard video != .zero, shell.shown.size == editor.context.size else { return nil }
    return TestSupport.Clip.frameNumber {
      Int(shell.shown.row(Int(video.y + $1 * video.height))[Int(video.x + $0 * video.width)] & 255)
    }
  }

  func key(_ keys: Key..., with modifiers: Modifiers = []) {
    shell.events += keys.map { .key($0, text: "", modifiers) }
  }

  func send(_ command: Command) { application.session.handle(.commanded(command)) }

  /// Turns the loop at least once.
  func run(until what: String, _ condition: () throws -> Bool) throws {
    let limit = Duration.now + .seconds(60)
    repeat {
      guard .now < limit, ending == nil else { throw TestFailure("gave up waiting until \(what): \(warnings)") }
      ending = application.turn(sleepingUntil: .now + .milliseconds(5))
    } while try !condition()
  }

  func runUntilFirstFrame() throws { try run(until: "the first frame shows") { shownFrame == 0 } }
  func runToEnd() throws { try run(until: "the window closes") { ending != nil } }
}
