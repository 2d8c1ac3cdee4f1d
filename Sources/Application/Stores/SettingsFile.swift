import EditModel
import Editor
import Formats
import Support

/// Reads the settings before the window opens, and writes what the user changed after it closes.
package struct SettingsFile {
  private static let largestBytes: Int = 64 << 10
  private static let mostWarnings: Int = 20

  package let path: FilePath

  /// Nil when there is no home folder.
  package init?(in base: FilePath? = .baseFolder("XDG_CONFIG_HOME", fallback: ".config")) {
    guard let base else { return nil }
    path = base.appending("trimline/settings.conf")
  }

  /// The settings as options, with a warning for each line that is left out.
  package func load() -> (options: EditorOptions, playback: PlaybackOptions, windowSize: PixelSize?, warnings: [String])
  {
    var options = EditorOptions()
    var playback = PlaybackOptions()
    do {
      let settings = try read()
      options.audio.volume = settings.volume ?? options.audio.volume
      options.look.background = settings.background ?? options.look.background
      options.look.timeFormat = settings.timeFormat ?? options.look.timeFormat
      options.theme.handleWidth = settings.handleWidth ?? options.theme.handleWidth
      options.theme.stripHeight = settings.thumbnailHeight ?? options.theme.stripHeight
      options.theme.handlePictures = settings.handlePictures.mapValues(path.folder.resolving)
      playback.diskBytes = settings.diskCacheBytes ?? playback.diskBytes
      playback.hardware = settings.hardware ?? playback.hardware
      options.waveformHeight = settings.waveformHeight
      options.hasScrubAudio = settings.hasScrubAudio ?? options.hasScrubAudio
      var problems = Array(settings.problems.prefix(Self.mostWarnings))
      if settings.problems.count > problems.count {
        problems.append("and \(settings.problems.count - problems.count) more like these")
      }
      return (options, playback, settings.windowSize, problems.map { "\(path): \($0)" })
    } catch {
      return (options, playback, nil, ["\(error)"])
    }
  }

  /// The file is read again first, as it may have been edited meanwhile. One with a bad line is left as it is.
  package func save(_ changes: [(name: String, value: String)]) throws {
    // A link, as dotfile managers make, stays a link.
    let target = path.resolved ?? path
    guard !changes.isEmpty else {
      // Taking the lock clears away what a killed run left.
      try? LockedFolder.with(target.folder) { _ in }
      return
    }
    try target.folder.makeFolders(mode: 0o700)
    try LockedFolder.with(target.folder) { folder in
      var settings = try read()
      guard settings.problems.isEmpty else {
        throw Failure(path, "not updated, because it has a line that cannot be read")
      }
      for change in changes { settings.set(change.name, to: change.value) }
      try folder.write(Array(settings.text.utf8), to: target.name, mode: 0o644)
    }
  }

  private func read() throws -> Settings {
    Settings(bytes: path.exists ? try path.readSmallFile("a settings file", limit: Self.largestBytes) : [])
  }
}
