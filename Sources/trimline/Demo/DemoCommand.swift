import Drawing
import Editor
import Export
import Glibc
import Media
import Support

func runDemo(_ arguments: Arguments) throws -> ExitStatus {
  var options = try WindowOptions(arguments)
  options.editor.files = [arguments.operands.isEmpty ? try findSample() : try arguments.onlyFile()]
  options.editor.isPaused = true
  guard let path = options.editor.output else { return try WindowLoop(options: options, givesTour: true).run() }
  guard let format = FilmFormat(rawValue: path.fileExtension) else {
    throw UsageError("the demo is saved as .mp4, .webm or .gif")
  }

  options.editor.theme.scale = options.scale ?? 1
  let (width, theme) = (format == .gif ? 640.0 : 1120, options.editor.theme)
  let wanted =
    options.geometry?.size
    ?? PixelSize(width: Int(theme.px(width)), height: Int(theme.px(width * 9 / 16 + theme.panelHeight)))
  let size = PixelSize(width: max(2, wanted.width & ~1), height: max(2, wanted.height & ~1))
  Interrupts.catchSignals()
  let file = try MediaFile(options.editor.files[0])
  let written = try exportDrawings(
    as: format, size: size, to: Destination(path, ifTaken: arguments.has(.force) ? .replace : .refuse),
    protecting: file.source,
    cancellation: Interrupts.cancellation
  ) { emit in
    try Console.showingProgress("Drawing") {
      try drawTour(options: options, size: size, rate: format.framesPerSecond, progress: $0, emit: emit)
    }
  }
  try Console.print("\(written)")
  return .success
}

/// Plays the tour in virtual time, waiting for each picture, so that the film is the same on a slow machine.
private func drawTour(
  options: WindowOptions, size: PixelSize, rate: Int, progress: (Double) -> Void, emit: (Bitmap) throws -> Void
) throws {
  /// The model still runs at a screen's pace, whatever the film's.
  let stepsPerFrame = 60 / rate
  var now = Duration.zero
  let session = Session(options: options, size: size) { now }
  func settle() throws {
    while true {
      try Interrupts.cancellation.check()
      session.exchange()
      if case .failed(let message) = session.editor.status { throw Failure(message) }
      if session.isSettled { return }
      var descriptors = [session.inbox.descriptor, Interrupts.descriptor].map(pollfd.init(reading:))
      wait(for: &descriptors, until: nil)
    }
  }
  try settle()
  var tour = Tour(startingAt: now)
  let (renderer, bitmap) = (Renderer(), Bitmap(size: size))
  while !tour.isOver {
    try settle()
    if now > .zero {
      renderer.draw(session.frame, into: PixelBuffer(bitmap), rows: 0..<size.height)
      try emit(bitmap)
    }
    progress(tour.progress)
    for _ in 0..<stepsPerFrame {
      now += .seconds(1) / 60
      while let event = tour.nextEvent(at: now, for: session.editor) { session.handle(event) }
      session.handle(.tick)
    }
  }
}

/// The sample is found from the program's own place: in a checkout, or in an installed tree.
private func findSample() throws -> FilePath {
  let folder = (FilePath("/proc/self/exe").resolved ?? FilePath(".")).folder
  let places = ["../share/trimline/sample.mp4", "../../../Resources/sample.mp4", "../../../../Resources/sample.mp4"]
  guard let found = places.lazy.compactMap({ folder.appending($0).resolved }).first else {
    throw Failure("the sample clip is not installed; name a video for the demo")
  }
  return found
}
