import EditModel
import Support

/// The stored form of `ExportChoices`. The members are named and spelled as the command line's options are.
struct SavedChoices: Codable, Equatable, Sendable {
  private let preset: String?
  private let mode: String?
  private let separate: Bool?
  /// In bytes.
  private let size: Int?
  /// Only in version 3.
  private let crop: String?
  private let rotate: Int?
  private let height: Int?
  private let watermark: SavedPath?
  private let sound: String?
  private let keepLocation: Bool?
  private let markerChapters: Bool?
  private let folder: SavedPath?
  private let name: SavedPath?
  private let format: String?

  init(_ choices: ExportChoices) {
    let options = choices.options
    preset = options.preset?.rawValue
    mode = options.mode.rawValue
    separate = options.isSeparate
    size = options.byteLimit
    crop = nil
    rotate = options.rotation
    height = options.height
    watermark = options.watermark.map(SavedPath.init)
    sound = options.audio.rawValue
    keepLocation = options.keepsLocation
    markerChapters = options.hasMarkerChapters ? true : nil
    folder = choices.folder.map(SavedPath.init)
    name = choices.stem.map(SavedPath.init)
    format = choices.fileExtension
  }

  /// Nil if a value is not one that the sheet could have made.
  var choices: ExportChoices? {
    guard let mode = CutMode(rawValue: mode ?? "exact"), let sound = ExportOptions.Audio(rawValue: sound ?? "keep"),
      [0, 90, 180, 270].contains(rotate ?? 0), (1...32_767).contains(height ?? 1),
      (1..<1_000_000_000_000_000).contains(size ?? 1), crop.map({ PixelRect($0) != nil }) ?? true
    else { return nil }
    var choices = ExportChoices()
    choices.options.preset = preset.flatMap(ExportPreset.init(rawValue:))
    choices.options.mode = mode
    choices.options.isSeparate = separate ?? false
    choices.options.byteLimit = size
    choices.options.crop = crop.flatMap { PixelRect($0) }
    choices.options.rotation = rotate ?? 0
    choices.options.height = height
    choices.options.watermark = watermark?.path
    choices.options.audio = sound
    choices.options.keepsLocation = keepLocation
    choices.options.hasMarkerChapters = markerChapters ?? false
    choices.folder = folder?.path
    choices.stem = name?.path
    choices.fileExtension = format
    return choices
  }
}

/// A string or, for a name that is not UTF-8, a list of its bytes.
struct SavedPath: Codable, Equatable, Sendable {
  let path: FilePath

  init(_ path: FilePath) { self.path = path }

  init(from decoder: any Decoder) throws {
    path = try (try? String(from: decoder)).map { FilePath($0) } ?? FilePath(bytes: [UInt8](from: decoder))
  }

  func encode(to encoder: any Encoder) throws {
    if FilePath(path.text) == path { try path.text.encode(to: encoder) } else { try path.bytes.encode(to: encoder) }
  }
}
