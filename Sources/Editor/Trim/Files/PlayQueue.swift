import EditModel
import Support
import TimelineModel

/// The files to play, in order. An entry is named by its index.
package struct PlayQueue: Equatable, Sendable {
  package struct Entry: Equatable, Sendable {
    package let path: FilePath
    /// For a join or a saved edit: the paths that it was begun from, under which its unsaved changes are kept.
    package var joinKey: [FilePath]?
    /// Its edit, once this window has changed it.
    var edit: Edit?
    package var hasFailed: Bool = false

    init(_ path: FilePath) {
      self.path = path
      joinKey = path.isSavedEdit ? [path] : nil
    }
  }

  package static let capacity: Int = 10_000

  package private(set) var entries: [Entry] = []
  package internal(set) var current: Int?

  package var currentFile: FilePath? { current.map { entries[$0].path } }

  var currentJoinKey: [FilePath]? { current.flatMap { entries[$0].joinKey } }
  /// The entries that are single files and are not known to be bad.
  var joinable: [FilePath] { entries.filter { $0.joinKey == nil && !$0.hasFailed }.map(\.path) }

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
    let added = paths.prefix(Self.capacity - entries.count).map(Entry.init)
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

  mutating func move(_ entry: Int, to target: Int) {
    let target = target.clamped(to: 0...entries.count - 1)
    entries.insert(entries.remove(at: entry), at: target)
    current = current.map { $0.following(moveFrom: entry, to: target) }
  }

  mutating func setJoinKey(_ key: [FilePath]?) {
    if let current { entries[current].joinKey = key }
  }

  mutating func setEdit(_ edit: Edit) {
    if let current { entries[current].edit = edit }
  }

  mutating func markCurrent(asFailed hasFailed: Bool) {
    if let current { entries[current].hasFailed = hasFailed }
  }
}

extension Int {
  /// Where this place in a list is after the item at `old` has been moved to `new`.
  func following(moveFrom old: Int, to new: Int) -> Int {
    guard self != old else { return new }
    let without = self > old ? self - 1 : self
    return without >= new ? without + 1 : without
  }
}

extension FilePath {
  var isSavedEdit: Bool { !isURL && fileExtension == Edit.fileExtension }
}
