import EditModel
import Editor
import Formats
import Media
import Support
import TimelineModel

/// The files in which the edits of single videos are stored, while their folder is locked.
///
/// A record is named `PATH-SIZE-CONTENT.json`, after fingerprints of its video's path and content. So another video at
/// the same path has another record, and a video that was moved or has grown is found from the names alone.
struct VideoRecords {
  /// What a record is kept under.
  struct Key: Equatable, Sendable {
    /// With links resolved.
    let path: FilePath
    let identity: SourceIdentity

    init(_ source: SourceFile) throws {
      path = source.path.isURL ? source.path : source.path.resolved ?? source.path
      identity = try source.identity()
    }

    var name: FilePath { FilePath(pathPart + contentPart) }
    /// Version 1 knew a video only by its path.
    var nameInVersion1: FilePath { FilePath(pathPart + ".json") }
    var pathPart: String { Fingerprint(of: path.bytes).description }
    var contentPart: String { Self.part(for: identity.content) }

    static func part(for content: SourceIdentity.Content) -> String { "-\(content.size)-\(content.fingerprint).json" }
  }

  /// The parts of all records' names, which rule most videos out without reading them.
  struct Catalog {
    fileprivate let parts: Set<Substring>

    func mayHave(_ video: FilePath) -> Bool {
      parts.contains("\(video.fileSize ?? 0)"[...])
        || parts.contains("\(Fingerprint(of: (video.resolved ?? video).bytes))"[...])
    }

    func mayHave(_ key: Key) -> Bool {
      parts.contains(key.pathPart[...]) || parts.contains("\(key.identity.content.fingerprint).json"[...])
    }
  }

  private static let largestBytes: Int = 16 << 20

  let folder: LockedFolder
  let report: (Notice) -> Void

  /// Nil unless the video of a join's source has been edited alone since `time`.
  func record(of source: Edit.Source, changedAfter time: Duration) throws -> VideoRecord? {
    guard let content = source.fingerprint, let path = source.path.resolved else { return nil }
    let name = FilePath("\(Fingerprint(of: path.bytes))-\(content).json")
    return folder.path.appending(name).changedAt ?? .zero > time ? try read(name) : nil
  }

  /// The record of `source`, also if it was saved under an earlier name, length or version. It moves to `key`.
  func find(_ key: Key, of source: SourceFile) throws -> VideoRecord? {
    if let own = try read(key.name) { return own }
    guard let earlier = try findEarlier(key, of: source) else { return nil }
    // If the folder cannot be written, the ranges are found the same way next time.
    if (try? write(earlier.record, for: key)) != nil, earlier.isSameFile { folder.remove(earlier.name) }
    return earlier.record
  }

  /// As `find`, but it stays where it is: a window may have the video open under its earlier name or length.
  func peek(_ key: Key, of source: SourceFile) throws -> VideoRecord? {
    try read(key.name) ?? findEarlier(key, of: source)?.record
  }

  /// The latest record of a video that cannot be read now. `path` has its links resolved.
  func latest(at path: FilePath) throws -> VideoRecord? {
    let own = try names().filter { $0.hasPrefix(Fingerprint(of: path.bytes).description) && $0.hasSuffix(".json") }
    return try folder.path.newestFirst(own.map { FilePath($0) }).first.flatMap(read)
  }

  /// Nil if there is none. A damaged record is put aside; one of a later version throws, and is left as it is.
  func read(_ name: FilePath) throws -> VideoRecord? {
    let path = folder.path.appending(name)
    guard path.exists else { return nil }
    let bytes = try path.readSmallFile("saved ranges", limit: Self.largestBytes)
    do {
      return try VideoRecord(bytes: bytes)
    } catch .laterVersion {
      throw Failure(path, "was written by a later trimline, and is left as it is")
    } catch {
      let aside = folder.unusedName(like: name.addingToStem("", extension: "damaged"))
      try folder.rename(name, to: aside)
      let detail = "\(path): is damaged, and was put aside as \(aside)"
      report(Notice("The saved ranges could not be read", details: [detail], isProblem: true))
      return nil
    }
  }

