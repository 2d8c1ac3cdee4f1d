import EditModel
import Editor
import Media
import SessionBus
import Support

/// All that decides how the application starts.
package struct ApplicationOptions {
  /// In points.
  private static let defaultSize: PixelSize = PixelSize(width: 1120, height: 870)
  static let minimumSize: PixelSize = PixelSize(width: 360, height: 302)

  package var editor: EditorOptions = EditorOptions()
  /// In pixels, for this run only.
  package var size: PixelSize?
  package var corner: (x: Int, y: Int)?
  /// The size that the window last had, in points.
  package var storedSize: PixelSize?
  /// Nil takes the desktop's.
  package var scale: Double?
  package var isFullscreen: Bool = false
  package var takeFolder: FilePath?
  /// The folder under which ranges are remembered. Nil remembers none.
  package var stateFolder: FilePath?
  /// The folder under which previews are kept. Nil keeps none.
  package var cacheFolder: FilePath?
  package var playback: PlaybackOptions = PlaybackOptions()
  package var controlPath: FilePath?
  /// Lines of the settings file that were left out.
  package var settingsWarnings: [String] = []
  package var givesTour: Bool = false
  /// Of the session bus. Nil does without.
  package var busAddress: String?
  /// The program that opens a file or a folder as the user likes it.
  package var opener: String = "xdg-open"
  /// Where GVfs mounts shares and phones.
  package var mountFolder: FilePath?
  var hidesScreen: Bool = false

  package init() {}

  var previewCache: PreviewCache? { cacheFolder.map { PreviewCache(under: $0, budget: playback.diskBytes) } }

  /// Ties the window to the user's session. Without this it stands alone, as it does in tests.
  package mutating func joinSession() {
    busAddress = sessionBusAddress()
    mountFolder = FilePath.environmentFolder("XDG_RUNTIME_DIR")?.appending("gvfs")
    stateFolder = .userState
    editor.home = .environmentFolder("HOME")
    editor.workingFolder = FilePath(".").resolved
  }

  /// A smaller size can come about without a window manager. It is neither stored nor used.
  static func isWorthKeeping(_ points: PixelSize) -> Bool {
    points.width >= minimumSize.width && points.height >= minimumSize.height
  }

  /// In pixels.
  func windowSizes(on desktop: PixelSize, scale: Double) -> (first: PixelSize, minimum: PixelSize) {
    let usual = (storedSize.flatMap { Self.isWorthKeeping($0) ? $0 : nil } ?? Self.defaultSize).scaled(by: scale)
    let fitted = PixelSize(width: min(usual.width, desktop.width), height: min(usual.height, desktop.height * 19 / 20))
    return (size ?? fitted, Self.minimumSize.scaled(by: scale))
  }
}

extension FilePath {
  package static var userState: FilePath? { baseFolder("XDG_STATE_HOME", fallback: ".local/state") }
}

/// The process around the application: where its messages go, and how it is told to stop.
package struct Terminal {
  /// Writes one line for the user. Called on the UI thread.
  let warn: (String) -> Void
  let interruption: Cancellation
  /// Becomes readable at the interruption, to end a sleep.
  let interruptionDescriptor: Int32

  package init(interruption: Cancellation, descriptor: Int32, warn: @escaping (String) -> Void) {
    self.warn = warn
    self.interruption = interruption
    interruptionDescriptor = descriptor
  }
}
