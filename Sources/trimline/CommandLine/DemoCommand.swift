import Application
import Editor
import Export
import Media
import Support

func runDemo(_ arguments: Arguments) throws -> ExitStatus {
  var options = try ApplicationOptions(arguments)
  options.editor.files = [arguments.operands.isEmpty ? try findSample() : try arguments.onlyFile()]
  options.editor.isPaused = true
  guard let path = options.editor.output else {
    options.givesTour = true
    return try Application(onXDisplayWith: options).run()
  }
  guard let format = FilmFormat(rawValue: path.fileExtension) else {
    throw UsageError("the demo is saved as .mp4, .webm or .gif")
  }

  options.editor.theme.scale = options.scale ?? 1
  let width = format == .gif ? 640.0 : 1120
  let theme = options.editor.theme
  let wanted =
    options.size
    ?? PixelSize(width: Int(theme.px(width)), height: Int(theme.px(width * 9 / 16 + theme.barsHeight)))
  let size = PixelSize(width: max(2, wanted.width & ~1), height: max(2, wanted.height & ~1))
  Interrupts.catchSignals()
  let file = try MediaFile(options.editor.files[0])
  let written = try exportDrawings(
    as: format, size: size, to: Destination(path, ifTaken: arguments.has(.force) ? .replace : .refuse),
    protecting: file.source,
    cancellation: Interrupts.cancellation, warn: Console.warn
  ) { emit in
    try Console.showingProgress("Drawing") {
      try drawTour(
        options: options, size: size, rate: format.framesPerSecond, terminal: .ofProcess, progress: $0, emit: emit)
    }
  }
  try Console.print("\(written)")
  return .success
}

/// The sample is found from the program's own folder: in a checkout, or in an installed tree.
private func findSample() throws -> FilePath {
  let folder = (FilePath("/proc/self/exe").resolved ?? FilePath(".")).folder
  let candidates = [
    "../share/trimline/sample.mp4", "../../../Resources/sample.mp4", "../../../../Resources/sample.mp4",
  ]
  guard let found = candidates.lazy.compactMap({ folder.appending($0).resolved }).first else {
    throw Failure("the sample clip is not installed; name a video for the demo")
  }
  return found
}
