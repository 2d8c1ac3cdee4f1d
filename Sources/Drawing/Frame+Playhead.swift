import Editor
import GestureModel

extension Frame {
  /// The only part of the panel that differs from `earlier`'s, if nothing but the playhead has changed in it.
  ///
  /// That is so for most frames of playing, and the whole panel takes as long to draw as the picture.
  func playheadArea(since earlier: Frame) -> Rect? {
    guard case .trim(let old) = earlier.scene.screen, case .trim(let new) = scene.screen, old.layout == new.layout,
      earlier.scene.size == scene.size, earlier.fonts == fonts, new.layout.timelineArea.y >= new.layout.stageBottom,
      [earlier.scene, scene].allSatisfy({ $0.sheet == nil && $0.pointer == nil }),
      var panel = old.panel, let from = panel.playhead, let to = new.panel?.playhead
    else { return nil }
    panel.playhead = to
    var others = earlier.pictures
    others.main = pictures.main
    others.dissolving = pictures.dissolving
    others.compared = pictures.compared
    guard panel == new.panel, others == pictures else { return nil }
    let reach = scene.theme.px(6)
    return new.layout.timelineArea.spanning(
      (min(from, to) - reach).rounded(.down), (max(from, to) + reach).rounded(.up))
  }
}
