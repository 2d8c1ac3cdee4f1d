import Formats
import Support

/// Remembers the videos that were opened last, for the browser. Any thread may use it.
final class RecentStore: Sendable {
  private static let name: FilePath = FilePath("recent")
  private static let largestBytes: Int = 1 << 20
  private static let patience: Duration = .seconds(2)

  private let folder: FilePath
  /// Takes the paths that have yet to be stored, oldest first.
  private let writer: LatestWorker<[FilePath]>

  init(in base: FilePath) {
    folder = base.appending("trimline")
    writer = LatestWorker(named: "recent") { [folder] paths, _ in
      // A list that cannot be written is not worth a notice: the saved ranges beside it will give one.
      for path in paths { try? Self.write(path.resolved ?? path, in: folder) }
    }
  }

  /// Those that are still there. It waits for the disk.
  func load() -> [FilePath] {
    waitUntilSaved()
    return Self.read(in: folder)?.paths.filter(\.exists) ?? []
  }

  /// Returns at once. Web addresses are left out, as they often hold a token.
  func add(_ path: FilePath) { if !path.isURL { writer.add(to: []) { $0 = $0.suffix(30) + [path] } } }

  func waitUntilSaved() { writer.waitUntilIdle(until: .now + Self.patience) }

  private static func read(in folder: FilePath) -> RecentFiles? {
    RecentFiles(bytes: (try? folder.appending(name).readSmallFile("a list", limit: largestBytes)) ?? [])
  }

  private static func write(_ path: FilePath, in folder: FilePath) throws {
    try folder.makeFolders(mode: 0o700)
    try LockedFolder.with(folder) { locked in
      guard var list = read(in: folder), list.paths.first != path else { return }
      list.add(path)
      try locked.write(list.bytes, to: name, mode: 0o600)
    }
  }
}
