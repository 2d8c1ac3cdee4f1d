import EditModel
import Formats
import Support

/// Remembers what was opened last, for the browser and the empty window. Any thread may use it.
final class RecentStore: Sendable {
  private static let name: FilePath = FilePath("recent")
  private static let largestBytes: Int = 1 << 20
  private static let patience: Duration = .seconds(2)

  private let folder: FilePath
  /// Takes those that have yet to be stored, oldest first.
  private let writer: LatestWorker<[EditOrigin]>

  init(in base: FilePath) {
    folder = base.appending("trimline")
    writer = LatestWorker(named: "recent") { [folder] origins, _ in
      // A list that cannot be written is not worth a notice: the saved ranges beside it will give one.
      for origin in origins { try? Self.write(origin.absolute, in: folder) }
    }
  }

  /// Those that are still there. It waits for the disk.
  func load() -> [EditOrigin] {
    waitUntilSaved()
    return Self.read(in: folder)?.origins.filter { $0.paths.contains(where: \.exists) } ?? []
  }

  /// Returns at once. Web addresses are left out, as they often hold a token.
  func add(_ origin: EditOrigin) {
    if !origin.paths.contains(where: \.isURL) { writer.add(to: []) { $0 = $0.suffix(30) + [origin] } }
  }

  func waitUntilSaved() { writer.waitUntilIdle(until: .now + Self.patience) }

  private static func read(in folder: FilePath) -> RecentFiles? {
    RecentFiles(bytes: (try? folder.appending(name).readSmallFile("a list", limit: largestBytes)) ?? [])
  }

  private static func write(_ origin: EditOrigin, in folder: FilePath) throws {
    try folder.makeFolders(mode: 0o700)
    try LockedFolder.with(folder) { locked in
      guard var list = read(in: folder), list.origins.first != origin else { return }
      list.add(origin)
      try locked.write(list.bytes, to: name, mode: 0o600)
    }
  }
}

extension EditOrigin {
  /// A join's paths are spelled as the store of edits spells them, so that it finds its edit again.
  fileprivate var absolute: EditOrigin {
    if case .join(let paths) = self { .join(paths.map(\.located)) } else { EditOrigin(paths[0].resolved ?? paths[0]) }
  }
}
