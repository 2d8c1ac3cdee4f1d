import Editor
import Glibc
import Support

/// Reads the settings before the window opens, and writes what the user changed after it closes.
struct SettingsFile {
  private static let largestBytes: Int = 64 << 10

  let path: FilePath

  /// Nil when there is no home folder.
  init?() {
    func folder(_ variable: String) -> FilePath? {
      getenv(variable).map { FilePath(cString: $0) }.flatMap { $0.bytes.first == UInt8(ascii: "/") ? $0 : nil }
    }
    guard let base = folder("XDG_CONFIG_HOME") ?? folder("HOME")?.appending(".config") else { return nil }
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
      options.theme.handlePictures = settings.handlePictures.mapValues {
        $0.bytes.first == UInt8(ascii: "/") ? $0 : path.folder.appending($0)
      }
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
    for folder in [path.folder.folder, path.folder] { _ = folder.withCString { mkdir($0, 0o700) } }
    // A link, as dotfile managers make, stays a link.
    let target = path.resolved ?? path
    let temporary = target.addingToStem(".\(getpid())")
    let descriptor = temporary.withCString { open($0, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0o644) }
    guard descriptor >= 0 else { throw Failure(path, "cannot write", errno: errno) }
    defer { close(descriptor) }
    let text = settings.text
    errno = ENOSPC
    guard write(descriptor, text, text.utf8.count) == text.utf8.count, fsync(descriptor) == 0,
      temporary.withCString({ from in target.withCString { rename(from, $0) } }) == 0
    else {
      defer { _ = temporary.withCString(unlink) }
      throw Failure(path, "cannot write", errno: errno)
    }
  }

  private func read() throws -> Settings {
    let descriptor = path.withCString { open($0, O_RDONLY | O_CLOEXEC | O_NONBLOCK) }
    guard descriptor >= 0 || errno == ENOENT else { throw Failure(path, "cannot read", errno: errno) }
    guard descriptor >= 0 else { return Settings(bytes: []) }
    defer { close(descriptor) }
    var bytes = [UInt8](repeating: 0, count: Self.largestBytes + 1)
    let count = Glibc.read(descriptor, &bytes, bytes.count)
    guard count >= 0 else { throw Failure(path, "cannot read", errno: errno) }
    guard count <= Self.largestBytes else { throw Failure(path, "is too large to be a settings file") }
    return Settings(bytes: Array(bytes[..<count]))
  }
}
