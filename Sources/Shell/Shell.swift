import Support

/// A desktop that can open a window.
package protocol WindowSystem {
  /// Of the whole desktop.
  var size: PixelSize { get }
  /// Pixels to a point.
  var scale: Double { get }
  /// Whether other programs' windows are out of its sight, as they are under XWayland.
  var hidesScreen: Bool { get }
  func openWindow(_ request: WindowRequest) throws -> any Shell
}

/// One window, as the application sees it. It knows nothing of what it shows. Owned by the UI thread.
package protocol Shell: AnyObject {
  /// For sleeping in `poll`: readable when events may be waiting. Take them and flush first, as some are queued
  /// without it.
  var descriptor: Int32 { get }
  /// All events that have arrived. It never waits.
  func takeEvents() -> [WindowEvent]
  /// Sends what has been asked for so far.
  func flush()

  /// Nil while all buffers are being read; `bufferFreed` follows.
  func acquireBuffer(size: PixelSize) -> BackBuffer?
  /// Shows these rows of the buffer.
  func present(_ buffer: BackBuffer, rows: Range<Int>, timing: PresentTiming)

  func setTitle(_ title: String)
  func setCursor(_ cursor: Cursor)
  /// Only asks; `fullscreenChanged` says when it has happened.
  func setFullscreen(_ isOn: Bool)
  func resize(to size: PixelSize, minimum: PixelSize)
  /// Counts as activity of the user, which puts off the blanking of the screen.
  func keepAwake()

  func setClipboard(_ transfer: Transfer)
  /// `pasted` follows, unless the clipboard's owner never answers.
  func requestClipboard()
  /// The held left button carries it until it is released, or Esc is pressed.
  func beginDrag(_ transfer: Transfer)
  /// Hands the clipboard's content to the desktop, if that keeps such things. It waits, so it is for the last moment.
  func leaveClipboard()
}

/// What goes to another program, by the clipboard or by a drag.
package enum Transfer: Equatable, Sendable {
  case text(String)
  /// By their absolute paths.
  case files([FilePath])
  case png([UInt8])
}

/// How a window should open. Sizes are pixels.
package struct WindowRequest: Sendable {
  package static let largestSide: Int = 16_384

  package let name: String
  package let size: PixelSize
  package let minimumSize: PixelSize
  /// Nil leaves it to the desktop.
  package let corner: (x: Int, y: Int)?
  /// What a growing window shows until it is redrawn.
  package let background: Colour
  package let isFullscreen: Bool
  /// In several sizes, with premultiplied alpha.
  package let icons: [Bitmap]

  package init(
    name: String, size: PixelSize, minimumSize: PixelSize, corner: (x: Int, y: Int)?, background: Colour,
    isFullscreen: Bool, icons: [Bitmap]
  ) {
    self.name = name
    self.size = size
    self.minimumSize = minimumSize
    self.corner = corner
    self.background = background
    self.isFullscreen = isFullscreen
    self.icons = icons
  }
}

/// When a drawing should reach the screen. Drawings always get there in their order.
package enum PresentTiming: Sendable {
  case atOnce
  /// At the display's next refresh, so that it does not tear, where the window system offers that.
  case atRefresh
}

/// Pixels to draw into, which the window system is not reading.
package struct BackBuffer {
  package let pixels: PixelBuffer
  /// Tells the window's few buffers apart.
  package let slot: Int
  /// Whether it still holds what was last drawn into this slot.
  package let isIntact: Bool

  package init(pixels: PixelBuffer, slot: Int, isIntact: Bool) {
    self.pixels = pixels
    self.slot = slot
    self.isIntact = isIntact
  }
}
