import Drawing
import EditModel
import Editor
import Playback
import Support

/// Paints a clip's boxes into each picture of it that the window gets, by the frame that the picture really shows.
///
/// So nothing that is drawn with them shows what is hidden, also while an old picture stands in for a new one. It keeps
/// the originals, to paint them again when the boxes change. Owned by the UI thread.
struct PictureRedactor {
  enum Place: Hashable {
    case main
    case compared
    case skim
    case thumbnail(Int)
  }

  private var originals: [Place: (picture: FramePicture, boxes: [RedactionBox])] = [:]
  private var redactions: [PlacedEffects.Redaction] = []
  /// For the main picture, which comes with every frame of playing.
  private var pool: BitmapPool = BitmapPool()

  /// The bitmap to show there.
  mutating func redact(_ picture: FramePicture, at place: Place, of clip: Clip) -> Bitmap {
    let boxes = clip.recipe(ofFrame: picture.frame).boxes
    originals[place] = (picture, boxes)
    guard !boxes.isEmpty else { return picture.bitmap }
    let size = picture.bitmap.size
    let copy = place == .main || place == .compared ? pool.take(size: size) : Bitmap(size: size)
    copy.pixels.copyMemory(from: picture.bitmap.pixels, byteCount: copy.stride * size.height)
    copy.blacken(boxes, ofPictureIn: picture.area)
    return copy
  }

  /// Paints those again whose boxes have changed.
  mutating func follow(_ clip: Clip, in pictures: inout Pictures) {
    guard exchange(&redactions, with: clip.composition.effects.redactions) != redactions else { return }
    for (place, original) in originals where original.boxes != clip.recipe(ofFrame: original.picture.frame).boxes {
      let bitmap = redact(original.picture, at: place, of: clip)
      switch place {
      case .main: pictures.main = bitmap
      case .compared: pictures.compared = bitmap
      case .skim: pictures.skim = pictures.skim == nil ? nil : bitmap
      case .thumbnail(let frame): pictures.thumbnails.replace(frame, with: bitmap)
      }
    }
  }

  mutating func forget(_ place: Place) { originals[place] = nil }
}
