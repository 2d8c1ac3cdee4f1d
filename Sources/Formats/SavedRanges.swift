import EditModel
import Support
import TimelineModel

/// The stored form of one video's ranges: a JSON object.
///
/// Version 1 has only `file` and `ranges`. Version 2 adds what is needed to find the video again under another name,
/// and the choices of the export sheet if any were made. In version 3 the ranges are in playing order and may repeat,
/// and there can be effects.
package struct SavedRanges: Codable, Equatable, Sendable {
  /// Times are seconds.
  package struct Entry: Codable, Hashable, Sendable {
    package let start: Double
    package let end: Double
    package let name: String

    /// Nil if only an index could tell the times.
    package init?(_ sketch: RangeSketch) {
      guard let span = sketch.span else { return nil }
      start = span.lowerBound.seconds
      end = span.upperBound.seconds
      name = sketch.name
    }

    package var sketch: RangeSketch {
      RangeSketch(start: start > 0 ? .time(Time(seconds: start)) : nil, end: .time(Time(seconds: end)), name: name)
    }
  }

  package enum ReadingError: Error {
    case damaged
    case laterVersion
  }

  private struct Version: Decodable {
    let version: Int
  }

  private static let currentVersion: Int = 3

  package let ranges: [Entry]
  /// The file system's number for the video, which a new name does not change.
  package let inode: UInt64?
  private let edit: JSONValue?
  private let export: SavedChoices?
  private let version: Int
  private let file: String
  /// Only for a name that is not UTF-8.
  private let fileBytes: [UInt8]?

  package init(
    _ ranges: [Entry], effects: EditEffects = EditEffects(), choices: ExportChoices = ExportChoices(),
    of video: FilePath, inode: UInt64?
  ) {
    self.ranges = ranges
    edit = effects.isEmpty ? nil : effects.members(clock: EditClock())
    self.inode = inode
    export = choices == ExportChoices() ? nil : SavedChoices(choices)
    version = Self.currentVersion
    file = video.text
    fileBytes = FilePath(video.text) == video ? nil : video.bytes
  }

  package init(bytes: [UInt8]) throws(ReadingError) {
    guard let stated: Version = try? decodeJSON(bytes) else { throw .damaged }
    guard stated.version <= Self.currentVersion else { throw .laterVersion }
    guard let record: SavedRanges = try? decodeJSON(bytes) else { throw .damaged }
    // A crop that was quietly left out would show what it was meant to hide.
    guard record.export == nil || record.export?.choices != nil else { throw .damaged }
    guard record.edit == nil || record.readEffects != nil else { throw .damaged }
    self = record
  }

  package var effects: EditEffects { readEffects ?? EditEffects() }
  package var marks: Marks { Marks(ranges: ranges.map(\.sketch), effects: effects) }
  package var choices: ExportChoices { export?.choices ?? ExportChoices() }

  /// Where the video was when its ranges were saved.
  package var video: FilePath { fileBytes.map(FilePath.init(bytes:)) ?? FilePath(file) }

  package var bytes: [UInt8] { encodeJSON(self, isPretty: true) + [UInt8(ascii: "\n")] }

  /// Two windows together may have more effects than one can make.
  private var readEffects: EditEffects? {
    edit.flatMap {
      try? EditEffects(EditObject($0, at: "", names: EditEffects.memberNames), clock: EditClock(), limit: .max)
    }
  }
}
