import GestureModel
import Support
import TimelineModel

/// Where everything is, in whole window pixels.
package struct Layout: Equatable, Sendable {
  /// The export sheet is open: the picture makes room for it, and is shown as it will be turned.
  package struct Sidebar: Equatable, Sendable {
    package let rotation: Int
  }

  package let size: PixelSize
  package let theme: Theme
  package let sidebar: Sidebar?
  /// The picture with its bars.
  package private(set) var stage: Rect
  /// The picture itself. When it fills the stage, it overhangs.
  package private(set) var video: Rect = .zero
  /// The timeline's panel. In fullscreen it lies over the stage.
  package private(set) var panel: Rect = .zero
  package private(set) var strip: Rect = .zero
  package private(set) var lengthLabel: Rect = .zero
  package private(set) var namesEdges: Bool = false
  /// The room for the title and the details.
  package private(set) var heading: Rect = .zero
  package private(set) var controlRow: Rect = .zero
  package private(set) var timeLabel: Rect = .zero
  package private(set) var showsDuration: Bool = true
  package private(set) var controls: [Control: Rect] = [:]
  package private(set) var cells: [Rect] = []
  package private(set) var preview: Rect = .zero
  package private(set) var rulerY: Double = 0

  init(
    size: PixelSize, theme: Theme, clip: Clip? = nil, fit: Fit = .fit, isFullscreen: Bool = false,
    isLoading: Bool = false, sidebar: Sidebar? = nil, board: (Board, Feed)? = nil
  ) {
    (self.size, self.theme, self.sidebar) = (size, theme, sidebar)
    stage = Rect(x: 0, y: 0, width: Double(size.width), height: Double(size.height))
    if let (board, feed) = board {
      let parts = BoardLayout(board, feed: feed, in: stage, theme: theme)
      (cells, controls, controlRow) = (parts.cells, parts.controls, parts.bar)
      arrangeHeading(over: parts.bar, buttons: [.sheet(.help), .board])
      return
    }
    guard let clip else {
      let open = Rect(
        x: (stage.midX - theme.px(125)).rounded(), y: (stage.midY + theme.px(62)).rounded(), width: theme.px(120),
        height: theme.px(34))
      guard !isLoading else { return }
      controls = [.sheet(.browser): open, .board: open.spanning(open.maxX + theme.px(10), open.maxX + theme.px(130))]
      return
    }
    let panelHeight = min(
      stage.height - 1, theme.px(theme.panelHeight))
    panel = Rect(x: 0, y: stage.height - panelHeight, width: stage.width, height: panelHeight)
    if !isFullscreen { stage.height = panel.y }
    let margin = max(theme.px(theme.margin), theme.px(theme.handleWidth + 8))
    strip = Rect(
      x: margin, y: panel.y + theme.px(theme.labelRowHeight), width: max(1, stage.width - 2 * margin),
      height: theme.px(theme.stripHeight))
    lengthLabel = Rect(
      x: (panel.midX - theme.px(80)).rounded(), y: panel.y + theme.px(8), width: theme.px(160), height: theme.px(28))
    video = fit == .stretch ? stage : Self.centred(aspect: clip.info.aspect, in: stage, covering: fit == .fill)
    arrangeRewind(aspect: clip.info.aspect)
    // Digits are tabular, so the text's length gives its width closely enough.
    let clockWidth = theme.px(theme.bodyFont * 0.58 * Double(clip.timeline.index.duration.clockText.count))
    arrangeEdgeLabels(clockWidth: clockWidth)
    if let sidebar {
      arrangeBesideSheet(aspect: sidebar.rotation % 180 == 0 ? clip.info.aspect : 1 / clip.info.aspect)
      return
    }
    arrangeHeading(over: strip, buttons: [.sheet(.help), .sheet(.colour), .board, .sheet(.queue), .sheet(.browser)])
    arrangeControls(clip: clip, clockWidth: clockWidth)
  }

  package var bounds: Rect { Rect(x: 0, y: 0, width: Double(size.width), height: Double(size.height)) }

  /// The size to decode the picture at, before any turn.
  package var pictureSize: PixelSize {
    let size = PixelSize(width: Int(video.width), height: Int(video.height))
    return (sidebar?.rotation ?? 0) % 180 == 0 ? size : size.transposed
  }

  /// The part of the picture that is on screen.
  package var visibleVideo: Rect {
    Rect(
      x: max(0, video.x), y: max(0, video.y), width: min(video.width, stage.width),
      height: min(video.height, stage.height))
  }

  /// The line that a slider's knob travels along.
  package func track(of slider: Control) -> Rect { (controls[slider] ?? .zero).inset(dx: theme.px(6), dy: 0) }

  func control(at point: Point) -> Control? { controls.innermost(at: point) }

  func isOverControls(_ point: Point) -> Bool {
    controlRow.contains(point) || control(at: point) != nil || (panel.contains(point) && stage.contains(point))
  }

  func share(of slider: Control, at point: Point) -> Double {
    ((point.x - track(of: slider).x) / max(1, track(of: slider).width)).clamped(to: 0...1)
  }

  var gestureConfiguration: GestureConfiguration {
    var configuration = GestureConfiguration()
    configuration.area = visibleVideo
    configuration.dragDistance *= theme.scale
    configuration.doubleClickDistance *= theme.scale
    configuration.holdMargin *= theme.scale
    return configuration
  }

  var rulerConfiguration: RulerConfiguration {
    var configuration = RulerConfiguration()
    (configuration.width, configuration.height) = (stage.width, visibleVideo.height)
    configuration.pixelsPerFrame *= max(1, theme.scale)
    configuration.zoomSlack *= theme.scale
    configuration.minimumMarkSpacing = theme.px(48)
    return configuration
  }

  /// The limits of `base`, with this layout's sizes.
  func timelineConfiguration(from base: TimelineConfiguration) -> TimelineConfiguration {
    var configuration = base
    (configuration.stripWidth, configuration.stripHeight) = (strip.width, strip.height)
    configuration.tileWidth = tileWidth
    (configuration.handleWidth, configuration.railHeight) = (theme.px(theme.handleWidth), theme.px(theme.railHeight))
    configuration.grabMargin = theme.px(5)
    configuration.snapDistance = theme.px(4)
    configuration.edgeScrollMaximumSpeed = TimelineConfiguration().edgeScrollMaximumSpeed * theme.scale
    return configuration
  }

  /// Follows the picture's shape, short of slivers and banners.
  private var tileWidth: Double {
    (strip.height * (preview.width / max(1, preview.height)).clamped(to: 0.5...2.4)).rounded()
  }

  private static func centred(aspect: Double, in area: Rect, covering: Bool = false) -> Rect {
    let isWidthBound = (aspect > area.width / max(1, area.height)) != covering
    // A cover of an extreme shape would be enormous, and nearly all of it off screen.
    let width = max(1, isWidthBound ? area.width : min(area.width * 4, (area.height * aspect).rounded()))
    let height = max(1, isWidthBound ? min(area.height * 4, (area.width / aspect).rounded()) : area.height)
    return Rect(
      x: (area.midX - width / 2).rounded(.down), y: (area.midY - height / 2).rounded(.down), width: width,
      height: height)
  }

  /// In a narrow window their names go first, and then the labels themselves.
  private mutating func arrangeEdgeLabels(clockWidth: Double) {
    let (room, padding) = ((strip.width - lengthLabel.width) / 2 - clockWidth, theme.px(6))
    guard room >= padding else { return }
    namesEdges = room >= theme.px(100)
    let label = Rect(x: 0, y: lengthLabel.y + theme.px(2), width: clockWidth + 2 * padding, height: theme.px(24))
    let left = strip.x - padding + (namesEdges ? theme.px(36) : 0)
    controls[.time(.edge(.start))] = label.spanning(left, left + label.width)
    controls[.time(.edge(.end))] = label.spanning(strip.maxX + padding - label.width, strip.maxX + padding)
  }

  private mutating func arrangeBesideSheet(aspect: Double) {
    let free = stage.width - theme.px(theme.sidebarWidth + 10)
    let area = Rect(x: 0, y: 0, width: free >= theme.px(160) ? free : stage.width, height: panel.y)
    video = Self.centred(aspect: aspect, in: area.inset(dx: theme.px(14), dy: theme.px(14)))
  }

  private mutating func arrangeHeading(over span: Rect, buttons: [Control]) {
    let side = theme.px(theme.buttonSize)
    heading = Rect(x: span.x, y: theme.px(11), width: span.width + theme.px(6), height: side)
    for button in buttons where panel == .zero || heading.maxY <= panel.y - theme.px(theme.controlRowHeight) {
      controls[button] = Rect(x: heading.maxX - side, y: heading.y, width: side, height: side)
      heading.width -= side + theme.px(2)
    }
    heading.width = max(0, heading.width - theme.px(12))
  }

  /// As the window narrows, what the keys can do as well goes first.
  private mutating func arrangeControls(clip: Clip, clockWidth: Double) {
    let (height, points) = (theme.px(theme.controlRowHeight), stage.width / theme.scale)
    controlRow = Rect(x: 0, y: panel.y - height, width: stage.width, height: height)
    let (button, y) = (theme.px(theme.buttonSize), (controlRow.midY - theme.px(theme.buttonSize) / 2).rounded())
    var right = strip.maxX
    func place(_ control: Control, width: Double, gap: Double = 4) {
      controls[control] = Rect(x: right - theme.px(width), y: y, width: theme.px(width), height: button)
      right -= theme.px(width + gap)
    }
    place(.sheet(.export), width: 24, gap: 1)
    place(.export, width: 76, gap: 10)
    if points >= 480 { place(.sheet(.menu), width: theme.buttonSize) }
    if points >= 640 { place(.fullscreen, width: theme.buttonSize) }
    if points >= 780, clip.info.soundTracks.count > 1 { place(.soundTrack, width: 36) }
    if points >= 560 { place(.speed, width: 48) }
    if points >= 760 { place(.volume, width: 72, gap: 0) }
    if points >= 420 { place(.mute, width: theme.buttonSize, gap: 6) }

    let play = Rect(x: strip.x - theme.px(7), y: y, width: button, height: button)
    controls[.play] = play
    showsDuration = points >= 680
    let width = showsDuration ? 2 * clockWidth + theme.px(15) : clockWidth + theme.px(4)
    timeLabel = Rect(x: play.maxX + theme.px(10), y: y, width: width, height: button)
    controls[.time(.playhead)] = timeLabel.spanning(timeLabel.x, timeLabel.x + clockWidth).inset(
      dx: -theme.px(5), dy: theme.px(3))
    let left = timeLabel.maxX + theme.px(8)
    if right - left >= theme.px(24) { controls[.progress] = Rect(x: left, y: y, width: right - left, height: button) }
  }

  /// The preview, the time and the ruler form one column in the middle of the stage.
  private mutating func arrangeRewind(aspect: Double) {
    let isCompact = panel.y < theme.px(400)
    let (gap, foot) = isCompact ? (theme.px(52), theme.px(36)) : (theme.px(103), theme.px(36))
    let height = min(max(panel.y * 0.345, theme.px(120)) * (aspect < 1 ? 1.3 : 1), panel.y - gap - foot - theme.px(24))
    let box = Rect(
      x: (stage.width * 0.2).rounded(), y: 0, width: (stage.width * 0.6).rounded(), height: max(1, height.rounded()))
    preview = Self.centred(aspect: aspect, in: box)
    preview.y = max(0, ((panel.y - preview.height - gap - foot) / 2).rounded())
    rulerY = preview.maxY + gap
  }
}
