import EditModel
import Support

/// The crop in the export sheet, and the shape that it keeps.
struct CropChoice: Sendable {
  /// Of the source at the playhead.
  var picture: PixelSize
  /// Nil keeps the whole picture.
  private(set) var area: PixelRect?
  /// As it is seen, after any turn. Nil is free.
  private(set) var shape: CropShape?
  /// The crop from before the first shape. Each shape is laid inside it, so that trying several does not shrink it.
  private var unshaped: PixelRect?

  init(of picture: PixelSize) { self.picture = picture }

  /// For a crop that was typed, or comes from the clip. It keeps a common shape if it has one.
  mutating func set(_ new: PixelRect?, rotation: Int) {
    area = new
    shape = new.flatMap { area in CropShape.common.first { $0.unturned(by: rotation).fits(area.size) } }
    // One that is no more than a shape in the middle stands for the whole picture.
    unshaped = shape?.unturned(by: rotation).narrowing(nil, of: picture) == new ? nil : new
  }

  mutating func drag(to new: PixelRect?) {
    area = new
    if shape == nil { unshaped = new }
  }

  /// Nil frees the frame, and leaves it where it is.
  mutating func choose(_ new: CropShape?, rotation: Int) {
    shape = new
    if let new {
      area = new.unturned(by: rotation).narrowing(unshaped, of: picture, near: area)
    } else {
      unshaped = area
    }
  }

  /// Back to the crop from before the first shape.
  mutating func dropShape() {
    shape = nil
    area = unshaped
  }
}
