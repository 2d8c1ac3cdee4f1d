import Drawing
import EditModel
import Editor
import Playback
import Support
import VideoRendering

/// Paints a clip's recipes into each picture of it that the window gets, by the frame that the picture really shows.
///
/// So nothing that is drawn with them shows what is hidden, also while an old picture stands in for a new one. It keeps
/// the originals, to paint them again when the recipes change. Owned by the UI thread.
struct PicturePainter {
  enum Place: Hashable {
    case main
    case compared
    case skim
    case thumbnail(Int)
  }

  private var originals: [Place: (picture: FramePicture, recipe: FrameRecipe)] = [:]
  private var effects: PlacedEffects = PlacedEffects()
  /// The size that the layout had when a zoomed main picture was last painted again.
  private var zoomedSize: PixelSize?
  private let painter: BitmapPainter = BitmapPainter()
  /// For the main picture, which comes with every frame of playing.
  private var pool: BitmapPool = BitmapPool()

  /// The bitmap to show there.
  mutating func paint(_ picture: FramePicture, at place: Place, of clip: Clip, for trim: TrimEditor) -> Bitmap {
    let recipe = Self.recipe(of: picture, at: place, of: clip, for: trim)
    originals[place] = (picture, recipe)
    guard recipe.isPainted else { return picture.bitmap }
    var size = picture.bitmap.size
    // The main picture of a zoom comes larger than it is shown.
    if place == .main, recipe.viewport != .whole, picture.area.size == size, !trim.showsRewindCard {
      size = trim.layout.pictureSize
    }
    let painted = place == .main || place == .compared ? pool.take(size: size) : Bitmap(size: size)
    painter.paint(recipe, from: picture.bitmap, in: picture.area, into: painted)
    return painted
  }

  /// Paints those again whose recipes have changed. The main picture's changes with the time and the selection too.
  mutating func follow(_ clip: Clip, for trim: TrimEditor, in pictures: inout Pictures) {
    let current = clip.composition.effects
    let places = exchange(&effects, with: current) == current ? [.main] : Array(originals.keys)
    for place in places {
      guard let original = originals[place] else { continue }
      let recipe = Self.recipe(of: original.picture, at: place, of: clip, for: trim)
      let isResized = place == .main && recipe.viewport != .whole && zoomedSize != trim.layout.pictureSize
      guard recipe != original.recipe || isResized else { continue }
      if place == .main { zoomedSize = trim.layout.pictureSize }
      let bitmap = paint(original.picture, at: place, of: clip, for: trim)
      switch place {
      case .main: pictures.main = bitmap
      case .compared: pictures.compared = bitmap
      case .skim: pictures.skim = pictures.skim == nil ? nil : bitmap
      case .thumbnail(let frame): pictures.thumbnails.replace(frame, with: bitmap)
      }
    }
  }

  mutating func forget(_ place: Place) { originals[place] = nil }

  private static func recipe(of picture: FramePicture, at place: Place, of clip: Clip, for trim: TrimEditor)
    -> FrameRecipe
  {
    guard place == .main else { return clip.recipe(ofFrame: picture.frame) }
    return clip.shownRecipe(ofFrame: picture.frame, isPlaying: trim.player.transport.isPlaying)
  }
}

extension TrimEditor {
  /// The size at which the main picture is wanted during a zoom of the edit, so that it is as sharp as its export.
  /// Nil without one.
  var zoomedPictureSize: PixelSize? {
    let isPlaying = player.transport.isPlaying
    guard let clip, !showsRewindCard, !clip.composition.effects.pointings.isEmpty,
      clip.shownRecipe(ofFrame: clip.timeline.frame, isPlaying: isPlaying).viewport != .whole
    else { return nil }
    // In play, a picture many times the window's size would not keep up.
    let limit = 2 * Double(layout.pictureSize.width) / Double(clip.pictureSize.width)
    return clip.pictureSize.evenlyScaled(by: isPlaying ? min(1, limit) : 1)
  }
}
