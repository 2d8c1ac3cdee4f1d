import EditModel
import GestureModel
import Support
import TimelineModel

/// What the wheel and the touchpad do on the trim screen.
extension TrimPointer {
  /// How much one notch of the wheel zooms in.
  private static let zoomPerNotch: Double = 0.25

  func scroll(_ scroll: Scroll, player: inout Player, layout: TrimLayout, in context: inout Context) {
    let isSideways = scroll.isSideways || scroll.modifiers.contains(.shift)
    let isOnPanel = layout.timelineArea.contains(scroll.point)
    let control = layout.control(at: scroll.point)
    let x = (scroll.point.x - layout.strip.x).clamped(to: 0...layout.strip.width)
    let perNotch = 1 + Self.zoomPerNotch * abs(scroll.notches)
    let factor = scroll.pinch ?? (scroll.notches < 0 ? perNotch : 1 / perNotch)
    if !isOnPanel, scroll.pinch != nil || (scroll.modifiers.contains(.control) && !scroll.isSideways) {
      guard let stage = layout.zoomStage else { return }
      context.look.zoom.zoom(by: factor, about: layout.onFirstPicture(scroll.point), on: stage)
      context.flashZoom(on: stage)
    } else if effectHover.control == .music(.level), !isSideways, let music = player.clip?.effects.music {
      if scroll.steps != 0 { player.setMusicLevel(music.level - Double(scroll.steps), in: &context) }
    } else if isOnPanel, isSideways {
      player.trim(in: &context) { $0.scroll(byPixels: scroll.notches * layout.theme.px(48)) }
    } else if isOnPanel {
      player.clip?.look { $0.zoom(by: factor, aboutX: x) }
    } else if control == .speed {
      if scroll.steps != 0 { context.request(.perform(.changeSpeed(steps: -scroll.steps.signum()))) }
    } else if isSideways {
      player.skip(seconds: scroll.notches / 2, in: &context)
    } else if scroll.steps != 0 {
      context.request(.perform(.changeVolume(steps: -scroll.steps)))
    }
  }
}
