import Application
import EditModel
import Editor
import Formats
import Playback
import Support
import TimelineModel
import XWindow

func runWindow(_ arguments: Arguments) throws -> ExitStatus {
  let settings = SettingsFile()
  let stored = settings?.load()
  var options = try ApplicationOptions(
    arguments, base: stored?.options ?? EditorOptions(), playback: stored?.playback ?? PlaybackOptions())
  options.storedSize = stored?.windowSize
  options.settingsWarnings = stored?.warnings ?? []
  options.joinSession()
  options.cacheFolder = .userCache
  if let named = try arguments.rangeList() { options.editor.ranges = named.list.sketches }
  options.settingsWarnings.forEach(Console.warn)
  let application = try Application(onXDisplayWith: options)
  let ending = application.run()
  do { try settings?.save(application.changedSettings) } catch { Console.warn("\(error)") }
  return ExitStatus(ending)
}

func clearCache(_ arguments: Arguments) throws {
  guard arguments.operands.isEmpty else { throw UsageError("--clear-cache takes no file: it removes all previews") }
  guard let base = FilePath.userCache else { throw Failure("there is no cache: HOME and XDG_CACHE_HOME are not set") }
  let cache = PreviewCache(under: base, budget: 0)
  let freed = try cache.clear()
  try Console.print(freed == 0 ? "\(cache.path) holds no previews" : "Removed \(freed.sizeText) from \(cache.path)")
}

extension FilePath {
  fileprivate static var userCache: FilePath? { baseFolder("XDG_CACHE_HOME", fallback: ".cache") }
}

extension Application {
  convenience init(onXDisplayWith options: ApplicationOptions) throws {
    configureMemoryForPictures()
    let display = try Display()
    Interrupts.catchSignals()
    try self.init(options: options, on: display, terminal: .ofProcess)
  }
}

extension Terminal {
  static var ofProcess: Terminal {
    Terminal(interruption: Interrupts.cancellation, descriptor: Interrupts.descriptor, warn: Console.warn)
  }
}

extension ExitStatus {
  init(_ ending: Application.Ending) {
    switch ending {
    case .quit: self = .success
    case .failed: self = .failure
    case .interrupted: self = .interrupted
    }
  }
}
