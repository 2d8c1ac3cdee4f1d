import EditModel
import Support

/// What "Export kept" last wrote for a video, so that it can tell whether that is up to date, and still its own.
package struct KeptFile: Codable, Equatable, Sendable {
  private let name: SavedPath
  /// The written file's size and fingerprint.
  package let content: String
  /// The same of the subtitle files that were written beside it. Nil if there were none.
  package let subtitles: [String]?
  /// A fingerprint of all that it was made from.
  package let recipe: String
  /// Those `removals` of the video's stored edit that it was not made with. Nil if there were none.
  package let overridden: [String]?

  package init(name: FilePath, content: String, subtitles: [String], recipe: String, overridden: [String]) {
    self.name = SavedPath(name)
    self.content = content
    self.subtitles = subtitles.isEmpty ? nil : subtitles
    self.recipe = recipe
    self.overridden = overridden.isEmpty ? nil : overridden
  }

  package func path(in folder: FilePath) -> FilePath { folder.appending(name.path.name) }

  /// A fingerprint for each way in which an edit of one video removes things: its ranges, its boxes and silences, and
  /// its crop. A join has none.
  package static func removals(of edit: Edit) -> [String] {
    guard let source = edit.sources.first, edit.sources.count == 1 else { return [] }
    let blank = Edit(sources: [Edit.Source(source.path, duration: source.duration)])
    var (ranges, effects, crop) = (blank, blank, blank)
    ranges.ranges = edit.ranges.map { Edit.NamedSpan($0.span) }
    effects.effects.spans = edit.effects.spans.filter(\.kind.redacts)
    crop.sources[0].crop = source.crop
    return [("ranges", ranges), ("effects", effects), ("crop", crop)].map {
      recipe(of: $1, choices: ExportChoices(), stamps: [$0])
    }
  }

  /// The same for an edit that is open and for the stored one. `stamps` stand for the content of the files that it reads.
  package static func recipe(of given: Edit, choices: ExportChoices, stamps: [String]) -> String {
    // What a search finds follows from the rest.
    var edit = given
    for (number, source) in given.sources.enumerated() {
      for key in source.trails.keys {
        edit.sources[number].trails[key]?.path = nil
        edit.sources[number].trails[key]?.reviewed = []
      }
    }
    var record = VideoRecord(of: FilePath(""))
    record.choices = choices
    var whole: [UInt8] = []
    if edit.sources.count == 1 {
      record.edit = edit.asRecorded
      record.edit.sources[0].path = FilePath("")
    } else {
      whole = (try? edit.fileBytes(in: FilePath("/"))) ?? []
    }
    return Fingerprint(of: record.bytes + whole + stamps.joined(separator: "\n").utf8).description
  }
}
