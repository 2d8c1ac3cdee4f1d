import EditModel
import GestureModel
import Support
import TimelineModel

/// The frame around a part of the picture, kept or hidden. It translates between the source's pixels and the window's.
struct CropFrame {
  enum Grip: Equatable, Sendable {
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

  /// How things stood at the press.
  struct Drag: Equatable, Sendable {
    let grip: Grip
    let cropBefore: PixelRect?
    let frame: Rect
    let start: Point
  }

  /// In the source's pixels.
  private static let smallestSide: Int = 16

  /// Nil for the whole picture.
  let crop: PixelRect?
  let source: PixelSize
  /// Clockwise degrees by which the picture is shown turned.
  let rotation: Int
  let video: Rect
  let theme: Theme
  /// The shape that it keeps in the window while it is dragged.
  var shape: CropShape?

  /// The kept part in the window.
  var rect: Rect {
    let all = Rect(source)
    let kept = crop.map(Rect.init).flatMap { $0.maxX <= all.maxX && $0.maxY <= all.maxY ? $0 : nil } ?? all
    return video.part(kept.share(of: all).turned(by: rotation))
  }

  /// The drag that a press there would begin. Nil away from the picture.
  func drag(from point: Point) -> Drag? {
    let reach = theme.px(10)
    guard video.inset(dx: -reach, dy: -reach).contains(point) else { return nil }
    func side(_ position: Double, _ low: Double, _ high: Double) -> Int {
      guard min(abs(position - low), abs(position - high)) <= reach else { return 0 }
      return abs(position - low) < abs(position - high) ? -1 : 1
    }
    let frame = rect
    let x = side(point.x, frame.x, frame.maxX)
    let y = side(point.y, frame.y, frame.maxY)
    var grip = Grip.new
    if frame.inset(dx: -reach, dy: -reach).contains(point) {
      grip = x != 0 || y != 0 ? .sides(x: x, y: y) : crop == nil ? .new : .whole
    }
    return Drag(grip: grip, cropBefore: crop, frame: frame, start: point)
  }

  /// Nil if the whole picture is kept.
  func crop(after drag: Drag, to point: Point) -> PixelRect? {
    let old = drag.frame
    let dx = point.x - drag.start.x
    let dy = point.y - drag.start.y
    let dragged: Rect
    switch drag.grip {
    case .new:
      guard abs(dx) > theme.px(4), abs(dy) > theme.px(4) else { return crop }
      dragged = Rect(between: drag.start, and: point)
    case .whole: dragged = Rect(x: old.x + dx, y: old.y + dy, width: old.width, height: old.height)
    case .sides(let x, let y):
      dragged = Rect(
        between: Point(x: old.x + (x < 0 ? dx : 0), y: old.y + (y < 0 ? dy : 0)),
        and: Point(x: old.maxX + (x > 0 ? dx : 0), y: old.maxY + (y > 0 ? dy : 0)))
    }
    let shaped = shape.flatMap { rect(dragged, of: drag, withAspect: $0.aspect) } ?? dragged
    let share = shaped.share(of: video).turned(by: 360 - rotation)
    let fixedSize = drag.grip == .whole ? drag.cropBefore?.size : nil
    let across = Self.pixels(from: share.x, to: share.maxX, of: source.width, keeping: fixedSize?.width)
    let down = Self.pixels(from: share.y, to: share.maxY, of: source.height, keeping: fixedSize?.height)
    let size = PixelSize(width: across.count, height: down.count)
    let isAll = size.width >= source.width - 1 && size.height >= source.height - 1
    let area = isAll ? nil : PixelRect(x: across.lowerBound, y: down.lowerBound, size: size)
    // Rounding to the source's pixels may have bent the shape a little.
    return shape.map { $0.unturned(by: rotation).narrowing(area, of: source) } ?? area
  }

