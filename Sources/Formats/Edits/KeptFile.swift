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

  package init(name: FilePath, content: String, subtitles: [String], recipe: String) {
    self.name = SavedPath(name)
    self.content = content
    self.subtitles = subtitles.isEmpty ? nil : subtitles
    self.recipe = recipe
  }

  package func path(in folder: FilePath) -> FilePath { folder.appending(name.path.name) }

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
