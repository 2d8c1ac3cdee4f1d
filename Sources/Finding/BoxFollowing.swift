import EditModel
import Following
import Formats
import Media
import Support
import TimelineModel

/// How far the search for following boxes is.
package struct FollowProgress: Sendable {
  /// Of all that is to be searched.
  package let share: Double
  /// The file that is being searched, and its frames that are done.
  package let file: FilePath
  package let searched: Range<Int>
  /// What has been found since the last report. A path that is not complete is all of it so far.
  package let paths: [(search: FollowSearch, path: FoundPath)]
}

/// Finds where following boxes must be. It blocks.
///
/// A search that another thread has under way is waited for, not repeated, so an export goes on from the window's.
package struct BoxFollower {
  private enum State: Sendable {
    case running(share: Double)
    case done(FoundPath)
  }

  /// Its number goes up when the matcher changes.
  private static let cacheName: String = "follow-3-"
  private static let mostRemembered: Int = 32
  private static let states: Monitor<[FollowSearch: State]> = Monitor([:])

  private let files: [IndexedFile]
  private let cancellation: Cancellation

  /// `files` have exact indexes.
  package init(files: [IndexedFile], cancellation: Cancellation) {
    self.files = files.map { $0.interruptible(by: cancellation) }
    self.cancellation = cancellation
  }

  /// Works outward from a frame of a file, or else from the boxes. Every search ends in a report of its complete path.
  package func run(
    _ searches: [FollowSearch], from start: (file: FilePath, frame: Int)? = nil, report: (FollowProgress) -> Void
  ) throws {
    let groups = Dictionary(grouping: searches, by: \.file.path)
    var seen: Set<FilePath> = []
    let listed = files.filter { groups[$0.file.path] != nil && seen.insert($0.file.path).inserted }
    let first = listed.firstIndex { $0.file.path == start?.file } ?? 0
    let total = Double(listed.map(\.index.frames.frameCount).reduce(0, +))
    var done = 0.0
    for (_, source) in listed.enumerated().sorted(by: { abs($0.offset - first) < abs($1.offset - first) }) {
      let (path, count) = (source.file.path, source.index.frames.frameCount)
      try search(source, for: groups[path] ?? [], from: path == start?.file ? start?.frame : nil) {
        report(FollowProgress(share: (done + $0 * Double(count)) / total, file: path, searched: $1, paths: $2))
      }
      done += Double(count)
    }
  }

  private func search(
    _ source: IndexedFile, for wanted: [FollowSearch], from start: Int?,
    report: (_ share: Double, _ searched: Range<Int>, [(search: FollowSearch, path: FoundPath)]) -> Void
  ) throws {
    let index = source.index.frames
    let all = 0..<index.frameCount
    let own = try claim(wanted, of: source) { report($0, $1.isEmpty ? 0..<0 : all, $1) }
    defer {
      Self.states.update { states in
        for search in own { if case .running = states[search] { states[search] = nil } }
      }
    }
    guard !own.isEmpty else { return }
    let rereading = SourceFilm(source, cancellation: cancellation)
    let quarries = try own.map { try quarry(for: $0, in: source, film: rereading) }
    let search = FilmSearch(for: quarries, in: SourceFilm(source, cancellation: cancellation), rereading: rereading)
    var reported = 0
    if quarries.contains(where: { !$0.isPlain }) {
      try search.run(from: start ?? quarries.lazy.compactMap(\.firstFrame).first ?? 0) {
        guard search.searchedCount - reported > max(15, index.frameCount / 100) else { return }
        reported = search.searchedCount
        let share = Double(reported) / Double(index.frameCount)
        Self.states.update { states in for search in own { states[search] = .running(share: share) } }
        report(share, search.searched, Array(zip(own, search.paths)))
      }
    }
    let paths = zip(own, search.paths).map { search, found in
      var path = found
      path.isComplete = true
      source.previews?.write(path.bytes, to: Self.name(of: search))
      return (search: search, path: path)
    }
    Self.states.update { states in
      if states.count > Self.mostRemembered { states = states.filter { if case .running = $1 { true } else { false } } }
      for (search, path) in paths { states[search] = .done(path) }
    }
    report(1, all, paths)
  }

  /// Reports the searches that have been made, waits for those under way, and returns the rest as this thread's.
  private func claim(
    _ searches: [FollowSearch], of source: IndexedFile,
    report: (Double, [(search: FollowSearch, path: FoundPath)]) -> Void
  ) throws -> [FollowSearch] {
    let count = source.index.frames.frameCount
    var known: [FollowSearch: FoundPath] = [:]
    for search in searches {
      known[search] = source.previews?.read(Self.name(of: search)).flatMap(FoundPath.init(bytes:))
        .flatMap { $0.frameCount == count ? $0 : nil }
    }
    while true {
      // All at once or none, so that no two threads wait for each other.
      let waitedFor = Self.states.withLock { states -> Double? in
        for search in searches where known[search] == nil {
          if case .running(let share) = states[search] { return share }
          if case .done(let path) = states[search], path.frameCount == count, search.file.fingerprint != nil {
            known[search] = path
          }
        }
        for search in searches where known[search] == nil { states[search] = .running(share: 0) }
        return nil
      }
      guard let waitedFor else { break }
      report(waitedFor, [])
      try cancellation.sleep(until: .now + .milliseconds(50))
    }
    if !known.isEmpty { report(0, known.map { ($0, $1) }) }
    return searches.filter { known[$0] == nil }
  }

  private func quarry(for search: FollowSearch, in source: IndexedFile, film: SourceFilm) throws -> Quarry {
    var patterns: [Pattern] = []
    var pins: [Quarry.Pin] = []
    for example in search.examples {
      let isOwn = example.file.path == source.file.path
      guard let file = files.first(where: { $0.file.path == example.file.path }) else {
        throw Failure(example.file.path, "is missing, and has what a box follows")
      }
      let reader = isOwn ? film : SourceFilm(file, cancellation: cancellation)
      let frame = reader.index.frame(at: example.pin.time)
      let area = example.pin.box.area(in: reader.size)
      let pattern = Pattern(area, of: try reader.picture(frame))
      if isOwn { pins.append((frame, area, pattern)) }
      // A file of another size may show the same screen smaller, or more of it.
      let scale = Double(film.size.height) / Double(reader.size.height)
      patterns += [pattern, scale == 1 ? nil : pattern?.scaled(across: scale, down: scale)].compactMap(\.self)
    }
    let home = pins.first { $0.area == search.key.box.area(in: film.size) } ?? pins.first
    return Quarry(patterns: patterns, pins: pins, home: home?.area ?? search.key.box.area(in: film.size))
  }

  private static func name(of search: FollowSearch) -> String {
    let pins = search.examples.map { example in
      let file = example.file == search.file ? "" : example.file.fingerprint ?? example.file.path.text
      return "\(file) \(example.pin.time.ticks) \(example.pin.box.area) \(example.pin.box.picture.text)"
    }
    return cacheName + "\(Fingerprint(of: Array((pins + ["\(search.key.box.area)"]).joined(separator: ";").utf8)))"
  }
}

/// Decodes a source for a search. Owned by one thread.
private final class SourceFilm: Film {
  private let source: IndexedFile
  private let cancellation: Cancellation
  private let reader: LumaReader = LumaReader()
  private var decoder: FrameDecoder?

  init(_ source: IndexedFile, cancellation: Cancellation) {
    self.source = source
    self.cancellation = cancellation
  }

  var index: FrameIndex { source.index.frames }
  var size: PixelSize { source.file.firstFrame.uprightSize }

  func picture(_ frame: Int) throws -> LumaPicture {
    try cancellation.check()
    let open = try decoder ?? FrameDecoder(source.file, index: source.index)
    decoder = open
    return try reader.luma(of: open.frame(frame, cancellation: cancellation), size: size)
  }
}
