import Editor
import GestureModel
import Support

/// All that decides what the window's pixels are.
package struct Frame: Equatable, Sendable {
  package let scene: Scene
  package let pictures: Pictures
  package let fonts: Fonts?

  package init(scene: Scene, pictures: Pictures, fonts: Fonts?) {
    (self.scene, self.pictures, self.fonts) = (scene, pictures, fonts)
  }

  /// The rows of pixels that differ from `earlier`'s; all of them when there is none.
  package func changedRows(since earlier: Frame?) -> Range<Int> {
    let layout = scene.layout
    let all = 0..<layout.size.height
    guard let earlier, earlier.scene.layout == layout, earlier.fonts == fonts, earlier.scene.pointer == scene.pointer,
      earlier.scene.sheet == scene.sheet, earlier.pictures.covers == pictures.covers,
      earlier.pictures.handles == pictures.handles
    else { return all }
    if scene.stage.board != nil {
      guard earlier.scene.stage == scene.stage else { return all }
      let changed = layout.cells.indices.filter { earlier.picture(ofCell: $0) != picture(ofCell: $0) }.map {
        layout.cells[$0]
      }
      return (Int(changed.first?.y ?? 0)..<Int(changed.last?.maxY ?? 0)).clamped(to: all)
    }
    let hasStageChanged =
      earlier.scene.stage != scene.stage || earlier.pictures.main != pictures.main
      || earlier.pictures.preview != pictures.preview || earlier.pictures.watermark != pictures.watermark
    let hasPanelChanged =
      earlier.scene.panel != scene.panel || earlier.pictures.thumbnails != pictures.thumbnails
      || earlier.pictures.waveform != pictures.waveform
    // A sheet's text can lie across the panel's edge, and Cairo 1.18 does not draw the two halves as it draws the whole.
    if scene.sheet != nil, hasStageChanged || hasPanelChanged { return all }
    let top = hasStageChanged ? 0 : Int(layout.panel.y)
    return top..<max(top, hasPanelChanged ? all.upperBound : hasStageChanged ? Int(layout.stage.maxY) : 0)
  }

  func picture(ofCell cell: Int) -> Bitmap? {
    switch scene.stage.board?.cells[cell].status {
    case .preview, .recording: pictures.live
    case .cover, .playing: pictures.cells[cell]
    case .empty, nil: nil
    }
  }
}

extension Fonts: Equatable {
  package static func == (left: Fonts, right: Fonts) -> Bool { left === right }
}

/// Draws frames into pixels. It needs no X server. Owned by the thread that draws.
package final class Renderer {
  private let rewind: RewindPainter = RewindPainter()

  package init() {}

  /// Draws only these rows, so the others must be right already.
  package func draw(_ frame: Frame, into buffer: PixelBuffer, rows: Range<Int>) {
    let (scene, layout) = (frame.scene, frame.scene.layout)
    let canvas = Canvas(buffer, theme: layout.theme, fonts: frame.fonts)
    let area = Rect(x: 0, y: Double(rows.lowerBound), width: layout.bounds.width, height: Double(rows.count))
    canvas.clipped(to: area) {
      if area.y < layout.stage.maxY {
        canvas.clipped(to: layout.stage) {
          drawStage(of: frame, on: canvas)
        }
      }
      if let panel = scene.panel, area.maxY > layout.panel.y {
        canvas.clipped(to: layout.panel) {
          canvas.grouped(opacity: panel.opacity) {
            canvas.drawPanel(panel, layout: layout, pictures: frame.pictures)
          }
        }
      }
      if let sheet = scene.sheet { canvas.drawSheet(sheet, window: layout.bounds, covers: frame.pictures.covers) }
      if let pointer = scene.pointer { canvas.drawPointer(pointer) }
    }
  }

  private func drawStage(of frame: Frame, on canvas: Canvas) {
    let (stage, layout, pictures) = (frame.scene.stage, frame.scene.layout, frame.pictures)
    if layout.video == .zero {
      canvas.clear(layout.stage, to: canvas.theme.panel)
    } else if stage.rewind?.opacity != 1 || pictures.main == nil {
      canvas.drawPicture(pictures.main, layout: layout, look: stage.look)
    }
    if let board = stage.board { canvas.drawBoard(board, layout: layout, picture: frame.picture(ofCell:)) }
    if let framing = stage.framing { canvas.drawFraming(framing, over: layout.video, watermark: pictures.watermark) }
    if let placard = stage.placard {
      canvas.drawPlacard(placard, in: layout.stage)
      for (control, rect) in layout.controls {
        canvas.drawButton(
          control == .board ? "Record…" : "Open…", in: rect, isPrimary: control != .board,
          isLit: stage.hovered == control)
      }
    }
    if let controls = stage.controls {
      canvas.faded(controls.opacity) {
        canvas.drawControls(controls, layout: layout, withHeading: stage.caption == nil)
      }
    }
    if let scene = stage.rewind {
      canvas.faded(scene.opacity) { rewind.draw(scene, layout: layout, pictures: pictures, on: canvas) }
    } else {
      rewind.forget()
    }
    if let caption = stage.caption { canvas.drawCaption(caption, layout: layout) }
    if let tip = stage.tip { canvas.drawTip(tip, layout: layout) }
    if let notice = stage.notice { canvas.faded(notice.opacity) { canvas.drawNotice(notice.notice, layout: layout) } }
    if let tooltip = stage.tooltip { canvas.drawTooltip(tooltip, layout: layout) }
  }
}
