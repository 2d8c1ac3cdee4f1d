import Drawing
import Editor
import Shell
import Support

/// Keeps the window's pixels equal to the session's frame, drawing and uploading only the rows that changed.
final class Painter {
  /// How long the rest of the window waits for the picture of a new frame, so that both change in one drawing.
  private static let picturePatience: Duration = .milliseconds(14)
  /// How long the last file stays on screen for the next, so that going through a folder does not flicker.
  private static let filePatience: Duration = .milliseconds(120)
  /// The board's cells each have a beat of their own, and drawing for every one would starve a recording.
  private static let boardInterval: Duration = .milliseconds(15)

  /// Whether a drawing has been put off because all buffers were busy.
  private(set) var isAwaitingBuffer: Bool = false
  private let shell: any Shell
  private let renderer: Renderer = Renderer()
  /// What each back buffer holds, by slot, and what the window shows.
  private var buffered: [Int: Frame] = [:]
  private var presented: Frame?
  private var awaitingPictureSince: Duration?
  private var changingFileSince: Duration?
  private var nextBoardDrawing: Duration = .zero

  init(shell: any Shell) { self.shell = shell }

  /// The window's contents have been lost.
  func invalidate() { presented = nil }

  /// Returns when to call again, if it has put the drawing off.
  func show(_ session: Session) -> Duration? {
    changingFileSince = session.isChangingFile ? changingFileSince ?? .now : nil
    if let since = changingFileSince, .now < since + Self.filePatience { return since + Self.filePatience }
    awaitingPictureSince = session.isAwaitingPicture ? awaitingPictureSince ?? .now : nil
    if let since = awaitingPictureSince, .now < since + Self.picturePatience { return since + Self.picturePatience }
    awaitingPictureSince = nil
    if session.editor.screen == .board {
      guard .now >= nextBoardDrawing else { return nextBoardDrawing }
      nextBoardDrawing = .now + Self.boardInterval
    }
    // A picture that follows the hand must not wait for a refresh; one that follows the clock must not tear.
    let trim = session.editor.trim
    let isPlaying = trim.player.transport.isPlaying && trim.player.transport.rate > 0 && !trim.pointer.holdsPlayhead
    draw(session.frame, timing: isPlaying ? .atRefresh : .atOnce)
    return nil
  }

  /// Does nothing while all buffers are busy. The event that frees one brings the loop back here.
  private func draw(_ frame: Frame, timing: PresentTiming) {
    let rows = frame.changedRows(since: presented)
    let buffer = rows.isEmpty ? nil : shell.acquireBuffer(size: frame.scene.size)
    isAwaitingBuffer = !rows.isEmpty && buffer == nil
    guard let buffer else { return }
    let held = buffer.isIntact ? buffered[buffer.slot] : nil
    renderer.draw(frame, into: buffer.pixels, replacing: held)
    shell.present(buffer, rows: rows, timing: timing)
    buffered[buffer.slot] = frame
    presented = frame
  }
}
