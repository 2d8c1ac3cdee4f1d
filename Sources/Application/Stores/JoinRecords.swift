import EditModel
import Editor
import Formats
import Support

/// The files in which unsaved joins, and unsaved changes to saved edits, are stored, while their folder is locked.
///
/// A record is named after a fingerprint of its origin.
struct JoinRecords {
  /// Past this many records the oldest go.
  static let capacity: Int = 50
  private static let largestBytes: Int = 2 * Edit.largestFileBytes

  let folder: LockedFolder
  let report: (Notice) -> Void

  /// `content` is that of a saved edit, whose changes are found only while it has the content that they were made to.
  static func name(of origin: EditOrigin, content: Fingerprint?) -> FilePath {
    let paths = Fingerprint(of: origin.located.paths.map(\.bytes).joined(separator: [0]))
    return FilePath("\(paths)\(content.map { "-\($0)" } ?? "").json")
  }

  /// Nil if there is none. A damaged record is put aside; one of a later version throws, and is left as it is.
  func read(_ name: FilePath) throws -> Edit? {
    let path = folder.path.appending(name)
    guard path.exists else { return nil }
    let bytes = try path.readSmallFile("an edit", limit: Self.largestBytes)
    do {
      return try UnsavedEdit.edit(in: bytes)
    } catch {
      if error.isLaterVersion { throw Failure(path, "was written by a later trimline, and is left as it is") }
      let aside = name.addingToStem("", extension: "damaged")
      try folder.rename(name, to: aside)
      let detail = "\(path): \(error); it was put aside as \(aside)"
      report(Notice("An unsaved edit could not be read", details: [detail], isProblem: true))
      return nil
    }
  }

  /// The videos that a join has had from its folders, among other paths. Those that it lacks now were removed from it.
  func files(of name: FilePath) -> [FilePath] {
    (try? folder.path.appending(name).readSmallFile("an edit", limit: Self.largestBytes)).map(UnsavedEdit.files) ?? []
  }

  /// `known` is what this window last read from the record or wrote to it. Any other edit there is kept as a saved edit.
  /// `opened` are the videos that this window has opened.
  ///
  /// Returns the edit as it would be read.
  func write(_ edit: Edit, of origin: EditOrigin, to name: FilePath, known: Edit?, opened: [FilePath]) throws -> Edit {
    let present = origin.paths.filter(\.isFolder).flatMap { (try? videos(at: $0)) ?? [] }.map(\.located)
    let had = present.isEmpty ? [] : Set(files(of: name) + opened.map(\.located))
    let bytes = try UnsavedEdit.bytes(of: edit.located, origin: origin.located, listed: present.filter(had.contains))
    guard bytes.count <= Self.largestBytes else { throw edit.failure("the edit has too many ranges") }
    if let other = try read(name), other != known {
      let aside = name.addingToStem("", extension: Edit.fileExtension)
      try folder.write(other.fileBytes(in: folder.path.resolved ?? folder.path), to: aside, mode: 0o600)
      let detail = "another edit of these files was put aside as \(folder.path.appending(aside))"
      report(Notice("Another edit was replaced", details: [detail], isProblem: true))
    }
    try folder.write(bytes, to: name, mode: 0o600)
    var others: [FilePath] = []
    try folder.path.forEachName { if $0.fileExtension == "json", $0 != name { others.append($0) } }
    for old in folder.path.newestFirst(others).dropFirst(Self.capacity - 1) {
      folder.remove(old)
      folder.remove(old.addingToStem("", extension: Edit.fileExtension))
    }
    return try UnsavedEdit.edit(in: bytes)
  }

  /// Unless another window has written to it.
  func remove(_ name: FilePath, known: Edit?) throws {
    if try read(name) == known { folder.remove(name) }
  }
}

extension EditOrigin {
  /// The same however its paths were typed.
  fileprivate var located: EditOrigin {
    if case .savedEdit(let path) = self {
      .savedEdit(path.resolved ?? path.located)
    } else {
      .join(paths.map(\.located))
    }
  }
}
