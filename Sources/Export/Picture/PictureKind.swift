import EditModel
import Media
import Support
import TimelineModel

/// What the pictures of two files must have in common to be copied into one track.
struct PictureKind: Equatable {
  let codec: String
  let size: PixelSize
  let displaySize: PixelSize
  let orientation: Orientation

  init(_ file: MediaFile) {
    codec = file.video.codecName
    size = file.firstFrame.size
    displaySize = file.firstFrame.displaySize
    orientation = file.firstFrame.traits.orientation
  }
}

extension CutSources {
  /// The first source to play of the kind that plays longest.
  func mainSource(of composition: Composition) -> SourceID {
    var kinds: [(kind: PictureKind, first: SourceID, length: Time)] = []
    for stretch in composition.stretches {
      let kind = PictureKind(self[stretch.source].file)
      let length = stretch.resultSpan.upperBound - stretch.start
      if let known = kinds.firstIndex(where: { $0.kind == kind }) {
        kinds[known].length = kinds[known].length + length
      } else {
        kinds.append((kind, stretch.source, length))
      }
    }
    return kinds.max { $0.length < $1.length }?.first ?? .first
  }
}
