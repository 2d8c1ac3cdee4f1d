import EditModel
import Support

/// What the board records from.
package struct Feed: Equatable, Sendable {
  package enum Trouble: Equatable, Sendable {
    case noCamera
    case failed(Failure)
  }

  package let source: CaptureSource
  package internal(set) var recordsAudio: Bool
  /// Why there is no live picture. It is forgotten when the source closes.
  var trouble: Trouble?

  package var isScreen: Bool {
    if case .screen = source { true } else { false }
  }

  package var name: String {
    switch source {
    case .camera: "Camera"
    case .screen: "Screen"
    case .graph: "Graph"
    }
  }

  /// From the screen to the camera, or the other way. The command line's source stands in for the one of its kind.
  func switched(preferring given: CaptureSource) -> Feed {
    let preferred = Feed(source: given, recordsAudio: recordsAudio)
    if preferred.isScreen != isScreen { return preferred }
    return Feed(source: isScreen ? .camera(nil) : .screen(nil), recordsAudio: recordsAudio)
  }
}
