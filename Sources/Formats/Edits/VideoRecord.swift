import EditModel
import Support
import TimelineModel

/// The stored form of one video's edit and export choices: a JSON object.
///
/// Version 1 has only `file` and `ranges`. Version 3 adds the inode, effects and export choices, among them the crop.
/// In version 4 the crop is a part of the edit, as the subtitles and the markers are, and there may be a verdict.
package struct VideoRecord: Equatable, Sendable {
  package enum ReadingError: Error {
    case damaged
    case laterVersion
  }

  private struct Members: Codable {
    /// Times are seconds.
    struct Range: Codable {
      let start: Double
      let end: Double
      let name: String
      let crossfade: Double?
    }

    let version: Int
    let file: String
    /// Only for a name that is not UTF-8.
    let fileBytes: [UInt8]?
    let inode: UInt64?
    let ranges: [Range]
    let edit: JSONValue?
    let export: SavedChoices?
    let verdict: Verdict?
    let kept: KeptFile?
  }

  private struct Version: Decodable {
    let version: Int
  }

  private static let currentVersion: Int = 4

  /// Its one source has the path at which the video was last seen, and no known duration.
  package var edit: Edit
  package var choices: ExportChoices = ExportChoices()
  /// The file system's number for the video, which a new name does not change.
  package var inode: UInt64?
  package var verdict: Verdict?
  package var kept: KeptFile?

  package init(of video: FilePath) { edit = Edit(sources: [Edit.Source(video)]) }

  package init(bytes: [UInt8]) throws(ReadingError) {
    guard let stated: Version = try? decodeJSON(bytes) else { throw .damaged }
    guard stated.version <= Self.currentVersion else { throw .laterVersion }
    guard let members: Members = try? decodeJSON(bytes) else { throw .damaged }
    self.init(of: members.fileBytes.map(FilePath.init(bytes:)) ?? FilePath(members.file))
    inode = members.inode
    verdict = members.verdict
    kept = members.kept
    edit.ranges = members.ranges.filter { $0.start < $0.end }.map {
      Edit.NamedSpan(
        Time(seconds: $0.start)..<Time(seconds: $0.end), name: $0.name,
        crossfade: Time(seconds: max(0, $0.crossfade ?? 0)))
    }
    // A crop or a box that was quietly left out would show what it was meant to hide.
    do {
      let names = Edit.effectMemberNames + Edit.Source.memberNames
      let object = try EditObject(members.edit ?? .object([:]), at: "", names: names)
      // Two windows together may have more effects than one can make.
      try edit.readEffects(of: object, in: FilePath("/"), limit: .max)
      try edit.sources[0].readMembers(of: object, in: FilePath("/"))
    } catch {
      throw .damaged
    }
    guard let export = members.export else { return }
    guard let read = export.choices else { throw .damaged }
    choices = read
    edit.sources[0].crop = choices.options.crop.take() ?? edit.sources[0].crop
  }

  package var isBlank: Bool { edit.isBlank && choices == ExportChoices() && verdict == nil && kept == nil }

  package var bytes: [UInt8] {
    let video = edit.sources[0].path
    let effects = edit.effectMembers { $0 }.adding(edit.sources[0].members { $0 })
    let members = Members(
      version: Self.currentVersion, file: video.text, fileBytes: FilePath(video.text) == video ? nil : video.bytes,
      inode: inode,
      ranges: edit.ranges.map {
        .init(
          start: $0.span.lowerBound.seconds, end: $0.span.upperBound.seconds, name: $0.name,
          crossfade: $0.crossfade > .zero ? $0.crossfade.seconds : nil)
      },
      edit: effects.members?.isEmpty == true ? nil : effects,
      export: choices == ExportChoices() ? nil : SavedChoices(choices), verdict: verdict, kept: kept)
    return encodeJSON(members, isPretty: true) + [UInt8(ascii: "\n")]
  }
}

extension Edit {
  /// An edit of one video as its record has it. An effect that lasts to the end still does once the video has grown.
  package var asRecorded: Edit {
    var recorded = refitted(to: [Source.unknownDuration])
    recorded.ranges = ranges.filter { !$0.span.isEmpty }.map { $0.lasting($0.span) }
    return recorded
  }
}
