import Support
import TimelineModel

/// The files to play, in order. An entry is named by its index.
package struct PlayQueue: Equatable, Sendable {
  package struct Entry: Equatable, Sendable {
    package let path: FilePath
    package var hasFailed: Bool = false
  }

  package static let capacity: Int = 10_000

  package private(set) var entries: [Entry] = []
  package internal(set) var current: Int?

  package var currentFile: FilePath? { current.map { entries[$0].path } }

  func entry(of path: FilePath) -> Int? { entries.firstIndex { $0.path == path } }

  /// Nil if the queue is empty.
  func nearestEntry(to entry: Int) -> Int? { entries.isEmpty ? nil : min(entry, entries.count - 1) }

  /// The nearest other entry in `direction` (1 or -1) that is not known to be bad.
  func neighbour(_ direction: Int, wrapping: Bool) -> Int? {
    guard let current else { return nil }
    return (1..<entries.count).lazy.map { current + $0 * direction }
      .map { wrapping ? ($0 + entries.count) % entries.count : $0 }
      .first { entries.indices.contains($0) && !entries[$0].hasFailed }
  }

  /// Nil appends. Returns how many files were left out for lack of room.
  @discardableResult
  mutating func insert(_ paths: [FilePath], after entry: Int?) -> Int {
    let first = entry.map { $0.clamped(to: -1...entries.count - 1) + 1 } ?? entries.count
    let added = paths.prefix(Self.capacity - entries.count).map { Entry(path: $0) }
    entries.insert(contentsOf: added, at: first)
    if let current, current >= first { self.current = current + added.count }
    return paths.count - added.count
  }

  /// Removing the current entry leaves none current.
  mutating func remove(_ entry: Int) {
    entries.remove(at: entry)
    guard let old = current, old >= entry else { return }
    current = old == entry ? nil : old - 1
  }

  mutating func markCurrent(asFailed hasFailed: Bool) {
    if let current { entries[current].hasFailed = hasFailed }
  }
}
