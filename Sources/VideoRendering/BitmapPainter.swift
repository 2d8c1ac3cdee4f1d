import EditModel
import Media
import Support

/// Carries out the boxes, the zoom and the marks of `FrameRecipe`s on pictures that are ready for the screen, so that
/// a change of the edit needs no decoder. Owned by one thread.
package final class BitmapPainter {
  private lazy var marker: MarkPainter = MarkPainter()
  private var unzoomed: BitmapPool = BitmapPool()

  package init() {}

  /// The frame lies in `area` of `picture`. `target` has the same size unless the frame is zoomed and fills both.
  package func paint(_ recipe: FrameRecipe, from picture: Bitmap, in area: PixelRect, into target: Bitmap) {
    func copy(to bitmap: Bitmap) -> Bitmap {
      bitmap.pixels.copyMemory(from: picture.pixels, byteCount: bitmap.stride * bitmap.size.height)
      bitmap.blacken(recipe.boxes, ofPictureIn: area)
      return bitmap
    }
    let place = target.size == picture.size ? area : PixelRect(x: 0, y: 0, size: target.size)
    if recipe.viewport == .whole || place.size != target.size { _ = copy(to: target) }
    if recipe.viewport != .whole {
      let source = recipe.boxes.isEmpty ? picture : copy(to: unzoomed.take(size: picture.size))
      target.fill(place, with: recipe.viewport.part, of: source, in: area)
    }
    if !recipe.marks.isEmpty { marker.draw(recipe, on: target, in: place) }
  }
}
