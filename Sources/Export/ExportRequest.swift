import EditModel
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

/// One export to make.
package struct ExportRequest: Sendable {
  /// Joined in this order. They may overlap.
  package var ranges: [Selection]
  package var destination: Destination
  package var options: ExportOptions

  package init(ranges: [Selection], destination: Destination, options: ExportOptions = ExportOptions()) {
    (self.ranges, self.destination, self.options) = (ranges, destination, options)
  }

  /// One request for each file to write: `OUT-1.EXT`, `OUT-2.EXT` and so on, if the ranges are kept separate.
  var files: [ExportRequest] {
    guard options.isSeparate else { return [self] }
    return ranges.enumerated().map { place, range in
      let number = "\(place + 1)"
      let padding = String(repeating: "0", count: "\(ranges.count)".count - number.count)
      let path = destination.path.addingToStem("-" + padding + number)
      return ExportRequest(
        ranges: [range], destination: Destination(path, ifTaken: destination.collision), options: options)
    }
  }
}

/// One file that an export wrote.
package struct ExportResult: Equatable, Sendable {
  package let path: FilePath
  /// Wider than requested in keyframe mode.
  package let ranges: [Selection]
  package let copiedFrames: Int
  package let encodedFrames: Int
  /// Whatever was converted or left out, and why a splice was not possible. In the present tense, as estimates share them.
  package var notices: [String]
}

/// What an export would do, over all its files.
package struct ExportEstimate: Equatable, Sendable {
  package let bytes: Int
  package let copiedFrames: Int
  package let encodedFrames: Int
  /// Of the picture as it will be shown; nil for sound alone.
  package let size: PixelSize?
  package let notices: [String]
}
