import Support

/// The stored list of the videos that were opened last, newest first: a JSON object with `version` and `files`.
package struct RecentFiles: Codable, Sendable {
  private static let currentVersion: Int = 1
  private static let capacity: Int = 30

  private var version: Int = currentVersion
  private var files: [SavedPath] = []

  /// Nil for one of a later version. A damaged list starts afresh, as it holds nobody's work.
  package init?(bytes: [UInt8]) {
    if isOfLaterVersion(bytes, than: Self.currentVersion) { return nil }
    if let stored: RecentFiles = try? decodeJSON(bytes) { self = stored }
  }

  package var paths: [FilePath] { files.prefix(Self.capacity).map(\.path) }
  package var bytes: [UInt8] { encodeJSON(self, isPretty: true) + [UInt8(ascii: "\n")] }

  package mutating func add(_ path: FilePath) {
    files = Array(([SavedPath(path)] + files.filter { $0.path != path }).prefix(Self.capacity))
  }
}
