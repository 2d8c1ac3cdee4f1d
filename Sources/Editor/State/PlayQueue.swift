import Support
import TimelineModel

/// The files to play, in order.
package struct PlayQueue: Equatable, Sendable {
  package struct Entry: Equatable, Sendable {
    package let path: FilePath
    package var hasFailed: Bool = false
    /// The user's own ranges, which come back with the file. Nil until they are edited.
    var ranges: [RangeSketch]?
    /// Those of the command line, which hold until then.
    var given: [RangeSketch]?
  }

  package static let capacity: Int = 10_000

  package internal(set) var entries: [Entry] = []
  package internal(set) var current: Int?

  package var currentFile: FilePath? { current.map { entries[$0].path } }

  /// The nearest other entry in `direction` (1 or -1) that is not known to be bad.
  func neighbour(_ direction: Int, wrapping: Bool) -> Int? {
    guard let current else { return nil }
    return (1..<entries.count).lazy.map { current + $0 * direction }
      .map { wrapping ? ($0 + entries.count) % entries.count : $0 }
      .first { entries.indices.contains($0) && !entries[$0].hasFailed }
  }

  /// Returns the place of the first new entry.
  mutating func insert(_ paths: [FilePath], after place: Int?) -> Int {
    let at = place.map { $0.clamped(to: -1...entries.count - 1) + 1 } ?? entries.count
    let added = paths.prefix(Self.capacity - entries.count).map { Entry(path: $0) }
    entries.insert(contentsOf: added, at: at)
    if let current, current >= at { self.current = current + added.count }
    return at
  }

  /// Removing the current entry leaves none current.
  mutating func remove(at place: Int) {
    entries.remove(at: place)
    current = current.flatMap { $0 == place ? nil : $0 > place ? $0 - 1 : $0 }
  }
}
