import Glibc
import Support
import TimelineModel

/// What a `LiveCapture` reports, from its own threads.
package enum CaptureEvent: Equatable, Sendable {
  /// `takePicture` has a new one.
  case pictureReady
  /// The first camera was asked for, and there is none. No picture will come.
  case noCamera
  /// The source did not open, or has stopped. A take that was running has ended before this.
  case failed(Failure)
  /// The take's file exists.
  case takeBegan(FilePath)
  /// The length recorded so far, about ten times a second.
  case takeProgressed(elapsed: Time)
  /// Comes once for each take that was started. `path` is nil if nothing was recorded; after a failure it holds what
  /// came before. `notices` sums up what is wrong with the take.
  case takeEnded(path: FilePath?, notices: [String], failure: Failure?)
  /// Something to tell the user while the take goes on.
  case noticed(String)
}

/// Where the sources are found.
package struct CaptureDevices: Sendable {
  package var cameraFolder: FilePath = FilePath("/dev")
  /// The X display of the screen source.
  package var display: String? = getenv("DISPLAY").map { String(cString: $0) }
  /// Under XWayland the display's root window is black, whatever is on the screen.
  package var hidesScreen: Bool = false
  /// Nil for the user's own.
  package var audioServer: String?

  package init() {}
}
