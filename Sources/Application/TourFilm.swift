import Drawing
import Editor
import Glibc
import Support

/// Plays the tour in virtual time, waiting for each picture, so that the film is the same on a slow machine.
///
/// `emit` gets `rate` pictures for each second, and must not keep them.
package func drawTour(
  options: ApplicationOptions, size: PixelSize, rate: Int, terminal: Terminal, progress: (Double) -> Void,
  emit: (Bitmap) throws -> Void
) throws {
  // The editor still runs at a screen's pace, whatever the film's.
  let stepsPerFrame = 60 / rate
  var now = Duration.zero
  let session = Session(options: options, size: size) { now }
  func settle() throws {
    // A damaged frame's skim picture never comes.
    let patience = Duration.now + .seconds(1)
    while true {
      try terminal.interruption.check()
      session.exchange()
      if case .failed(let message) = session.editor.trim.playlist.status { throw Failure(message) }
      for case .report(let message) in session.takeShellEffects() { terminal.warn(message) }
      if session.isSettled, !session.isAwaitingSkim || .now >= patience { return }
      var descriptors = [session.inbox.descriptor, terminal.interruptionDescriptor].map(pollfd.init(reading:))
      wait(for: &descriptors, until: session.isSettled ? patience : nil)
    }
  }
  try settle()
  var tour = Tour(startingAt: now)
  let renderer = Renderer()
  let bitmap = Bitmap(size: size)
  while !tour.isOver {
    try settle()
    if now > .zero {
      renderer.draw(session.frame, into: PixelBuffer(bitmap))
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
