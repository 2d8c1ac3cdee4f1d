import EditModel
import Media
import Support
import TimelineModel

/// Where an export goes, and what happens if that name is taken.
package struct Destination: Equatable, Sendable {
  package enum Collision: Sendable {
    case refuse
    /// Replace the file, unless it is the source.
    case replace
    /// Write `NAME-2.EXT`, `NAME-3.EXT` and so on instead. A name is also taken if subtitles lie beside it.
    case number
  }

  package let path: FilePath
  package let collision: Collision

  package init(_ path: FilePath, ifTaken collision: Collision) {
    self.path = path
    self.collision = collision
  }
}

/// One export to make.
package struct ExportRequest: Sendable {
  package var composition: Composition
  package var destination: Destination
  package var options: ExportOptions
  /// Drawn into the picture, all of which is then encoded.
  package var burnedSubtitles: [SourceID: SubtitleScript] = [:]
  /// To be written as chapters, each on its source's clock.
  package var markers: [SourceID: [Marker]] = [:]

  package init(_ composition: Composition, to destination: Destination, options: ExportOptions = ExportOptions()) {
    self.composition = composition
    self.destination = destination
    self.options = options
  }

  /// One request for each file to write: `OUT-1.EXT`, `OUT-2.EXT` and so on, if the ranges are kept separate.
  package var files: [ExportRequest] {
    guard options.isSeparate else { return [self] }
    let ranges = composition.ranges
    let digits = "\(ranges.count)".count
    return zip(1..., ranges).map { number, segments in
      let padding = String(repeating: "0", count: digits - "\(number)".count)
      let path = destination.path.addingToStem("-\(padding)\(number)")
      var file = self
      file.composition = Composition(segments, effects: composition.effects)
      file.destination = Destination(path, ifTaken: destination.collision)
      return file
    }
  }
}

/// One file that an export wrote.
package struct ExportResult: Equatable, Sendable {
  package let path: FilePath
  /// As it was written: wider than requested in keyframe mode.
  package let composition: Composition
  package let copiedFrames: Int
  package let encodedFrames: Int
  /// Whatever was converted or left out, and why a splice was not possible. In the present tense, as estimates share them.
  package var notices: [String]

  /// One for each segment, on its own source's clock.
  package var ranges: [Selection] { composition.selections }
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
