import Support
import TimelineModel

/// Where each frame of an export came from, so that it can be shown beside its source.
package struct Lineup: Equatable, Sendable {
  /// What the export was made from.
  package let origin: EditOrigin
  /// As it was written.
  private let composition: Composition
  /// By their numbers in `composition`.
  private let sources: [FilePath]
  private let isTurned: Bool

  package init(_ composition: Composition, of sources: [FilePath], from origin: EditOrigin, isTurned: Bool = false) {
    self.composition = composition
    self.sources = sources
    self.origin = origin
    self.isTurned = isTurned
  }

  /// Where the export begins.
  package var opening: (source: FilePath, frame: Int)? {
    composition.stretches.first.map { (sources[$0.source.number], $0.frames.lowerBound) }
  }

  /// The export's frame that was made from this frame of a source; under a higher speed, from the next that is kept.
  /// Nil if the export does not have it. `index` is the source's, and `exported` the export's.
  package func frame(from frame: Int, of source: FilePath, index: FrameIndex, in exported: FrameIndex) -> Int? {
    func shows(_ stretch: Composition.Stretch) -> Bool {
      stretch.frames.contains(frame) && sources[stretch.source.number] == source
    }
    guard let stretch = composition.stretches.first(where: shows) else {
      // It may be on the outgoing side of a crossfade.
      return composition.keptStretches.first(where: shows).map {
        exported.frame(at: $0.resultTime(of: index.start(of: frame)))
      }
    }
    let position = min(stretch.firstPosition(from: frame), stretch.positions.upperBound - 1)
    // A GIF, or a file that was made to fit a limit, may have fewer frames.
    guard exported.frameCount != composition.frameCount else { return position }
    return exported.frame(at: stretch.start(ofPosition: position, in: index))
  }

  /// The part of the source's picture that the export shows. Nil if that is all, or is turned.
  package func crop(of source: FilePath) -> PixelRect? {
    isTurned ? nil : sources.firstIndex(of: source).flatMap { composition.effects.crops[SourceID($0)] }
  }
}
