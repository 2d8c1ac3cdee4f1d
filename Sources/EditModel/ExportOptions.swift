import Support

/// How the picture of a cut is made.
package enum CutMode: String, CaseIterable, Sendable {
  /// Copy whole GOPs and encode only the edges.
  case exact
  /// Only copy, widening the range outward to keyframes.
  case keyframe
  case encode
}

/// What an export is asked for beyond its ranges and its file. The command line and the export sheet both fill it in.
///
/// The picture is cropped, turned, scaled and marked, in that order.
package struct ExportOptions: Equatable, Sendable {
  package enum Audio: String, CaseIterable, Sendable {
    case keep
    /// All tracks become one.
    case mix
    case drop
  }

  /// The options below win over what it says of them.
  package var preset: ExportPreset?
  package var mode: CutMode = .exact
  /// One file for each range, instead of all joined.
  package var isSeparate: Bool = false
  /// The most that each file may take.
  package var byteLimit: Int?
  /// A part of the result's frame, into which unlike sources have been fitted. Nil leaves each source its own crop.
  package var crop: PixelRect?
  /// Clockwise degrees: 0, 90, 180 or 270.
  package var rotation: Int = 0
  package var height: Int?
  /// A picture for the bottom right corner, at its own size and with its own alpha.
  package var watermark: FilePath?
  package var audio: Audio = .keep
  /// Whether GPS tags and positions stay. Nil leaves it to `removesLocation`.
  package var keepsLocation: Bool?
  /// Whether the markers in what is kept become chapters. Otherwise no note gets into the result.
  package var hasMarkerChapters: Bool = false

  package init() {}

  package var playsAnywhere: Bool { preset?.playsAnywhere == true }

  /// Whether a box or a crop takes a part of the picture away.
  package func removesArea(of composition: Composition) -> Bool {
    crop != nil || composition.effects.hasBoxes
      || composition.sources.contains { composition.effects.crops[$0] != nil }
  }

  /// Unless the user has chosen, an export that is made for sharing loses its location, and a plain trim keeps it.
  package func removesLocation(of composition: Composition) -> Bool {
    keepsLocation.map { !$0 } ?? (byteLimit != nil || playsAnywhere || removesArea(of: composition))
  }
}