  func write(_ given: VideoRecord, for key: Key) throws {
    // An empty record is only needed to keep a copy's ranges from being taken for this video's.
    if given.isBlank, try !names().contains(where: { $0.hasSuffix(key.contentPart) && $0 != key.name.text }) {
      return folder.remove(key.name)
    }
    var record = given
    record.edit.sources[0].path = key.path
    record.inode = key.identity.inode
    let bytes = record.bytes
    guard bytes.count <= Self.largestBytes else { throw Failure(key.path, "has too many ranges to remember") }
    try folder.write(bytes, to: key.name, mode: 0o600)
  }

  func catalog() throws -> Catalog { Catalog(parts: Set(try names().flatMap { $0.split(separator: "-") })) }

  /// Changes what is stored beside the edit.
  func amend(_ key: Key, _ change: (inout VideoRecord) -> Void) throws {
    var record = try read(key.name) ?? VideoRecord(of: key.path)
    change(&record)
    try write(record, for: key)
  }

  /// Stores an edit that this window has made of `known`. Another window's effects stay in the record, and so do its
  /// ranges unless they overlap these. Those are kept as a list that can be loaded again.
  func merge(_ edit: Edit, known: Edit?, for key: Key) throws {
    let blank = VideoRecord(of: key.path)
    var record = try read(key.name) ?? blank
    let own = edit.asRecorded
    let merged = own.merging(record.edit, known: known?.asRecorded ?? blank.edit)
    let video = edit.sources[0].path
    if merged.replacesRanges {
      let list = folder.unusedName(like: key.name.addingToStem("", extension: "csv"))
      try folder.write(RangeList.csv(of: record.edit.ranges), to: list, mode: 0o600)
      let detail =
        "\(video): another window's ranges overlap these; they were put aside as \(folder.path.appending(list))"
      report(Notice("Another window's ranges were replaced", details: [detail], isProblem: true))
    } else if merged.edit != own {
      let what = merged.edit.ranges != own.ranges ? "ranges" : "effects"
      let detail = "\(video): another window has saved \(what) too; both come back when it is opened again"
      report(Notice("Another window has edited this video", details: [detail]))
    }
    record.edit = merged.edit
    try write(record, for: key)
  }

  private func findEarlier(_ key: Key, of source: SourceFile) throws
    -> (name: FilePath, record: VideoRecord, isSameFile: Bool)?
  {
    let names = try names()
    let pathPart = key.pathPart + "-"
    let contentPart = key.contentPart
    let grown = names.filter { $0.hasPrefix(pathPart) && Self.hasGrown(source, since: $0) }.map { FilePath($0) }
    for name in folder.path.newestFirst(grown) + [key.nameInVersion1] {
      if let record = try read(name) { return (name, record, true) }
    }
    let alike = folder.path.newestFirst(names.filter { $0.hasSuffix(contentPart) }.map { FilePath($0) })
    // A video that is still where it was has been copied, and a copy starts without ranges.
    let moved = alike.compactMap { name in (try? read(name)).map { (name: name, record: $0) } }
      .filter { !Self.isStillThere($0.record.edit.sources[0].path, content: key.identity.content) }
    if let renamed = moved.first(where: { $0.record.inode != nil && $0.record.inode == key.identity.inode }) {
      return (renamed.name, renamed.record, true)
    }
    // The other one may be on a disk that is unplugged, so it keeps its record.
    return moved.first.map { ($0.name, $0.record, false) }
  }

  private static func hasGrown(_ source: SourceFile, since name: String) -> Bool {
    guard let size = name.split(separator: "-").dropFirst().first.flatMap({ Int64($0) }), size < source.size,
      let content = try? source.content(ofFirst: size)
    else { return false }
    return name.hasSuffix(Key.part(for: content))
  }

  /// No server is asked: one file often has many addresses, which differ in a token.
  private static func isStillThere(_ video: FilePath, content: SourceIdentity.Content) -> Bool {
    !video.isURL && (try? SourceFile(video).identity().content) == content
  }

  private func names() throws -> [String] {
    var names: [String] = []
    try folder.path.forEachName { names.append($0.text) }
    return names
  }
}
