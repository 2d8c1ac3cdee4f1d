import EditModel
import Support

/// The stored list of what was opened last, newest first: a JSON object with `version`, `files` and `joins`.
package struct RecentFiles: Codable, Sendable {
  /// Joins stand apart from the files, so that a release that knows none still reads the list.
  private struct SavedJoin: Codable, Sendable {
    /// Its number in the whole list.
    let place: Int
    let files: [SavedPath]
  }

  private static let currentVersion: Int = 1
  private static let capacity: Int = 30
  /// Of all joins together, which keeps the list a small file.
  private static let mostJoinedBytes: Int = 150_000

  private var version: Int = currentVersion
  private var files: [SavedPath] = []
  private var joins: [SavedJoin]?

  /// Nil for one of a later version. A damaged list starts afresh, as it holds nobody's work.
  package init?(bytes: [UInt8]) {
    if isOfLaterVersion(bytes, than: Self.currentVersion) { return nil }
    if let stored: RecentFiles = try? decodeJSON(bytes) { self = stored }
  }

  package var origins: [EditOrigin] {
    var all = files.prefix(Self.capacity).map { EditOrigin($0.path) }
    for join in (joins ?? []).prefix(Self.capacity) where !join.files.isEmpty {
      all.insert(.join(join.files.map(\.path)), at: max(0, min(join.place, all.count)))
    }
    return Array(all.prefix(Self.capacity))
  }

  package var bytes: [UInt8] { encodeJSON(self, isPretty: true) + [UInt8(ascii: "\n")] }

  package mutating func add(_ origin: EditOrigin) {
    let all = ([origin] + origins.filter { $0 != origin }).prefix(Self.capacity)
    var kept: [SavedJoin] = []
    var room = Self.mostJoinedBytes
    files = []
    for entry in all {
      guard case .join(let paths) = entry else {
        files += entry.paths.map(SavedPath.init)
        continue
      }
      let size = paths.reduce(0) { $0 + $1.bytes.count + 16 }
      guard size <= room else { continue }
      room -= size
      kept.append(SavedJoin(place: files.count + kept.count, files: paths.map(SavedPath.init)))
    }
    joins = kept.isEmpty ? nil : kept
  }
}
