import EditModel
import Editor
import Formats
import Glibc
import Media
import Support
import TimelineModel

/// The files in which ranges are saved, while their folder is locked.
///
/// A record is named `PATH-SIZE-CONTENT.json`, after fingerprints of its video's path and content. So another video at
/// the same path has another record, and a video that was moved or has grown is found from the names alone.
struct RangeRecords {
  /// What a record is kept under.
  struct Key: Equatable, Sendable {
    /// With links resolved.
    let path: FilePath
    let identity: SourceIdentity

    var name: FilePath { FilePath(pathPart + contentPart) }
    /// Version 1 knew a video only by its path.
    var nameInVersion1: FilePath { FilePath(pathPart + ".json") }
    var pathPart: String { Fingerprint(of: path.bytes).description }
    var contentPart: String { Self.part(for: identity.content) }

    static func part(for content: SourceIdentity.Content) -> String { "-\(content.size)-\(content.fingerprint).json" }
  }

  private static let largestBytes: Int = 16 << 20

  let folder: LockedFolder
  let report: (Notice) -> Void

  /// The record of `source`, also if it was saved under an earlier name, length or version. It moves to `key`.
  func find(_ key: Key, of source: SourceFile) throws -> SavedRanges? {
    if let own = try read(key.name) { return own }
    guard let earlier = try findEarlier(key, of: source) else { return nil }
    // If the folder cannot be written, the ranges are found the same way next time.
    let record = earlier.record
    let isMoved = (try? write(record.ranges, effects: record.effects, choices: record.choices, for: key)) != nil
    if isMoved, earlier.isSameFile { folder.remove(earlier.name) }
    return record
  }

  /// Nil if there is none. A damaged record is put aside; one of a later version throws, and is left as it is.
  func read(_ name: FilePath) throws -> SavedRanges? {
    let path = folder.path.appending(name)
    guard path.exists else { return nil }
    let bytes = try path.readSmallFile("saved ranges", limit: Self.largestBytes)
    do {
      return try SavedRanges(bytes: bytes)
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

  func write(_ ranges: [SavedRanges.Entry], effects: EditEffects, choices: ExportChoices, for key: Key) throws {
    // An empty record is only needed to keep a copy's ranges from being taken for this video's.
    if ranges.isEmpty, effects.isEmpty, choices == ExportChoices(),
      try !names().contains(where: { $0.hasSuffix(key.contentPart) && $0 != key.name.text })
    {
      return folder.remove(key.name)
    }
    let bytes = SavedRanges(ranges, effects: effects, choices: choices, of: key.path, inode: key.identity.inode).bytes
    guard bytes.count <= Self.largestBytes else { throw Failure(key.path, "has too many ranges to remember") }
    try folder.write(bytes, to: key.name, mode: 0o600)
  }

  /// Keeps ranges that are about to be replaced as a list that can be loaded again, and returns its path.
  func putAside(_ ranges: [SavedRanges.Entry], of key: Key) throws -> FilePath {
    let name = folder.unusedName(like: key.name.addingToStem("", extension: "csv"))
    try folder.write(RangeList.csv(of: ranges), to: name, mode: 0o600)
    return folder.path.appending(name)
  }

  /// The first release wrote to `NAME.PROCESS.json` before renaming it, and left that behind when it was killed.
  func removeTemporariesOfVersion1() throws {
    for name in try names() {
      let parts = name.split(separator: ".")
      guard parts.count == 3, parts[2] == "json", let process = pid_t(parts[1]), process > 0 else { continue }
      if kill(process, 0) != 0, errno == ESRCH { folder.remove(FilePath(name)) }
    }
  }

  private func findEarlier(_ key: Key, of source: SourceFile) throws
    -> (name: FilePath, record: SavedRanges, isSameFile: Bool)?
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
      .filter { !Self.isStillThere($0.record.video, content: key.identity.content) }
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
