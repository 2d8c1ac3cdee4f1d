import EditModel
import Media
import Support

/// A part of an upright picture, in shares of its sides.
struct Region {
  static let whole: Region = Region(
    PixelRect(x: 0, y: 0, size: PixelSize(width: 1, height: 1)), in: PixelSize(width: 1, height: 1))

  var left: Double
  var top: Double
  var right: Double
  var bottom: Double

  init(_ area: PixelRect, in size: PixelSize) {
    left = Double(area.x) / Double(size.width)
    top = Double(area.y) / Double(size.height)
    right = Double(area.x + area.size.width) / Double(size.width)
    bottom = Double(area.y + area.size.height) / Double(size.height)
  }

  /// Its picture becomes `part` of a larger one.
  mutating func place(in part: Region) {
    map(across: { part.left + $0 * (part.right - part.left) }, down: { part.top + $0 * (part.bottom - part.top) })
  }

  mutating func crop(to part: Region) {
    map(across: { ($0 - part.left) / (part.right - part.left) }, down: { ($0 - part.top) / (part.bottom - part.top) })
  }

  mutating func rotateClockwise() { (left, top, right, bottom) = (1 - bottom, left, 1 - top, right) }

  /// It may reach outside the picture.
  func area(in size: PixelSize) -> PixelRect {
    func pixels(_ share: Double, of side: Int) -> Int { Int((share * Double(side)).rounded()) }
    let extent = PixelSize(width: pixels(right - left, of: size.width), height: pixels(bottom - top, of: size.height))
    return PixelRect(x: pixels(left, of: size.width), y: pixels(top, of: size.height), size: extent)
  }

  private mutating func map(across: (Double) -> Double, down: (Double) -> Double) {
    left = across(left)
    right = across(right)
    top = down(top)
    bottom = down(bottom)
  }
}

extension CutJob {
  /// Where a part of a source's frame lies in the result. `layout` is nil if the picture is not redrawn, and
  /// `hasOneShape` says whether frames that change their shape are fitted between bars.
  func place(_ part: Region, of recipe: FrameRecipe, layout: PictureLayout?, hasOneShape: Bool) throws -> Region {
    var region = part
    let aspect = try shape(ofFrame: recipe.frame, of: recipe.source).aspect
    let isForeign = isForeign(recipe.source)
    if isForeign || (hasOneShape && !Letterboxer.isOneShape(aspect, model.traits.aspect)) {
      let crop = isForeign ? recipe.crop : nil
      if let crop { region.crop(to: Region(crop, in: sources[recipe.source].file.firstFrame.displaySize)) }
      let room = isForeign ? target(for: []).window : nil
      let window = Conformer.window(for: crop?.size.aspect ?? aspect, in: model, inside: room)
      region.place(in: Region(window, in: model.uprightSize))
    }
    if let layout { region.crop(to: Region(layout.crop, in: sourceSize)) }
    for _ in 0..<(options.rotation / 90) & 3 { region.rotateClockwise() }
    return region
  }
}