  /// It grows from the side or corner opposite the grip, and stops at the picture's edge. Nil when it is only moved.
  private func rect(_ free: Rect, of drag: Drag, withAspect aspect: Double) -> Rect? {
    let old = drag.frame
    // Along each axis: the place that stays. Nil where the frame grows to both sides.
    let fixed: (x: Double?, y: Double?)
    switch drag.grip {
    case .whole: return nil
    case .new: fixed = (drag.start.x.clamped(to: video.x...video.maxX), drag.start.y.clamped(to: video.y...video.maxY))
    case .sides(let x, let y):
      fixed = (x == 0 ? nil : x < 0 ? old.maxX : old.x, y == 0 ? nil : y < 0 ? old.maxY : old.y)
    }
    let growsRight = free.midX >= fixed.x ?? 0
    let growsDown = free.midY >= fixed.y ?? 0
    let roomAcross = fixed.x.map { growsRight ? video.maxX - $0 : $0 - video.x } ?? video.width
    let roomDown = fixed.y.map { growsDown ? video.maxY - $0 : $0 - video.y } ?? video.height
    let wanted = max(fixed.x == nil ? 0 : free.width, fixed.y == nil ? 0 : free.height * aspect)
    let width = max(1, min(wanted, roomAcross, roomDown * aspect))
    let height = width / aspect
    return Rect(
      x: fixed.x.map { growsRight ? $0 : $0 - width } ?? max(video.x, min(old.midX - width / 2, video.maxX - width)),
      y: fixed.y.map { growsDown ? $0 : $0 - height } ?? max(video.y, min(old.midY - height / 2, video.maxY - height)),
      width: width, height: height)
  }

  /// Where the export will put a watermark of this size, in the window.
  func watermarkRect(of options: ExportOptions, size: PixelSize?) -> Rect? {
    var cropping = options
    cropping.crop = crop
    let result = cropping.layout(source: source, mark: size)
    return result.mark.map { rect.part(Rect($0).share(of: Rect(result.size))) }
  }

  /// For the picture outside the sheet, where the frame cannot be dragged.
  var shade: [Widget] {
    let border = rect.inset(dx: -theme.px(1), dy: -theme.px(1))
    return video.parts(around: rect).map { .box($0, theme.mask) } + [.outline(border, theme.accent, width: theme.px(1))]
  }

  func widgets(isHeld: Bool, watermark: Rect?) -> [Widget] {
    let frame = rect
    let colour = isHeld ? theme.accent : theme.text
    var widgets = video.parts(around: frame).map { Widget.box($0, theme.mask) }
    if let watermark { widgets.append(.watermark(watermark)) }
    let border = frame.inset(dx: -theme.px(1), dy: -theme.px(1))
    let line = max(1, theme.px(1))
    widgets.append(.outline(border, colour.opacity(crop == nil ? 0.35 : 0.9), width: theme.px(1)))
    // Each light line has a dark one beside it, so that one of them shows on any picture.
    if crop != nil { widgets.append(.outline(frame, theme.scrim, width: line)) }
    for third in [1.0 / 3, 2.0 / 3] where isHeld {
      let x = (frame.x + frame.width * third).rounded()
      let y = (frame.y + frame.height * third).rounded()
      for (shift, shade) in [(0, theme.track), (1.0, Colour.black.opacity(0.3))] {
        widgets.append(.box(frame.spanning(x + shift, x + shift + 1), shade))
        widgets.append(.box(Rect(x: frame.x, y: y + shift, width: frame.width, height: 1), shade))
      }
    }
    return widgets + grips(colour)
  }

  /// The marks at its corners.
  func grips(_ colour: Colour) -> [Widget] {
    let line = max(1, theme.px(1))
    let bars = corners(of: rect)
    return bars.map { .box($0.inset(dx: -2 * line, dy: -2 * line), theme.keyline) } + bars.map { .box($0, colour) }
  }

  /// Two bars at each corner.
  private func corners(of frame: Rect) -> [Rect] {
    let pen = theme.px(3)
    let arm = pen + min(theme.px(18), (min(frame.width, frame.height) / 3).rounded())
    let outer = frame.inset(dx: -pen, dy: -pen)
    return [(arm, pen), (pen, arm)].flatMap { width, height in
      [outer.x, outer.maxX - width].flatMap { x in
        [outer.y, outer.maxY - height].map { y in Rect(x: x, y: y, width: width, height: height) }
      }
    }
  }

  /// Even numbers inside the picture, which every format can hold. `low` and `high` are shares of `total`.
  private static func pixels(from low: Double, to high: Double, of total: Int, keeping length: Int?) -> Range<Int> {
    func even(_ share: Double) -> Int {
      min(total & ~1, Int((share.clamped(to: 0...1) * Double(total) / 2).rounded()) * 2)
    }
    let count = min(total, length ?? max(smallestSide, even(high) - even(low)))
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
  fileprivate func part(_ share: Rect) -> Rect {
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
