import EditModel
import Support
import TimelineModel

/// The file `NAME.trimline`: a JSON object with `version`, `files`, `ranges` and the effects.
///
/// Version 2 adds each file's crop, subtitles and markers, more effects, crossfades and music.
extension Edit {
  package static let largestFileBytes: Int = 4 << 20
  private static let currentVersion: Int = 2

  /// `folder` is where the file really lies: from the root, with no links. The sources' paths come out absolute.
  package init(fileBytes bytes: [UInt8], in folder: FilePath) throws(EditError) {
    guard !bytes.isEmpty else { throw EditError("the file is empty") }
    let value: JSONValue
    do {
      value = try JSONValue(file: bytes)
    } catch {
      throw EditError("is not a saved edit, or is damaged: \(error.message)")
    }
    try self.init(value, in: folder)
  }

  /// The sources' paths, which must be absolute, are written as they are seen from `folder`.
  package func fileBytes(in folder: FilePath) throws(EditError) -> [UInt8] {
    let bytes = try jsonValue { $0.relative(to: folder) }.fileBytes
    guard bytes.count <= Self.largestFileBytes else {
      throw EditError("has too many ranges to be saved; the limit is \(Self.largestFileBytes >> 10) KiB")
    }
    return bytes
  }

  init(_ value: JSONValue, in folder: FilePath) throws(EditError) {
    try Self.checkVersion(of: value, newest: Self.currentVersion)
    let object = try EditObject(value, at: "", names: ["version", "files", "ranges"] + Self.effectMemberNames)
    let sources = try object.list("files", of: "file", limit: Join.mostSources).map { item throws(EditError) in
      try Source(item.value, at: item.place, in: folder)
    }
    guard !sources.isEmpty else { throw EditError("names no file; \"files\" must list at least one") }
    let clock = EditClock(sources)
    let ranges = try object.list("ranges", of: "range").map { item throws(EditError) in
      let range = try EditObject(item.value, at: item.place, names: EditClock.memberNames + ["name", "crossfade"])
      return NamedSpan(
        try clock.span(of: range), name: try range.text("name") ?? "", crossfade: try range.time("crossfade") ?? .zero)
    }
    self.init(sources: sources, ranges: ranges)
    try readEffects(of: object, in: folder, limit: EditEffects.mostSpans)
  }

  /// Throws for an edit that could not be read back.
  func jsonValue(spelling: (FilePath) -> FilePath) throws(EditError) -> JSONValue {
    if let remote = sources.first(where: \.path.isURL) {
      throw EditError("an edit names local files only, and \(remote.path.local) is on the web; download it first")
    }
    let clock = EditClock(sources)
    let files = sources.map { source in
      JSONValue.object([
        "path": JSONValue(spelling(source.path)), "duration": JSONValue(source.duration),
        "fingerprint": source.fingerprint.map(JSONValue.text),
      ]).adding(source.members(spelling: spelling))
    }
    let listed = ranges.map { range in
      let crossfade = range.crossfade > .zero ? JSONValue(range.crossfade) : nil
      return clock.members(of: range.span).adding(.object(["name": range.name.nonEmptyText, "crossfade": crossfade]))
    }
    let value = JSONValue.object([
      "version": .number(Double(Self.currentVersion)), "files": .list(files), "ranges": .list(listed),
    ]).adding(effectMembers(spelling: spelling))
    _ = try Edit(value, in: FilePath("/"))
    return value
  }

  /// It comes first, as a later version may have any members.
  static func checkVersion(of value: JSONValue, newest: Int) throws(EditError) {
    guard let stated = value.members?.first(where: { $0.name == "version" })?.value else {
      throw EditError("is not a saved edit: it has no \"version\"")
    }
    guard let version = stated.number, version >= 1, version == version.rounded() else {
      throw EditError("\"version\" must be a whole number from 1")
    }
    guard version > Double(newest) else { return }
    var error = EditError(
      "was written by a later trimline: it is of version \(version.shortText), and this one reads up to \(newest)")
    error.isLaterVersion = true
    throw error
  }
}

extension Edit.Source {
  /// About ten weeks, so that the most sources still fit on one clock.
  private static let longestDuration: Time = Time(seconds: 6e6)

  fileprivate init(_ value: JSONValue, at place: String, in folder: FilePath) throws(EditError) {
    let object = try EditObject(value, at: place, names: ["path", "duration", "fingerprint"] + Self.memberNames)
    let path = try object.required("path", object.path("path", in: folder))
    guard let duration = try object.time("duration"), duration > .zero, duration <= Self.longestDuration else {
      throw object.error("\"duration\" must be the file's length in seconds, as 'trimline info' gives it")
    }
    self.init(path, duration: duration, fingerprint: try object.text("fingerprint"))
    try readMembers(of: object, in: folder)
  }
}

extension String {
  fileprivate var nonEmptyText: JSONValue? { isEmpty ? nil : .text(self) }
}
