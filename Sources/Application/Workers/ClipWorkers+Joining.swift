import Editor
import Support

extension ClipWorkers {
  /// Gives the timeline these files, in this order. The answer is `TrimEvent.joined`.
  func join(_ paths: [FilePath]) {}
}
