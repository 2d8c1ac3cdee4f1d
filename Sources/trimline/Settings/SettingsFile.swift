import Editor
import Support

/// Reads the settings before the window opens, and writes what the user changed after it closes.
struct SettingsFile {
  private static let largestBytes: Int = 64 << 10

  let path: FilePath

  /// Nil when there is no home folder.
  init?() {
    guard let base = FilePath.baseFolder("XDG_CONFIG_HOME", fallback: ".config") else { return nil }
    path = base.appending("trimline/settings.conf")
  }

  /// The settings as options, with a warning for each line that is left out.
  func load() -> (options: EditorOptions, windowSize: PixelSize?, warnings: [String]) {
    var options = EditorOptions()
    do {
      let settings = try read()
      options.sound.volume = settings.volume ?? options.sound.volume
      options.look.background = settings.background ?? options.look.background
      options.theme.handleWidth = settings.handleWidth ?? options.theme.handleWidth
      options.theme.stripHeight = settings.thumbnailHeight ?? options.theme.stripHeight
      options.theme.handlePictures = settings.handlePictures.mapValues(path.folder.resolving)
      return (options, settings.windowSize, settings.problems.prefix(20).map { "\(path): \($0)" })
    } catch {
      return (options, nil, ["\(error)"])
    }
  }

  /// The file is read again first, as it may have been edited meanwhile. One with a bad line is left as it is.
  func save(_ changes: [(name: String, value: String)]) throws {
    guard !changes.isEmpty else { return }
    var settings = try read()
    guard settings.problems.isEmpty else {
      throw Failure(path, "not updated, because it has a line that cannot be read")
    }
    for change in changes { settings.set(change.name, to: change.value) }
    try path.replaceContents(with: Array(settings.text.utf8), mode: 0o644)
  }

  private func read() throws -> Settings {
    Settings(bytes: path.exists ? try path.readSmallFile("a settings file", limit: Self.largestBytes) : [])
  }
}
