import Formats
import Support

/// Remembers the videos that were opened last, for the browser. Any thread may use it.
final class RecentStore: Sendable {
  private static let name: FilePath = FilePath("recent")
  private static let largestBytes: Int = 1 << 20
  private static let patience: Duration = .seconds(2)

  private let folder: FilePath
  /// Oldest first. The first stays here while it is written.
  private let unsaved: Monitor<[FilePath]> = Monitor([])

  init(in base: FilePath) { folder = base.appending("trimline") }

  /// Those that are still there. It waits for the disk.
  func load() -> [FilePath] {
    waitUntilSaved()
    return read()?.paths.filter(\.exists) ?? []
  }

  /// Returns at once. Web addresses are left out, as they often hold a token.
  func add(_ path: FilePath) {
    guard !path.isURL else { return }
    let isFirst = unsaved.withLock { paths in
      paths = paths.prefix(1) + paths.dropFirst().suffix(30) + [path]
      return paths.count == 1
    }
    guard isFirst else { return }
    startThread(named: "recent") { [self] in
      var next: FilePath? = path
      while let path = next {
        // A list that cannot be written is not worth a notice: the saved ranges beside it will give one.
        try? write(path.resolved ?? path)
        next = unsaved.update { paths in
          paths.removeFirst()
          return paths.first
        }
      }
    }
  }

  func waitUntilSaved() { _ = unsaved.wait(until: .now + Self.patience) { $0.isEmpty ? true : nil } }

  private func read() -> RecentFiles? {
    RecentFiles(bytes: (try? folder.appending(Self.name).readSmallFile("a list", limit: Self.largestBytes)) ?? [])
  }

  private func write(_ path: FilePath) throws {
    try folder.makeFolders(mode: 0o700)
    try LockedFolder.with(folder) { locked in
      guard var list = read(), list.paths.first != path else { return }
      list.add(path)
      try locked.write(list.bytes, to: Self.name, mode: 0o600)
    }
  }
}
