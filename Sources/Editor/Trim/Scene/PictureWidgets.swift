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
    if findings.shownSubtitles != nil, let area = subtitleArea {
      // They make way for the row of controls while that is shown.
      let covered = layout.controlRow == .zero ? 0 : max(0, area.maxY - layout.controlRow.y)
      let lowest = area.maxY - (covered * controls.opacity(at: context.now)).rounded()
      widgets.append(.faded(besideRewind, [.subtitles(area, lowest: lowest)]))
    }
    // An edge that is being dragged would always be black.
    if !isRewinding, !clip.timeline.isDraggingHandle, clip.light < 1 {
      widgets.append(.box(layout.video, Colour.black.opacity(1 - clip.light)))
    }
    let shade = clip.cropShade(layout: layout)
    widgets += (shade.isEmpty ? [] : [.faded(besideRewind, shade)]) + clip.missingFileWidgets(layout: layout)
    return widgets + (isRewinding || player.transport.isPlaying ? [] : effects.selectionWidgets)
  }

  /// Where the subtitles are laid out. Those that are burned in lie in the part that the crop keeps, as in the export.
  package var subtitleArea: Rect? {
    guard let clip else { return nil }
    guard clip.edit.burnsSubtitles, let crop = clip.recipe(ofFrame: clip.timeline.frame).crop else {
      return layout.visibleVideo
    }
    let rotation = layout.sidebar?.rotation ?? 0
    return CropFrame(crop: crop, source: clip.pictureSize, rotation: rotation, video: layout.video, theme: layout.theme)
      .rect
  }
}
