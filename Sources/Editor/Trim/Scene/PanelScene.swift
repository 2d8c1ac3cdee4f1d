import EditModel
import GestureModel
import Support
import TimelineModel

/// What is drawn of the timeline's panel. Horizontal positions are window pixels.
package struct PanelScene: Equatable, Sendable {
  package let opacity: Double
  package let start: String
  package let length: String
  package let end: String
  package let tiles: [StripTile]
  package let viewport: StripViewport
  /// Those in view, from left to right.
  package let ranges: [RangeScene]
  /// Whether so many ranges are in view that outlines and notches would hide the pictures.
  package let isCrowded: Bool
  /// The middles of the cuts that are too short to be seen as gaps.
  package let shortCuts: [Double]
  /// The part that a drag is about to cut out, or that the menu is for.
  package let marked: ClosedRange<Double>?
  package let marksCut: Bool
  /// What was found, the boundaries of files, and the effects.
  package let widgets: [Widget]
  package let waveformShape: WaveformShape
  /// Empty unless the strip is zoomed.
  package let ruler: [RulerMark]
  package let keyframes: [Double]
  package let timeEntry: TimeEntry?
  package let hovered: TimeLabel?
  package let startHandle: Rect?
  package let endHandle: Rect?
  package var playhead: Double?
  /// A faint line: the playhead that a handle snaps to, where a rewind began, or the frame that is skimmed.
  package let hairline: Double?
  /// How far the held handle may go.
  package let reach: ClosedRange<Double>?
  package let dragged: TimelinePart?
  /// The visible share of the clip, when it is not all of it.
  package let visible: ClosedRange<Double>?

  init?(_ trim: TrimEditor, in context: Context) {
    opacity = context.isFullscreen ? trim.controls.opacity(at: context.now) : 1
    guard opacity > 0, let clip = trim.clip else { return nil }
    let timeline = clip.timeline
    let view = timeline.viewport
    let duration = timeline.index.duration
    let strip = trim.layout.strip
    func x(_ time: Time) -> Double { trim.layout.x(of: time, in: view) }
    start = context.look.timeFormat.text(of: timeline.selection.start, in: timeline.index)
    length = Self.lengthText(of: clip, isWide: trim.layout.namesEdges)
    end = context.look.timeFormat.text(of: timeline.selection.end, in: timeline.index)
    tiles = timeline.tiles()
    viewport = view
    var occurrences: [Int: [String]] = [:]
    for (occurrence, number) in timeline.playingOrder.enumerated() where timeline.isReordered {
      occurrences[number, default: []].append("\(occurrence + 1)")
    }
    ranges = timeline.ranges.enumerated().compactMap { number, range in
      guard range.selection.end >= view.start, range.selection.start <= view.end else { return nil }
      let extent = x(range.selection.start)...x(range.selection.end)
      let occurrence = occurrences[number]?.joined(separator: ", ") ?? ""
      // Where there is no room for both, the place in the playing order matters more than the name.
      let isNarrow = !occurrence.isEmpty && extent.upperBound - extent.lowerBound < context.theme.px(80)
      let words = [occurrence, isNarrow ? "" : range.name.printable].filter { !$0.isEmpty }
      return RangeScene(
        extent: extent, name: words.joined(separator: " · "),
        isActive: number == timeline.activeRange)
    }
    // A handle stands in the gap beside its range, and hides one that is no wider.
    let narrowest = context.theme.px(context.theme.handleWidth + 4)
    let gaps = zip([.zero] + timeline.ranges.map(\.selection.end), timeline.ranges.map(\.selection.start) + [duration])
    isCrowded = Double(ranges.count) * context.theme.px(16) > strip.width
    shortCuts = gaps.prefix(isCrowded ? 0 : .max).compactMap { start, end in
      guard start < end, end >= view.start, start <= view.end, view.x(of: end) - view.x(of: start) < narrowest else {
        return nil
      }
      return x(start + (end - start) * 0.5)
    }
    let drag = if case .cut(let drag) = trim.pointer.hold { drag } else { CutDrag?.none }
    let markedSpan =
      drag?.frames(in: timeline.index).map { timeline.index.selection(of: $0).span } ?? context.sheet?.span
    marked = markedSpan.map { x($0.lowerBound)...x($0.upperBound) }
    marksCut = drag?.button == .left
    let effectWidgets = trim.effectLayout?.panelWidgets(
      lit: trim.pointer.litPart, offersFades: trim.pointer.offersFades,
      offersCrossfades: trim.pointer.offersCrossfades)
    let found = FindMarks(findings: trim.findings, timeline: timeline, layout: trim.layout, sheet: context.sheet?.kind)
    let pins = clip.markerWidgets(layout: trim.layout, isUnderChapters: trim.findings.chapters.count > 1)
    widgets = found.widgets + clip.boundaryWidgets(layout: trim.layout) + pins + (effectWidgets ?? [])
    waveformShape = WaveformShape(of: clip)
    ruler = view.isZoomed ? view.marks(spacing: context.theme.px(44)) : []
    let marks = clip.isIndexed ? timeline.keyframeMarks(spacing: context.theme.px(5)) : []
    keyframes = marks.map { (strip.x + $0).rounded() }
    timeEntry = trim.timeEntry
    hovered = if case .time(let label) = trim.pointer.hover.control { label } else { nil }
    startHandle = trim.handleRect(.start)
    endHandle = trim.handleRect(.end)
    func visibleX(_ time: Time) -> Double? { (strip.x...strip.maxX).contains(x(time)) ? x(time) : nil }
    playhead = timeline.restingPlayhead == nil && marked == nil ? trim.viewedTime.flatMap(visibleX) : nil
    hairline = (timeline.restingPlayhead ?? trim.pointer.gestures.rewind?.origin).flatMap(visibleX) ?? trim.skim?.x
    reach = timeline.reach.map { x($0.lowerBound)...x($0.upperBound) }
    dragged = timeline.draggedPart
    visible = view.isZoomed ? (view.start / duration)...(view.end / duration) : nil
  }

  private static func lengthText(of clip: Clip, isWide: Bool) -> String {
    let timeline = clip.timeline
    let whole = clip.composition
    guard timeline.playingOrder.count > 1 else {
      return "\(whole.length.lengthText) · \(clip.isIndexed ? "" : "≈")\(counted(whole.frameCount, "frame"))"
    }
    let occurrence = clip.activeOccurrence
    let own = "\(occurrence + 1) of \(timeline.playingOrder.count): \(whole.rangeLengths[occurrence].lengthText)"
    return isWide ? "Range \(own) · \(whole.length.lengthText) in all" : own
  }
}

package struct RangeScene: Equatable, Sendable {
  package let extent: ClosedRange<Double>
  package let name: String
  package let isActive: Bool
}

extension TrimEditor {
  /// Where a handle is in the window. Nil when it is scrolled out of view.
  package func handleRect(_ edge: SelectionEdge) -> Rect? {
    guard let extent = clip?.timeline.extent(ofHandle: edge) else { return nil }
    let left = (layout.strip.x + extent.lowerBound).rounded()
    return layout.strip.spanning(left, left + layout.theme.px(layout.theme.handleWidth))
  }
}
