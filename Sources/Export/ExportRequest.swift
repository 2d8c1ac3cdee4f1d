import Support
import TimelineModel

/// Where an export goes, and what happens if that name is taken.
package struct Destination: Equatable, Sendable {
  package enum Collision: Sendable {
    case refuse
    /// Replace the file, unless it is the source.
    case replace
    /// Write `NAME-2.EXT`, `NAME-3.EXT` and so on instead.
    case number
  }

  package let path: FilePath
  package let collision: Collision

  package init(_ path: FilePath, ifTaken collision: Collision) { (self.path, self.collision) = (path, collision) }
}

/// One cut to make.
package struct ExportRequest: Sendable {
  package var selection: Selection
  package var destination: Destination
  package var mode: CutMode

  package init(selection: Selection, destination: Destination, mode: CutMode = .exact) {
    (self.selection, self.destination, self.mode) = (selection, destination, mode)
  }
}

/// What an export did.
package struct ExportResult: Equatable, Sendable {
  package let path: FilePath
  /// Wider than requested in keyframe mode.
  package let selection: Selection
  package let copiedFrames: Int
  package let encodedFrames: Int
  /// Whatever was converted or left out, and why a splice was not possible.
  package let notices: [String]
}
