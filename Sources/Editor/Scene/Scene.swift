import GestureModel
import Support

/// Everything that is drawn, apart from the pictures. Equal parts look the same, so only changed ones are redrawn.
package struct Scene: Equatable, Sendable {
  package let size: PixelSize
  package let theme: Theme
  package let screen: ScreenScene
  /// What is drawn on the picture, such as the crop frame.
  package let pictureWidgets: [Widget]
  package let messages: MessageScene
  package let sheet: SheetScene?
  package let pointer: PointerScene?
}

package enum ScreenScene: Equatable, Sendable {
  case trim(TrimScene)
  case board(BoardScene)
}

/// The words over a screen, and where they go.
package struct MessageScene: Equatable, Sendable {
  /// They stay inside this.
  package let stage: Rect
  package let tipY: Double
  package let captionY: Double
  package internal(set) var noticeBottom: Double
  package let tip: String?
  package let caption: String?
  package let notice: NoticeScene?
  package internal(set) var tooltip: Tooltip?
  /// The notice of the last export.
  package internal(set) var card: [Widget] = []

  /// `panel` and `controlRow` are zero on a screen that has none. `tip` takes the place of a flashed word.
  init(
    in context: Context, stage: Rect, heading: Rect, controlRow: Rect, panel: Rect = .zero, tooltip: Tooltip?,
    tip: String? = nil, noticeVisibility: Double = 1
  ) {
    let theme = context.theme
    self.stage = stage
    // High up, clear of the middle of the picture.
    tipY = heading.maxY + (panel == .zero ? theme.px(37) : theme.px(22) + min(theme.px(12), panel.y * 0.02).rounded())
    captionY = heading.midY
    noticeBottom = controlRow == .zero ? stage.maxY - theme.px(24) : controlRow.y - theme.px(panel == .zero ? 4 : 10)
    self.tip = tip ?? context.messages.flashText
    caption = context.messages.caption
    notice = context.messages.noticeScene(at: context.now, visibility: noticeVisibility)
    self.tooltip = tooltip
  }
}

package struct NoticeScene: Equatable, Sendable {
  package let opacity: Double
  package let notice: Notice
}

/// The pointer as drawn for demos.
package struct PointerScene: Equatable, Sendable {
  package let position: Point
  package let pressed: PointerButton?
  /// How far a long press has come, in 0...1.
  package let hold: Double

  init?(in context: Context, hold: Double) {
    guard context.drawsPointer, let position = context.pointer.position else { return nil }
    self.position = position
    pressed = context.pointer.press?.button
    self.hold = hold
  }
}
