import EditModel
import GestureModel
import Support
import TimelineModel

/// What lies on the picture. Boxes are not among it: the pictures come with them painted in.
extension TrimEditor {
  func pictureWidgets(in context: Context) -> [Widget] {
    guard let clip, let effects = effectLayout else { return [] }
    let isRewinding = pointer.gestures.shownRuler != nil
    let besideRewind = pointer.gestures.visibilityBesideRewind(at: context.now)
    var widgets: [Widget] = []
    if findings.shownSubtitles != nil || clip.edit.captions != nil, let area = subtitleArea {
      // In fullscreen they make way for the panel while that is shown.
      let covered = max(0, area.maxY - layout.panel.y)
      let lowest = area.maxY - (covered * controls.opacity(at: context.now)).rounded()
      widgets.append(.faded(besideRewind, [.subtitles(area, lowest: lowest)]))
    }
    // An edge that is being dragged would always be black.
    if !isRewinding, !clip.timeline.isDraggingHandle, clip.light < 1 {
      widgets.append(.box(layout.visibleVideo, Colour.black.opacity(1 - clip.light)))
    }
    let shade = clip.cropShade(layout: layout)
    widgets += (shade.isEmpty ? [] : [.faded(besideRewind, shade)]) + clip.missingFileWidgets(layout: layout)
    // Beside a sidebar a drag on the picture is the sheet's, so no grips promise otherwise.
    if !isRewinding, !player.transport.isPlaying, layout.sidebar == nil { widgets += effects.selectionWidgets }
    guard layout.isZoomed || layout.comparison != nil else { return widgets }
    let map = Widget.faded(controls.opacity(at: context.now) * besideRewind, layout.mapWidgets(of: context.look.zoom))
    return [.clipped(layout.visibleVideo, widgets)] + comparisonWidgets(in: context) + [map]
  }

  /// Where the subtitles are laid out. Those that are burned in lie in the part that the crop keeps, as in the export.
  package var subtitleArea: Rect? {
    guard let clip else { return nil }
    guard clip.edit.burnsSubtitles, !layout.isZoomed, let crop = clip.recipe(ofFrame: clip.timeline.frame).crop else {
      return layout.visibleVideo
    }
    let rotation = layout.sidebar?.rotation ?? 0
    return CropFrame(crop: crop, source: clip.pictureSize, rotation: rotation, video: layout.video, theme: layout.theme)
      .rect
  }
}

extension TrimLayout {
  /// The whole picture in small, with a frame around the part in view.
  fileprivate func mapWidgets(of zoom: PictureZoom) -> [Widget] {
    guard let map = controls[.map], let zoomStage else { return [] }
    let shown = visibleVideo
    let across = map.width / video.width
    let down = map.height / video.height
    let part = Rect(
      centre: Point(x: map.x + (shown.midX - video.x) * across, y: map.y + (shown.midY - video.y) * down),
      width: max(theme.px(5), (shown.width * across).rounded()),
      height: max(theme.px(5), (shown.height * down).rounded())
    ).clipped(to: map)
    let line = max(1, theme.px(1))
    var plate = map.inset(dx: -2 * line, dy: -2 * line)
    plate.height += theme.px(18)
    let style = TextStyle(size: theme.smallFont - 1, isBold: true)
    let label = Label(zoom.text(on: zoomStage), style, theme.text, x: map.midX, y: (map.maxY + plate.maxY) / 2, .centre)
    return [.box(plate, theme.panel, radius: 2 * line), .outline(plate, theme.track, width: line), .picture(map)]
      + map.parts(around: part).map { .box($0, theme.scrim.opacity(0.7)) }
      + [.outline(part, theme.accent, width: theme.px(1.5)), .label(label)]
  }
}
