import EditModel
import GestureModel
import Support
import TimelineModel

/// A button in the bar under two pictures, or the line between them.
package enum CompareControl: Hashable, Sendable {
  case style
  case earlier
  case offset
  case later
  case swap
  case end
  case wipe

  /// Nil for the wipe, which is dragged.
  var command: CompareCommand? {
    switch self {
    case .style: .toggleWipe
    case .earlier: .nudge(-1)
    case .offset: .nudge(nil)
    case .later: .nudge(1)
    case .swap: .swap
    case .end: .toggle
    case .wipe: nil
    }
  }

  var tip: String? {
    switch self {
    case .style: "Side by side, or under a wipe"
    case .earlier: "The right one a frame earlier"
    case .offset: "Take the offset away"
    case .later: "The right one a frame later"
    case .swap: "Change sides; the left one is heard"
    case .end: "Stop comparing"
    case .wipe: nil
    }
  }
}

/// Where two compared pictures and their bar are, in whole window pixels.
package struct ComparisonLayout: Equatable, Sendable {
  /// In points.
  private static let barHeight: Double = 36

  /// The room for both pictures.
  let view: Rect
  /// The room for the first. Under a wipe that is all of `view`.
  let firstView: Rect
  let bar: Rect
  /// Where the second picture takes over. Nil side by side.
  let wipeX: Double?
  /// The whole second picture. When it is zoomed, it overhangs.
  package private(set) var second: Rect = .zero
  /// The smallest rectangle around what is seen of both.
  private(set) var both: Rect = .zero
  /// Upright, with square pixels.
  private var secondSize: PixelSize = PixelSize(width: 1, height: 1)

  /// `floor` is where the panel begins. In fullscreen the bar lies over the pictures, as the panel does.
  init(in area: Rect, floor: Double, in context: Context) {
    let height = min(context.theme.px(Self.barHeight), (area.height / 3).rounded(.down))
    bar = Rect(x: area.x, y: floor - height, width: area.width, height: height)
    view = Rect(x: area.x, y: area.y, width: area.width, height: max(1, area.height - (area.maxY > floor ? 0 : height)))
    let half = max(1, ((view.width - context.theme.px(4)) / 2).rounded(.down))
    firstView = context.look.wipe == nil ? view.spanning(view.x, view.x + half) : view
    wipeX = context.look.wipe.map { (area.x + area.width * $0).rounded() }
  }

  /// From the first picture's room to the second's.
  private var shift: Double { view.width - firstView.width }

  /// What the second picture and its bars cover.
  var secondArea: Rect { view.spanning(wipeX ?? firstView.maxX, view.maxX) }
  /// The part of the second picture that is seen.
  var visibleSecond: Rect { second.clipped(to: view.spanning(wipeX ?? view.x + shift, view.maxX)) }

  /// The second picture goes where the first is, so that both show the same part under any zoom.
  mutating func place(_ comparison: Comparison, beside clip: Clip, video: Rect, fitted: Rect, fit: Fit) {
    secondSize = comparison.second?.info.size ?? clip.pictureSize
    var own =
      fit == .stretch
      ? firstView
      : firstView.centring(aspect: comparison.second?.info.aspect ?? clip.info.aspect, covering: fit == .fill)
    if let crop = comparison.lineup?.crop(of: clip.files[clip.shownSource.number].path) {
      let area = Rect(
        x: Double(crop.x), y: Double(crop.y), width: Double(crop.size.width), height: Double(crop.size.height))
      own = area.mapped(from: Rect(clip.pictureSize), to: fitted)
    }
    second = own.mapped(from: fitted, to: video)
    let seen = [video.clipped(to: firstView), second.clipped(to: firstView)]
    second.x += shift
    let left = wipeX == nil ? seen[0].x : min(seen[0].x, seen[1].x)
    let top = min(seen[0].y, seen[1].y)
    let right = max(seen[0].maxX, seen[1].maxX + shift)
    both = Rect(x: left, y: top, width: max(1, right - left), height: max(1, max(seen[0].maxY, seen[1].maxY) - top))
  }

  /// The size to decode the second picture at, to be drawn into `rect`. Under a zoom, drawing enlarges it past its own.
  package func bitmapSize(for rect: Rect, isZoomed: Bool) -> PixelSize {
    isZoomed && rect.width >= Double(secondSize.width) ? secondSize : rect.pixelSize
  }

  var showsPixels: Bool { second.width >= 3 * Double(secondSize.width) }

  /// A point of the second picture is taken for the same one of the first, on which the zoom is measured.
  func onFirst(_ point: Point) -> Point { point.x >= firstView.maxX ? Point(x: point.x - shift, y: point.y) : point }

  func wipe(at point: Point) -> Double {
    ((point.x.clamped(to: both.x...both.maxX) - view.x) / view.width).clamped(to: 0...1)
  }

  /// In the bar's middle. A narrow one has only those for the style and the end.
  func controls(theme: Theme) -> [CompareControl: Rect] {
    let row = bar.inset(dx: 0, dy: theme.px(5))
    let isWide = bar.width >= theme.px(340)
    let widths: [(control: CompareControl, points: Double)] =
      [(.style, 96)] + (isWide ? [(.earlier, 26), (.offset, 88), (.later, 26), (.swap, 52)] : []) + [(.end, 26)]
    var x = (bar.midX - widths.reduce(0) { $0 + theme.px($1.points + 2) } / 2).rounded()
    var controls: [CompareControl: Rect] = [:]
    for (control, points) in widths {
      controls[control] = row.spanning(x, x + theme.px(points))
      x += theme.px(points + 2)
    }
    if let wipeX {
      controls[.wipe] = Rect(
        x: wipeX - theme.px(9), y: both.y, width: theme.px(18), height: max(0, min(both.maxY, bar.y) - both.y))
    }
    return controls
  }
}

extension Rect {
  /// Where it comes to lie when `old` is moved and stretched onto `new`, on whole pixels.
  func mapped(from old: Rect, to new: Rect) -> Rect {
    let across = new.width / max(1, old.width)
    let down = new.height / max(1, old.height)
    let left = (new.x + (x - old.x) * across).rounded()
    let top = (new.y + (y - old.y) * down).rounded()
    return Rect(
      x: left, y: top, width: max(1, (new.x + (maxX - old.x) * across).rounded() - left),
      height: max(1, (new.y + (maxY - old.y) * down).rounded() - top))
  }
}
