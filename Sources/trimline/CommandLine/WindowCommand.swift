import Application
import EditModel
import Editor
import Formats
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
  if let named = try arguments.rangeList() {
    let sketches = try named.sketches(
      for: options.editor.joins ? options.editor.files : Array(options.editor.files.prefix(1)))
    options.editor.typed.ranges = sketches.map { SpanSketch(start: $0.start, end: $0.end, name: $0.name) }
  }
  options.settingsWarnings.forEach(Console.warn)
  let application = try Application(onXDisplayWith: options)
  let status = application.run()
  do { try settings?.save(application.changedSettings) } catch { Console.warn("\(error)") }
  return status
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
