import Editor
import GestureModel
import Support

/// All that decides what the window's pixels are.
package struct Frame: Equatable {
  package let scene: Scene
  package let pictures: Pictures
  package let fonts: Fonts?

  package init(scene: Scene, pictures: Pictures, fonts: Fonts?) {
    self.scene = scene
    self.pictures = pictures
    self.fonts = fonts
  }

  /// The rows of pixels that differ from `earlier`'s; all of them when there is none.
  package func changedRows(since earlier: Frame?) -> Range<Int> {
    let all = 0..<scene.size.height
    guard let earlier, earlier.scene.size == scene.size, earlier.fonts == fonts, earlier.scene.pointer == scene.pointer,
      earlier.scene.sheet == scene.sheet, earlier.pictures.posters == pictures.posters,
      earlier.pictures.handles == pictures.handles
    else { return all }
    let rows: Range<Int>
    switch (earlier.scene.screen, scene.screen) {
    case (.trim(let old), .trim(let new)) where old.layout == new.layout:
      rows = changedRows(of: new, since: old, in: earlier)
    case (.board(let old), .board(let new)) where old == new && earlier.scene.messages == scene.messages:
      rows = changedRows(of: new, in: earlier)
    default: return all
    }
    // A sheet's text can lie across the edge of the rows, and Cairo 1.18 draws two halves unlike the whole.
    return scene.sheet != nil && !rows.isEmpty ? all : rows.clamped(to: all)
  }

  func picture(ofCell cell: Int, in board: BoardScene) -> Bitmap? {
    switch board.cells[cell].status {
    case .preview, .recording: pictures.live
    case .cover, .playing: pictures.cells[cell]
    case .empty: nil
    }
  }

  /// The stage, the panel, both or neither.
  private func changedRows(of trim: TrimScene, since old: TrimScene, in earlier: Frame) -> Range<Int> {
    let hasStageChanged =
      old.stage != trim.stage || earlier.scene.messages != scene.messages
      || earlier.scene.pictureWidgets != scene.pictureWidgets || earlier.pictures.main != pictures.main
      || earlier.pictures.compared != pictures.compared || earlier.pictures.dissolving != pictures.dissolving
      || earlier.pictures.skim != pictures.skim || earlier.pictures.watermark != pictures.watermark
      || earlier.pictures.subtitles != pictures.subtitles
    let hasPanelChanged =
      old.panel != trim.panel || earlier.pictures.thumbnails != pictures.thumbnails
      || earlier.pictures.waveform != pictures.waveform || earlier.pictures.prepared != pictures.prepared
    let top = hasStageChanged ? 0 : Int(trim.layout.timelineArea.y)
    let bottom = hasPanelChanged ? scene.size.height : hasStageChanged ? Int(trim.layout.stageBottom) : top
    return top..<max(top, bottom)
  }

  /// Those of the cells that have a new picture.
  private func changedRows(of board: BoardScene, in earlier: Frame) -> Range<Int> {
    let changed = board.cells.indices
      .filter { earlier.picture(ofCell: $0, in: board) != picture(ofCell: $0, in: board) }
      .map { board.layout.cells[$0] }
    return Int(changed.first?.y ?? 0)..<Int(changed.last?.maxY ?? 0)
  }
}

extension TrimLayout {
  /// Where the rows that a `StageScene` fills end. The controls are among them, as the time changes with the picture.
  var stageBottom: Double { max(stage.maxY, controlRow.maxY) }
}

extension Fonts: Equatable {
  package static func == (left: Fonts, right: Fonts) -> Bool { left === right }
}
