import Drawing
import XWindow

/// Keeps the window's pixels equal to the latest frame, drawing and uploading only the rows that changed.
final class Screen {
  private let window: Window
  private let renderer: Renderer = Renderer()
  /// What each back buffer holds, and what the server shows.
  private var buffered: [Frame?] = [nil, nil]
  private var presented: Frame?

  init(window: Window) { self.window = window }

  /// The server has lost the window's contents.
  func invalidate() { presented = nil }

  /// Does nothing while the server is busy with both buffers; call again after the next event.
  func show(_ frame: Frame) {
    let rows = frame.changedRows(since: presented)
    guard !rows.isEmpty, let target = window.surface.acquire(size: frame.scene.layout.size) else { return }
    renderer.draw(
      frame, into: target.buffer, rows: frame.changedRows(since: target.isIntact ? buffered[target.slot] : nil))
    window.surface.present(target, rows: rows)
    (buffered[target.slot], presented) = (frame, frame)
  }
}
