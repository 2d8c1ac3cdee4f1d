import Application
import Support

let version: String = "0.1.0"
let versionDate: String = "2026-12-25"

func runProgram(_ words: [[UInt8]]) -> ExitStatus {
  var mode = Mode.window
  do {
    let arguments = try Arguments(words) { mode = $0 }
    if arguments.has(.help) {
      try Console.print(helpText(for: mode))
    } else if arguments.has(.version) {
      try Console.print("trimline \(version)")
    } else if let manual: Manual = try arguments.choice(.generate) {
      try Console.print(manual.text)
    } else if arguments.has(.clearCache) {
      try clearCache(arguments)
    } else {
      try arguments.checkForMistypedCommand()
      switch mode {
      case .window: return try runWindow(arguments)
      case .cut: try runCut(arguments)
      case .find: try runFind(arguments)
      case .transcribe: try runTranscribe(arguments)
      case .frame: try runFrame(arguments)
      case .demo: return try runDemo(arguments)
      case .info: try runInfo(arguments)
      }
    }
    return .success
  } catch let error as UsageError {
    Console.warn("\(error.message)\nTry '\(mode.invocation) --help'.")
    return .wrongCall
  } catch {
    let wasInterrupted = Failure(error) == .cancelled
    Console.warn(wasInterrupted ? "interrupted" : "\(error)")
    return wasInterrupted ? .interrupted : .failure
  }
}
