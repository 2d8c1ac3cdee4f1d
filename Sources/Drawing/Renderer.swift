import Editor
import GestureModel
import Support

/// Draws frames into pixels. It needs no X server. Owned by the thread that draws.
package final class Renderer {
  /// The rewind's, kept for as long as the same picture is shown.
  private var backdrop: (bitmap: Bitmap, picture: Bitmap, stage: Rect)?

  package init() {}

  /// Draws only what differs from `held`, which is what the buffer shows.
  package func draw(_ frame: Frame, into buffer: PixelBuffer, replacing held: Frame? = nil) {
    let rows = frame.changedRows(since: held)
    let scene = frame.scene
    let canvas = Canvas(buffer, theme: scene.theme, fonts: frame.fonts)
    let area = Rect(x: 0, y: Double(rows.lowerBound), width: Double(scene.size.width), height: Double(rows.count))
    canvas.clipped(to: area) {
      switch scene.screen {
      case .trim(let trim): draw(trim, of: frame, in: area, panelArea: held.flatMap(frame.playheadArea), on: canvas)
      case .board(let board):
        backdrop = nil
        canvas.drawBoard(board) { frame.picture(ofCell: $0, in: board) }
        canvas.drawMessages(scene.messages)
      }
      if let sheet = scene.sheet { canvas.drawSheet(sheet, window: Rect(scene.size), pictures: frame.pictures) }
      if let pointer = scene.pointer { canvas.drawPointer(pointer) }
    }
  }

  private func draw(_ trim: TrimScene, of frame: Frame, in area: Rect, panelArea: Rect?, on canvas: Canvas) {
    let layout = trim.layout
    if area.y < layout.stageBottom {
      let rows = Rect(x: 0, y: 0, width: layout.stage.width, height: layout.stageBottom)
      canvas.clipped(to: rows) { draw(trim.stage, layout: layout, of: frame, on: canvas) }
    }
    guard let panel = trim.panel, area.maxY > layout.timelineArea.y else { return }
    canvas.clipped(to: panelArea ?? layout.timelineArea) {
      canvas.grouped(opacity: panel.opacity) { canvas.drawPanel(panel, layout: layout, pictures: frame.pictures) }
    }
  }

  private func draw(_ stage: StageScene, layout: TrimLayout, of frame: Frame, on canvas: Canvas) {
    canvas.clipped(to: layout.stage) { drawPicture(of: stage, layout: layout, of: frame, on: canvas) }
    if let placard = stage.placard {
      canvas.drawPlacard(placard, in: layout.welcome?.placard ?? layout.stage)
      canvas.draw(stage.welcome, pictures: frame.pictures)
    }
    canvas.drawControls(stage.controls, layout: layout, isOverPicture: stage.isUnderBars)
    canvas.drawMessages(frame.scene.messages)
    if let skim = stage.skim { canvas.drawSkim(skim, pictures: frame.pictures) }
  }

  private func drawPicture(of stage: StageScene, layout: TrimLayout, of frame: Frame, on canvas: Canvas) {
    let pictures = frame.pictures
    if stage.rewind == nil { backdrop = nil }
    if layout.video == .zero {
      canvas.clear(layout.stage, to: canvas.theme.panel)
    } else if let scene = stage.rewind, layout.sidebar == nil {
      let shown = pictures.main.map { (picture: $0, backdrop: backdrop(of: $0, stage: layout.stage)) }
      canvas.drawRewind(scene, showing: shown, layout: layout, look: stage.look)
    } else {
      canvas.drawPicture(pictures.main, layout: layout, look: stage.look)
      if let other = pictures.dissolving { canvas.dissolve(other, layout: layout, look: stage.look) }
    }
    canvas.draw(frame.scene.pictureWidgets, pictures: pictures)
  }

  private func backdrop(of picture: Bitmap, stage: Rect) -> Bitmap {
    if let backdrop, backdrop.picture == picture, backdrop.stage == stage { return backdrop.bitmap }
    let bitmap = Backdrop.bitmap(of: picture, aspect: stage.width / max(1, stage.height))
    backdrop = (bitmap, picture, stage)
    return bitmap
  }
}
