import GestureModel
import Support
import TimelineModel

/// Where everything on the trim screen is, in whole window pixels.
package struct TrimLayout: Equatable, Sendable {
  /// The export sheet is open: the picture makes room for it, and is shown as it will be turned.
  package struct Sidebar: Equatable, Sendable {
    package var rotation: Int = 0
    /// The sheet has made way for cropping, and lies over the panel.
    var isFolded: Bool = false

    /// In points. A narrow window gets a narrower sheet.
    static func width(in window: Rect, theme: Theme) -> Double {
      (window.width / theme.scale - 340).clamped(to: 300...theme.sidebarWidth)
    }
  }

  package let theme: Theme
  package let sidebar: Sidebar?
  /// The picture with its bars.
  package private(set) var stage: Rect
  /// The picture itself. When it fills the stage, it overhangs.
  package private(set) var video: Rect = .zero
  /// The exported picture, into which `video` is fitted. They differ only in a join of unlike files.
  package private(set) var canvas: Rect = .zero
  /// The timeline's panel. In fullscreen it lies over the stage.
  package private(set) var panel: Rect = .zero
  package private(set) var strip: Rect = .zero
  /// The row under the strip that names the files of a join. It has no height for one file.
  package private(set) var nameLane: Rect = .zero
  /// The room for the bars of effects, between the strip and the waveform. It has no height without them.
  package private(set) var effectLane: Rect = .zero
  package private(set) var waveform: Rect = .zero
  /// The panel's top edge, which is dragged to make the waveform taller. Zero for a clip without sound.
  package private(set) var panelEdge: Rect = .zero
  package private(set) var lengthLabel: Rect = .zero
  /// Whether there is room for the words "Start" and "End".
  package private(set) var namesEdges: Bool = false
  /// The room for the title and the details.
  package private(set) var heading: Rect = .zero
  package private(set) var controlRow: Rect = .zero
  package private(set) var timeLabel: Rect = .zero
  package private(set) var showsDuration: Bool = true
  package private(set) var controls: [TrimControl: Rect] = [:]
  package private(set) var rewind: RewindLayout = RewindLayout()
  private var aspect: Double = 1
  /// The shape of the exported picture and of the thumbnails, which stays the same across the files of a join.
  private var frameAspect: Double = 1

  init(clip: Clip?, isLoading: Bool, in context: Context) {
    theme = context.theme
    sidebar = context.sheet?.sidebar
    stage = Rect(context.size)
    guard let clip else {
      let open = Rect(
        x: (stage.midX - theme.px(125)).rounded(), y: (stage.midY + theme.px(62)).rounded(), width: theme.px(120),
        height: theme.px(34))
      guard !isLoading else { return }
      controls = [.sheet(.browser): open, .board: open.spanning(open.maxX + theme.px(10), open.maxX + theme.px(130))]
      return
    }
    aspect = clip.info.aspect
    frameAspect = clip.files.count > 1 ? clip.info.size.aspect : aspect
    let hasAudio = !clip.info.audioTracks.isEmpty
    // The waveform may grow until the panel has half of the window.
    let spare = hasAudio ? max(0, (stage.height / 2).rounded() - theme.px(theme.panelHeight)) : 0
    let growth = theme.px(context.waveformHeight - theme.waveformHeight).clamped(to: 0...spare)
    let rowHeight = theme.px(EffectLayout.rowHeight)
    let fittingRows = max(1, ((stage.height * 0.6 - theme.px(theme.panelHeight) - growth) / rowHeight).rounded(.down))
    let effectRows = EffectLayout.rows(of: clip.committedEffects).max().map { $0 + 1 } ?? 0
    let laneHeight = min(Double(effectRows), fittingRows) * rowHeight
    let namesHeight = clip.files.count > 1 ? theme.px(16) : 0
    let panelHeight = min(stage.height - 1, theme.px(theme.panelHeight) + growth + laneHeight + namesHeight)
    panel = Rect(x: 0, y: stage.height - panelHeight, width: stage.width, height: panelHeight)
    if !context.isFullscreen { stage.height = panel.y }
    let margin = max(theme.px(theme.margin), theme.px(theme.handleWidth + 8))
    strip = Rect(
      x: margin, y: panel.y + theme.px(theme.labelRowHeight), width: max(1, stage.width - 2 * margin),
      height: theme.px(theme.stripHeight))
    nameLane = Rect(x: strip.x, y: strip.maxY + theme.px(10), width: strip.width, height: namesHeight)
    effectLane = Rect(x: strip.x, y: nameLane.maxY, width: strip.width, height: laneHeight)
    waveform = Rect(
      x: strip.x, y: effectLane.maxY, width: strip.width, height: theme.px(theme.waveformHeight) + growth)
    if spare > 0 { panelEdge = Rect(x: 0, y: panel.y, width: panel.width, height: theme.px(7)) }
    lengthLabel = Rect(
      x: (panel.midX - theme.px(80)).rounded(), y: panel.y + theme.px(8), width: theme.px(160), height: theme.px(28))
    let fit = context.look.fit
    video = fit == .stretch ? stage : stage.centring(aspect: aspect, covering: fit == .fill)
    canvas = fit == .stretch || isOwnFrame ? video : video.centring(aspect: frameAspect, covering: true)
    rewind = RewindLayout(
      in: Rect(x: 0, y: 0, width: stage.width, height: panel.y), pictureWidth: visibleVideo.width, aspect: aspect,
      theme: theme)
    // Digits are tabular, so the text's length gives its width closely enough.
    let clockWidth = theme.px(theme.bodyFont * 0.58 * Double(clip.timeline.index.duration.clockText.count))
    arrangeEdgeLabels(clockWidth: clockWidth)
    if let sidebar {
      arrangeBesideSheet(isRotated: sidebar.rotation % 180 != 0)
      return
    }
    arrangeHeading(buttons: [.sheet(.help), .sheet(.colour), .board, .sheet(.queue), .sheet(.browser)])
    arrangeControls(clip: clip, clockWidth: clockWidth)
  }

  private var isOwnFrame: Bool { abs(frameAspect / aspect - 1) < 0.002 }

  /// The size to decode the picture at, before any turn.
  package var pictureSize: PixelSize {
    (sidebar?.rotation ?? 0) % 180 == 0 ? video.pixelSize : video.pixelSize.transposed
  }

  /// The part of the picture that is on screen.
  package var visibleVideo: Rect {
    Rect(
      x: max(0, video.x), y: max(0, video.y), width: min(video.width, stage.width),
      height: min(video.height, stage.height))
  }

  /// The line that a slider's knob travels along.
  package func track(of slider: TrimControl) -> Rect { (controls[slider] ?? .zero).inset(dx: theme.px(6), dy: 0) }

  /// Where a time is across the window. Far-off times are pulled in to just outside it, where drawing still copes.
  func x(of time: Time, in viewport: StripViewport) -> Double {
    (strip.x + viewport.x(of: time)).clamped(to: -strip.x...strip.maxX + 2 * strip.x).rounded()
  }

  func control(at point: Point) -> TrimControl? { controls.innermost(at: point) }

  /// The part of the timeline that a left press would take.
  func part(of timeline: TrimTimeline, at point: Point) -> TimelinePart? {
    guard panel.contains(point) else { return nil }
    if let part = timeline.part(atX: point.x - strip.x, y: point.y - strip.y) { return part }
    return lengthLabel.contains(point) ? .selection : nil
  }

  /// Where a drag cuts a part out: everything under the strip.
  var cutLane: Rect {
    let top = strip.maxY + theme.px(6)
    return Rect(x: 0, y: top, width: panel.width, height: max(0, panel.maxY - top))
  }

  /// What pops up for the panel stands on this height. It leaves the controls in view, unless the window is low.
  var popUpFloor: Double { controlRow.y >= theme.px(160) ? controlRow.y + theme.px(8) : panel.y }

  /// The skimmed frame, over the pointer and just above the controls. Nil in a window that is too low for it.
  func skimPicture(atX x: Double) -> Rect? {
    let margin = theme.px(8)
    let bottom = popUpFloor - margin - theme.px(SkimScene.captionHeight)
    let height = min(theme.px(aspect < 1 ? 160 : 112), panel.y * 0.4, bottom - margin).rounded()
    let width = min(theme.px(224), stage.width - 2 * margin)
    guard min(width, height) >= theme.px(24) else { return nil }
    var picture = Rect(x: 0, y: 0, width: width, height: height).centring(aspect: aspect)
    let half = max(picture.width, min(width, theme.px(SkimScene.captionWidth))) / 2
    picture.x = (min(max(x, margin + half), stage.maxX - margin - half) - picture.width / 2).rounded()
    picture.y = bottom - picture.height
    return picture
  }

  func isOverControls(_ point: Point) -> Bool {
    controlRow.contains(point) || control(at: point) != nil || (panel.contains(point) && stage.contains(point))
  }

  func share(of slider: TrimControl, at point: Point) -> Double {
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
    configuration.width = stage.width
    configuration.height = visibleVideo.height
    configuration.pixelsPerFrame *= max(1, theme.scale)
    configuration.zoomSlack *= theme.scale
    configuration.minimumMarkSpacing = theme.px(48)
    return configuration
  }

  /// The limits of `base`, with this layout's sizes.
  func timelineConfiguration(from base: TimelineConfiguration) -> TimelineConfiguration {
    var configuration = base
    configuration.stripWidth = strip.width
    configuration.stripHeight = strip.height
    configuration.tileWidth = tileWidth
    configuration.handleWidth = theme.px(theme.handleWidth)
    configuration.railHeight = theme.px(theme.railHeight)
    configuration.grabMargin = theme.px(5)
    configuration.snapDistance = theme.px(4)
    configuration.edgeScrollMaximumSpeed = TimelineConfiguration().edgeScrollMaximumSpeed * theme.scale
    return configuration
  }

  /// A thumbnail has the picture's shape, unless that is extremely narrow or wide.
  private var tileWidth: Double { (strip.height * frameAspect.clamped(to: 0.5...2.4)).rounded() }

  /// The start and end times. A narrow window loses their names first, and then the times themselves.
  private mutating func arrangeEdgeLabels(clockWidth: Double) {
    let room = (strip.width - lengthLabel.width) / 2 - clockWidth
    let padding = theme.px(6)
    guard room >= padding else { return }
    namesEdges = room >= theme.px(100)
    let label = Rect(x: 0, y: lengthLabel.y + theme.px(2), width: clockWidth + 2 * padding, height: theme.px(24))
    let left = strip.x - padding + (namesEdges ? theme.px(36) : 0)
    controls[.time(.edge(.start))] = label.spanning(left, left + label.width)
    controls[.time(.edge(.end))] = label.spanning(strip.maxX + padding - label.width, strip.maxX + padding)
  }

  private mutating func arrangeBesideSheet(isRotated: Bool) {
    let free = stage.width - theme.px(Sidebar.width(in: stage, theme: theme) + 10)
    let isBeside = free >= theme.px(120) && sidebar?.isFolded == false
    let area = Rect(x: 0, y: 0, width: isBeside ? free : stage.width, height: panel.y)
    canvas = area.inset(dx: theme.px(14), dy: theme.px(14)).centring(aspect: isRotated ? 1 / frameAspect : frameAspect)
    video = isOwnFrame ? canvas : canvas.centring(aspect: isRotated ? 1 / aspect : aspect)
  }

  /// A very low window has no room for the buttons.
  private mutating func arrangeHeading(buttons: [TrimControl]) {
    var row = Heading(over: strip, theme: theme)
    if row.title.maxY <= panel.y - theme.px(theme.controlRowHeight) {
      for button in buttons { controls[button] = row.takeButton() }
    }
    heading = row.title
  }

  /// From right to left. A narrow window first loses the buttons that have a key as well.
  private mutating func arrangeControls(clip: Clip, clockWidth: Double) {
    let height = theme.px(theme.controlRowHeight)
    let points = stage.width / theme.scale
    controlRow = Rect(x: 0, y: panel.y - height, width: stage.width, height: height)
    let button = theme.px(theme.buttonSize)
    let y = (controlRow.midY - theme.px(theme.buttonSize) / 2).rounded()
    var right = strip.maxX
    func add(_ control: TrimControl, width: Double, gap: Double = 4) {
      controls[control] = Rect(x: right - theme.px(width), y: y, width: theme.px(width), height: button)
      right -= theme.px(width + gap)
    }
    add(.sheet(.export), width: 24, gap: 1)
    add(.export, width: 76, gap: 10)
    if points >= 480 { add(.sheet(.menu), width: theme.buttonSize) }
    if points >= 640 { add(.fullscreen, width: theme.buttonSize) }
    if points >= 780, clip.info.audioTracks.count > 1 { add(.audioTrack, width: 36) }
    if points >= 560 { add(.speed, width: 48) }
    if points >= 760 { add(.volume, width: 72, gap: 0) }
    if points >= 420 { add(.mute, width: theme.buttonSize, gap: 6) }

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
}
