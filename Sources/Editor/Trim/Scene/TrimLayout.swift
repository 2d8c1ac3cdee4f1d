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
    /// Whether the sheet draws the crop frame and takes the drags on the picture.
    var crops: Bool = false

    /// In points. A narrow window gets a narrower sheet.
    static func width(in window: Rect, theme: Theme) -> Double {
      (window.width / theme.scale - 340).clamped(to: 300...theme.sidebarWidth)
    }
  }

  package let theme: Theme
  package let sidebar: Sidebar?
  /// The picture with its bars. In fullscreen the title bar and the panel lie over it; in a window nothing does.
  package private(set) var stage: Rect
  /// The picture itself. When it fills the stage or is zoomed, it overhangs.
  package private(set) var video: Rect = .zero
  /// What the zoom is measured on. Nil without a picture, and beside a sidebar, which needs all of it.
  package private(set) var zoomStage: PictureZoom.Stage?
  package private(set) var isZoomed: Bool = false
  /// The part of the stage that notices stay in, clear of a sheet at the side.
  private(set) var messageArea: Rect
  /// It has no height in a very low window.
  package private(set) var titleBar: Rect = .zero
  /// The exported picture, into which `video` is fitted. They differ only in a join of unlike files.
  package private(set) var canvas: Rect = .zero
  /// The row of controls, and the timeline under it.
  package private(set) var panel: Rect = .zero
  package private(set) var strip: Rect = .zero
  /// The row under the strip that names the files of a join. It has no height for one file.
  package private(set) var nameLane: Rect = .zero
  /// The room for the bars of effects, between the strip and the waveform. It has no height without them.
  package private(set) var effectLane: Rect = .zero
  /// From one row of bars to the next.
  package private(set) var effectRowHeight: Double = 1
  package private(set) var waveform: Rect = .zero
  /// Under the waveform. Zero without music.
  package private(set) var musicLane: Rect = .zero
  /// The strip's height while effects take none of it.
  package private(set) var thumbnailHeight: Double = 1
  /// By how much the user has made the waveform taller.
  private(set) var waveformGrowth: Double = 0
  /// The panel's top edge, which is dragged to make the waveform taller. Zero for a clip without sound.
  package private(set) var panelEdge: Rect = .zero
  package private(set) var lengthLabel: Rect = .zero
  /// Whether there is room for the words "Start" and "End".
  package private(set) var namesEdges: Bool = false
  /// The room for the title and the details.
  package private(set) var heading: Rect = .zero
  package private(set) var controlRow: Rect = .zero
  package private(set) var showsDuration: Bool = true
  package private(set) var controls: [TrimControl: Rect] = [:]
  package private(set) var rewind: RewindLayout = RewindLayout()
  /// Nil beside a sidebar, which shows the clip alone.
  package private(set) var comparison: ComparisonLayout?
  package private(set) var welcome: WelcomeLayout?
  private var aspect: Double = 1
  /// The shape of the exported picture and of the thumbnails, which stays the same across the files of a join.
  private var frameAspect: Double = 1

  /// `recentCount` is the number of recent edits that an empty window can offer.
  init(clip: Clip?, isLoading: Bool, recentCount: Int = 0, comparison: Comparison? = nil, in context: Context) {
    theme = context.theme
    sidebar = context.sheet?.sidebar
    stage = Rect(context.size)
    messageArea = stage
    guard let clip else {
      welcome = isLoading ? nil : WelcomeLayout(in: stage, recentCount: recentCount, theme: theme)
      controls = welcome?.controls ?? [:]
      return
    }
    aspect = clip.info.aspect
    frameAspect = clip.files.count > 1 ? clip.info.size.aspect : aspect
    arrangePanel(for: clip, in: context)
    let titleHeight = stage.height < theme.px(400) ? 0 : theme.px(theme.titleBarHeight)
    titleBar = Rect(x: 0, y: 0, width: stage.width, height: titleHeight)
    let clear = Rect(x: 0, y: titleHeight, width: stage.width, height: max(1, panel.y - titleHeight))
    if !context.isFullscreen { stage = clear }
    let edge = context.sheet?.dockedEdge ?? 0
    messageArea = edge >= theme.px(280) ? stage.spanning(0, edge) : stage
    if let sidebar {
      arrangeBesideSidebar(in: clear, isRotated: sidebar.rotation % 180 != 0)
    } else {
      arrangePicture(of: clip, beside: comparison, clearOfBars: clear, in: context)
    }
    rewind = RewindLayout(
      in: clear, pictureWidth: max(visibleVideo.width, isZoomed ? zoomStage?.fitted.width ?? 0 : 0),
      aspect: isZoomed ? visibleVideo.width / max(1, visibleVideo.height) : aspect, theme: theme)
    if let both = self.comparison?.both {
      rewind = RewindLayout(
        in: clear, pictureWidth: both.width, aspect: both.width / both.height, isPair: context.look.wipe == nil,
        theme: theme)
    }
    // Digits are tabular, so the text's length gives its width closely enough.
    let index = clip.timeline.index
    let digits = max(index.duration.clockText.count, context.look.timeFormat.text(of: index.duration, in: index).count)
    let clockWidth = theme.px(theme.bodyFont * 0.58 * Double(digits))
    arrangeEdgeLabels(clockWidth: clockWidth)
    arrangeHeading()
    arrangeControls(clip: clip, clockWidth: clockWidth)
  }

  /// The panel without its row of controls.
  package var timelineArea: Rect {
    Rect(x: 0, y: controlRow.maxY, width: panel.width, height: max(0, panel.maxY - controlRow.maxY))
  }

  /// Whether the picture is so close that its pixels are drawn as squares.
  package var showsPixels: Bool { isZoomed && video.width >= 3 * Double(zoomStage?.size.width ?? 1) }

  private var isOwnFrame: Bool { abs(frameAspect / aspect - 1) < 0.002 }

  /// The size to decode the picture at, before any turn.
  package var pictureSize: PixelSize {
    if isZoomed, let zoomStage { return zoomStage.bitmapSize(for: video) }
    return (sidebar?.rotation ?? 0) % 180 == 0 ? video.pixelSize : video.pixelSize.transposed
  }

  /// The same for the rewind's card.
  package var cardPictureSize: PixelSize {
    let rect = picture(behind: rewind.card)
    return (isZoomed ? zoomStage?.bitmapSize(for: rect) : nil) ?? rect.pixelSize
  }

  /// Where the whole picture is when a card shows the part that the zoom does.
  func picture(behind card: Rect) -> Rect {
    if let comparison { return video.mapped(from: comparison.both, to: card) }
    guard isZoomed else { return card }
    let shown = visibleVideo
    let factor = card.width / max(1, shown.width)
    return Rect(
      x: (card.x + (video.x - shown.x) * factor).rounded(.down),
      y: (card.y + (video.y - shown.y) * factor).rounded(.down), width: (video.width * factor).rounded(.up) + 1,
      height: (video.height * factor).rounded(.up) + 1)
  }

  /// The part of the picture that is on screen.
  package var visibleVideo: Rect { video.clipped(to: zoomStage?.view ?? stage) }

  /// Where the gestures are: on the picture, or on either of two.
  var pictureArea: Rect { comparison?.both ?? visibleVideo }

  func onFirstPicture(_ point: Point) -> Point { comparison?.onFirst(point) ?? point }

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

  /// Where a drag cuts a part out: everything under the strip, down to the music.
  var cutLane: Rect {
    let top = strip.maxY + theme.px(6)
    return Rect(x: 0, y: top, width: panel.width, height: max(0, (musicLane == .zero ? panel.maxY : musicLane.y) - top))
  }

  /// The skimmed frame, over the pointer and just above the panel. Nil in a window that is too low for it.
  func skimPicture(atX x: Double) -> Rect? {
    let margin = theme.px(8)
    let bottom = panel.y - margin - theme.px(SkimScene.captionHeight)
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
    configuration.area = pictureArea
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

  /// Its height does not depend on the effects, so that the picture keeps its size when they come and go.
  private mutating func arrangePanel(for clip: Clip, in context: Context) {
    let points = stage.height / theme.scale
    let hasAudio = !clip.info.audioTracks.isEmpty
    thumbnailHeight = theme.px(points < 420 ? min(44, theme.stripHeight) : theme.stripHeight)
    let reserve = theme.px(points < 560 ? 4 : theme.effectReserve)
    let namesHeight = clip.files.count > 1 ? theme.px(16) : 0
    let musicHeight = clip.effects.music == nil ? 0 : theme.px(points < 420 ? 28 : 38)
    let least = theme.px(theme.controlRowHeight + theme.labelRowHeight + theme.panelFoot) + thumbnailHeight + reserve
    // The waveform may grow until the panel has half of the window.
    let spare = hasAudio ? max(0, (stage.height / 2).rounded() - least) : 0
    waveformGrowth = theme.px(context.waveformHeight - theme.waveformHeight).clamped(to: 0...spare)
    let height = min(stage.height - 1, least + waveformGrowth + namesHeight + musicHeight)
    panel = Rect(x: 0, y: stage.height - height, width: stage.width, height: height)
    controlRow = Rect(x: 0, y: panel.y, width: panel.width, height: min(height, theme.px(theme.controlRowHeight)))
    if spare > 0 { panelEdge = Rect(x: 0, y: panel.y, width: panel.width, height: theme.px(7)) }
    lengthLabel = Rect(
      x: (panel.midX - theme.px(80)).rounded(), y: controlRow.maxY + theme.px(3), width: theme.px(160),
      height: theme.px(28))

    // The bars of effects take their room from the waveform, and then from the strip.
    let rows = Double(EffectLayout.rows(of: clip.committedEffects).max().map { $0 + 1 } ?? 0)
    let wanted = rows * theme.px(rows > 1 ? EffectLayout.rowHeight - 3 : EffectLayout.rowHeight)
    let foot = theme.px(theme.waveformHeight) + reserve + waveformGrowth
    let ofWaveform = min(wanted, foot - (hasAudio ? theme.px(10) : 0))
    let ofStrip = min(wanted - ofWaveform, max(0, thumbnailHeight - theme.px(36)))
    effectRowHeight = max(theme.px(10), 1, ((ofWaveform + ofStrip) / max(1, rows)).rounded(.down))
    let margin = max(theme.px(theme.margin), theme.px(theme.handleWidth + 8))
    strip = Rect(
      x: margin, y: controlRow.maxY + theme.px(theme.labelRowHeight), width: max(1, stage.width - 2 * margin),
      height: thumbnailHeight - ofStrip)
    nameLane = Rect(x: strip.x, y: strip.maxY + theme.px(10), width: strip.width, height: namesHeight)
    effectLane = Rect(x: strip.x, y: nameLane.maxY, width: strip.width, height: ofWaveform + ofStrip)
    waveform = Rect(x: strip.x, y: effectLane.maxY, width: strip.width, height: foot - ofWaveform)
    if musicHeight > 0 { musicLane = Rect(x: strip.x, y: waveform.maxY, width: strip.width, height: musicHeight) }
  }

  /// The picture makes way for a sheet at the window's side, unless too little would be left of it.
  private mutating func arrangePicture(
    of clip: Clip, beside second: Comparison?, clearOfBars clear: Rect, in context: Context
  ) {
    let edge = context.sheet?.dockedEdge.map { $0 - theme.px(10) } ?? 0
    let room = edge >= theme.px(200) ? clear.spanning(0, edge) : stage
    comparison = second.map { _ in ComparisonLayout(in: room, floor: clear.maxY, in: context) }
    let view = comparison?.firstView ?? room
    let fit = context.look.fit
    let fitted = fit == .stretch ? view : view.centring(aspect: aspect, covering: fit == .fill)
    let own = clip.pictureSize
    let zoomStage = PictureZoom.Stage(
      view: view, fitted: fitted, size: abs(own.aspect / aspect - 1) < 0.01 ? own : own.fitting(aspect: aspect))
    self.zoomStage = zoomStage
    isZoomed = !context.look.zoom.isFitted
    video = context.look.zoom.rect(on: zoomStage)
    canvas = fit == .stretch || isOwnFrame ? video : video.centring(aspect: frameAspect, covering: true)
    if let second { comparison?.place(second, beside: clip, video: video, fitted: fitted, fit: fit) }
    for (control, rect) in comparison?.controls(theme: theme) ?? [:] { controls[.compare(control)] = rect }
    guard isZoomed, visibleVideo != video, clear.height >= theme.px(120) else { return }
    let side = min(theme.px(144), (min(view.width, clear.height) * 0.36).rounded())
    var map = Rect(x: 0, y: 0, width: side, height: (side * 0.75).rounded()).centring(aspect: aspect)
    map.x = room.maxX - theme.px(12) - map.width
    map.y = clear.y + theme.px(12)
    controls[.map] = map
  }

  private mutating func arrangeBesideSidebar(in clear: Rect, isRotated: Bool) {
    let free = clear.width - theme.px(Sidebar.width(in: clear, theme: theme) + 10)
    let isBeside = free >= theme.px(120) && sidebar?.isFolded == false
    let area = clear.spanning(0, isBeside ? free : clear.width).inset(dx: theme.px(14), dy: theme.px(10))
    canvas = area.centring(aspect: isRotated ? 1 / frameAspect : frameAspect)
    video = isOwnFrame ? canvas : canvas.centring(aspect: isRotated ? 1 / aspect : aspect)
  }

  /// A sidebar lies over the right end of both bars, so the buttons there go.
  private mutating func arrangeHeading() {
    var row = Heading(over: strip, top: 5, theme: theme)
    if sidebar == nil, titleBar.height > 0 {
      for sheet in [Sheet.help, .queue, .browser] { controls[.sheet(sheet)] = row.takeButton() }
    }
    heading = row.title
    if sidebar?.isFolded == false {
      heading = heading.spanning(heading.x, stage.maxX - theme.px(Sidebar.width(in: stage, theme: theme) + 24))
    }
  }

  /// From right to left. A narrow window first loses the buttons that have a key as well.
  private mutating func arrangeControls(clip: Clip, clockWidth: Double) {
    let points = stage.width / theme.scale
    let button = theme.px(theme.buttonSize)
    let y = controlRow.y + theme.px(9)
    let play = Rect(x: strip.x - theme.px(7), y: y, width: button, height: button)
    controls[.play] = play
    showsDuration = points >= 640
    let width = (showsDuration ? 2 * clockWidth + theme.px(15) : clockWidth) + theme.px(12)
    controls[.time(.playhead)] = play.spanning(play.maxX + theme.px(4), play.maxX + theme.px(4) + width)
      .inset(dx: 0, dy: theme.px(3))
    guard sidebar == nil else { return }

    var right = strip.maxX
    func add(_ control: TrimControl, width: Double, gap: Double = 4) {
      controls[control] = Rect(x: right - theme.px(width), y: y, width: theme.px(width), height: button)
      right -= theme.px(width + gap)
    }
    add(.sheet(.export), width: 24, gap: 1)
    add(.export, width: 76, gap: 8)
    add(.sheet(.menu), width: 52, gap: 10)
    if points >= 560 { add(.fullscreen, width: theme.buttonSize) }
    if points >= 780, clip.info.audioTracks.count > 1 { add(.audioTrack, width: 36) }
    if points >= 500 { add(.speed, width: 48) }
    if points >= 740 { add(.volume, width: 72, gap: 0) }
    if points >= 440 { add(.mute, width: theme.buttonSize, gap: 6) }
  }
}
