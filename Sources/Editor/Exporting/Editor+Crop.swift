import EditModel
import GestureModel
import Support
import TimelineModel

/// A drag of the crop frame.
package struct CropDrag: Sendable {
  enum Grip: Equatable {
    case new
    case whole
    /// For each axis: -1 holds the left or top side, 1 the other, and 0 neither.
    case sides(x: Int, y: Int)

    var cursor: Cursor {
      switch self {
      case .whole: .grabbing
      case .sides(_, 0): .sideways
      case .sides(0, _): .upDown
      case .new, .sides: .cross
      }
    }
  }

  let grip: Grip
  let origin: PixelRect?
  /// The frame in the window, and the pointer, at the press.
  let frame: Rect
  let start: Point
}

/// The crop frame and the watermark on the picture, while the export sheet is open.
extension Editor {
  private static let smallestCrop: Int = 16

  var framingScene: FramingScene? {
    guard let frame = cropFrame, let form else { return nil }
    var mark: Rect?
    if case .success(let forecast) = form.forecast?.result, form.options.watermark != nil, let source = clip?.info.size
    {
      let result = form.options.layout(source: source, mark: forecast.watermark)
      mark = result.mark.map { frame.place(of: Rect($0).share(of: Rect(PixelRect(x: 0, y: 0, size: result.size)))) }
    }
    let isHeld = if case .cropping = interaction { true } else { false }
    return FramingScene(frame: frame, isCropped: form.crop != nil, isHeld: isHeld, watermark: mark)
  }

  func cropGrip(at point: Point) -> CropDrag.Grip? {
    let reach = theme.px(10)
    guard let frame = cropFrame, sheetLayout?.frame.contains(point) == false,
      layout.video.inset(dx: -reach, dy: -reach).contains(point)
    else { return nil }
    guard frame.inset(dx: -reach, dy: -reach).contains(point) else { return .new }
    func side(_ place: Double, _ low: Double, _ high: Double) -> Int {
      min(abs(place - low), abs(place - high)) > reach ? 0 : abs(place - low) < abs(place - high) ? -1 : 1
    }
    let (x, y) = (side(point.x, frame.x, frame.maxX), side(point.y, frame.y, frame.maxY))
    return x != 0 || y != 0 ? .sides(x: x, y: y) : form?.crop == nil ? .new : .whole
  }

  mutating func beginCrop(at point: Point) {
    guard let grip = cropGrip(at: point), let frame = cropFrame else { return }
    interaction = .cropping(CropDrag(grip: grip, origin: form?.crop, frame: frame, start: point))
    focus(on: .crop)
  }

  mutating func dragCrop(_ drag: CropDrag, to point: Point) {
    guard let size = clip?.info.size, let rotation = layout.sidebar?.rotation else { return }
    let (video, old) = (layout.video, drag.frame)
    let (dx, dy) = (point.x - drag.start.x, point.y - drag.start.y)
    let corners: (Point, Point)
    switch drag.grip {
    case .new:
      guard abs(dx) > theme.px(4), abs(dy) > theme.px(4) else { return }
      corners = (drag.start, point)
    case .whole:
      corners = (Point(x: old.x + dx, y: old.y + dy), Point(x: old.maxX + dx, y: old.maxY + dy))
    case .sides(let x, let y):
      corners = (
        Point(x: old.x + (x < 0 ? dx : 0), y: old.y + (y < 0 ? dy : 0)),
        Point(x: old.maxX + (x > 0 ? dx : 0), y: old.maxY + (y > 0 ? dy : 0))
      )
    }
    let share = Rect(between: corners.0, and: corners.1).share(of: video).turned(by: 360 - rotation)
    let kept = drag.grip == .whole ? drag.origin?.size : nil
    let across = Self.pixels(share.x, share.maxX, of: size.width, keeping: kept?.width)
    let down = Self.pixels(share.y, share.maxY, of: size.height, keeping: kept?.height)
    let cropped = PixelSize(width: across.count, height: down.count)
    let isAll = cropped.width >= size.width - 1 && cropped.height >= size.height - 1
    form?.crop = isAll ? nil : PixelRect(x: across.lowerBound, y: down.lowerBound, size: cropped)
  }

  /// The kept part's place in the window. Nil when no picture is being framed.
  private var cropFrame: Rect? {
    guard let rotation = layout.sidebar?.rotation, let form, form.applies(.crop), let size = clip?.info.size else {
      return nil
    }
    let all = Rect(PixelRect(x: 0, y: 0, size: size))
    let crop = form.crop.map(Rect.init).flatMap { $0.maxX <= all.maxX && $0.maxY <= all.maxY ? $0 : nil } ?? all
    return layout.video.place(of: crop.share(of: all).turned(by: rotation))
  }

  /// Even numbers inside the picture, which every format can hold.
  private static func pixels(_ low: Double, _ high: Double, of total: Int, keeping length: Int?) -> Range<Int> {
    func even(_ share: Double) -> Int {
      min(total & ~1, Int((share.clamped(to: 0...1) * Double(total) / 2).rounded()) * 2)
    }
    let count = min(total, length ?? max(smallestCrop, even(high) - even(low)))
    let first = min(even(low), (total - count) & ~1)
    return first..<first + count
  }
}

extension Rect {
  fileprivate init(_ rect: PixelRect) {
    self.init(x: Double(rect.x), y: Double(rect.y), width: Double(rect.size.width), height: Double(rect.size.height))
  }

  fileprivate init(between one: Point, and other: Point) {
    self.init(x: min(one.x, other.x), y: min(one.y, other.y), width: abs(one.x - other.x), height: abs(one.y - other.y))
  }

  /// Measured so that `whole` is the unit square.
  fileprivate func share(of whole: Rect) -> Rect {
    Rect(
      x: (x - whole.x) / whole.width, y: (y - whole.y) / whole.height, width: width / whole.width,
      height: height / whole.height)
  }

  /// The reverse of `share(of:)`, on whole pixels.
  fileprivate func place(of share: Rect) -> Rect {
    Rect(
      between: Point(x: (x + share.x * width).rounded(), y: (y + share.y * height).rounded()),
      and: Point(x: (x + share.maxX * width).rounded(), y: (y + share.maxY * height).rounded()))
  }

  /// A part of the unit square after that is turned clockwise.
  fileprivate func turned(by degrees: Int) -> Rect {
    (0..<degrees / 90).reduce(self) { rect, _ in
      Rect(x: 1 - rect.maxY, y: rect.x, width: rect.height, height: rect.width)
    }
  }
}
