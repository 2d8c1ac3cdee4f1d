import GestureModel
import Support
import TimelineModel

/// What is drawn of the trim timeline.
extension Editor {
  /// A handle's place in the window; nil when it is scrolled out of view.
  package func handleRect(_ edge: SelectionEdge) -> Rect? {
    clip?.timeline.extent(ofHandle: edge).map {
      Rect(
        x: (layout.strip.x + $0.lowerBound).rounded(), y: layout.strip.y, width: theme.px(theme.handleWidth),
        height: layout.strip.height)
    }
  }

  var panelScene: PanelScene? {
    let opacity = isFullscreen ? chrome.controls.value(at: now) : 1
    guard opacity > 0, let clip else { return nil }
    let (timeline, viewport, strip) = (clip.timeline, clip.timeline.viewport, layout.strip)
    // Far-off places are pulled in to just outside the window, where drawing still copes with them.
    func x(_ time: Time) -> Double {
      (strip.x + viewport.x(of: time)).clamped(to: -strip.x...strip.maxX + 2 * strip.x).rounded()
    }
    let ranges = timeline.ranges.enumerated().compactMap { place, range in
      range.selection.end < viewport.start || range.selection.start > viewport.end
        ? nil
        : RangeScene(
          extent: x(range.selection.start)...x(range.selection.end), name: range.name.printable,
          isActive: place == timeline.activeRange)
    }
    let playhead = x(timeline.restingPlayhead ?? timeline.time)
    var hovered: TimeLabel?
    if case .time(let label) = chrome.hover?.control { hovered = label }
    return PanelScene(
      opacity: opacity, start: timeline.selection.start.clockText, length: lengthText(of: clip),
      end: timeline.selection.end.clockText, tiles: timeline.tiles(), viewport: viewport, ranges: ranges,
      keyframes: clip.indexing == nil
        ? timeline.keyframeMarks(spacing: theme.px(5)).map { (strip.x + $0).rounded() } : [],
      timeEntry: timeEntry, hovered: hovered, startHandle: handleRect(.start), endHandle: handleRect(.end),
      playhead: (strip.x...strip.maxX).contains(playhead) ? playhead : nil,
      isPlayheadResting: timeline.restingPlayhead != nil,
      reach: timeline.reach.map { x($0.lowerBound)...x($0.upperBound) }, dragged: timeline.draggedPart,
      visible: viewport.isZoomed
        ? (viewport.start / timeline.index.duration)...(viewport.end / timeline.index.duration) : nil)
  }

  private func lengthText(of clip: Clip) -> String {
    let (timeline, selection) = (clip.timeline, clip.timeline.selection)
    let frames = (clip.indexing == nil ? "" : "≈") + counted(selection.frames.count, "frame")
    guard timeline.ranges.count > 1 else { return "\(selection.length.lengthText) · \(frames)" }
    let total = timeline.keptLength.lengthText
    let own = "\(timeline.activeRange + 1) of \(timeline.ranges.count): \(selection.length.lengthText)"
    return layout.namesEdges ? "Range \(own) · \(total) in all" : own
  }
}
