import Shell
import Support

/// A desktop and its one window, in memory. Tests put events in, and read what the application asked for.
final class MemoryShell: WindowSystem, Shell {
  let size = PixelSize(width: 1920, height: 1080)
  let scale = 1.0
  let hidesScreen = false
  /// `poll` passes over a negative descriptor. Events are only added between two turns of the loop.
  let descriptor: Int32 = -1

  var events: [WindowEvent] = []
  private(set) var request: WindowRequest?
  private(set) var clipboard: Transfer?
  /// How often it was told to stay awake.
  private(set) var nudges = 0
  private(set) var title = ""
  private(set) var cursor = Cursor.arrow
  /// What the window shows: only the rows that were presented reach it.
  private(set) var shown = Bitmap(size: PixelSize(width: 1, height: 1))
  private var back = Bitmap(size: PixelSize(width: 1, height: 1))

  func openWindow(_ request: WindowRequest) -> any Shell {
    self.request = request
    return self
  }

  func takeEvents() -> [WindowEvent] { exchange(&events, with: []) }
  func flush() {}
  func setTitle(_ title: String) { self.title = title }
  func setCursor(_ cursor: Cursor) { self.cursor = cursor }
  func setFullscreen(_ isOn: Bool) { events.append(.fullscreenChanged(isOn)) }

  func resize(to size: PixelSize, minimum: PixelSize) { events.append(.resized(size)) }
  func keepAwake() { nudges += 1 }
  func setClipboard(_ transfer: Transfer) { clipboard = transfer }
  func beginDrag(_ transfer: Transfer) {}
  func leaveClipboard() {}

  func requestClipboard() {
    if case .text(let text) = clipboard { events.append(.pasted(Array(text.utf8))) } else { events.append(.pasted([])) }
  }

  func acquireBuffer(size: PixelSize) -> BackBuffer? {
    let isIntact = back.size == size
    if !isIntact {
      back = Bitmap(size: size)
      shown = Bitmap(size: size)
    }
    return BackBuffer(pixels: PixelBuffer(back), slot: 0, isIntact: isIntact)
  }

  func present(_ buffer: BackBuffer, rows: Range<Int>, timing: PresentTiming) {
    for y in rows { shown.row(y).update(from: back.row(y), count: back.size.width) }
  }
}
