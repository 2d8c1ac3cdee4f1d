import EditModel
import Support
import TimelineModel

/// What an export would come to.
package struct ExportForecast: Equatable, Sendable {
  package let bytes: Int
  package let copiedFrames: Int
  package let encodedFrames: Int
  /// Nil for sound alone.
  package let size: PixelSize?
  package let watermark: PixelSize?
  package let notices: [String]

  package init(
    bytes: Int, copiedFrames: Int, encodedFrames: Int, size: PixelSize?, watermark: PixelSize?, notices: [String]
  ) {
    self.bytes = bytes
    self.copiedFrames = copiedFrames
    self.encodedFrames = encodedFrames
    self.size = size
    self.watermark = watermark
    self.notices = notices
  }
}

/// The choices in the export sheet.
struct ExportForm: Sendable {
  enum Setting: CaseIterable {
    case name, video, soundAlone, files, mode, limit, height, rotation, crop, watermark, sound
  }

  private static let videoFormats: [String] = ["MP4", "MKV", "MOV", "WebM", "GIF"]
  private static let soundFormats: [String] = ["M4A", "Opus", "WAV"]
  private static let heights: [Int?] = [nil, 1080, 720, 480, 360]

  /// The settings that are typed.
  var fields: [Setting: TextField]
  /// The exact bytes of the paths that the fields were filled with. They hold until the text is edited.
  private var givenPaths: [Setting: FilePath] = [:]
  private var chosen: ExportOptions
  private let folder: FilePath

  init(output: FilePath, options: ExportOptions) {
    folder = output.folder
    chosen = options
    fields = [
      .limit: TextField(options.byteLimit?.exactSizeText ?? ""), .crop: TextField(options.crop?.description ?? ""),
      .watermark: TextField(""),
    ]
    fill(.name, with: output.name)
    if let watermark = options.watermark { fill(.watermark, with: watermark) }
  }

  var path: FilePath { folder.resolving(path(in: .name)) }

  var crop: PixelRect? {
    get { PixelRect(text(.crop)) }
    set { fields[.crop] = TextField(newValue?.description ?? "") }
  }

  /// What does not apply to the format is left out, rather than refused.
  var options: ExportOptions {
    var options = chosen
    options.byteLimit = Int.bytes(in: text(.limit))
    options.crop = crop
    options.watermark = text(.watermark).isEmpty ? nil : path(in: .watermark)
    if isSoundAlone {
      options.mode = .exact
      options.height = nil
      options.rotation = 0
      options.crop = nil
      options.watermark = nil
      if options.sound == .drop { options.sound = .keep }
    }
    if !applies(.sound) { options.sound = .keep }
    return options
  }

  /// The first typed setting that cannot be read, and what to type instead.
  var mistake: (setting: Setting, advice: String)? {
    if text(.name).isEmpty { return (.name, "Give the file a name") }
    if let doubt = AmbiguousNumber(inTyped: text(.limit)) { return (.limit, doubt.description) }
    if !text(.limit).isEmpty, (Int.bytes(in: text(.limit)) ?? 0) == 0 { return (.limit, "Write a size such as 10MB") }
    if applies(.crop), !text(.crop).isEmpty, crop == nil { return (.crop, "Write a part such as 640x360+100+50") }
    return nil
  }

  func applies(_ setting: Setting) -> Bool {
    switch setting {
    case .mode, .height, .rotation, .crop, .watermark: !isSoundAlone
    case .sound: path.fileExtension != "gif"
    case .name, .video, .soundAlone, .files, .limit: true
    }
  }

  /// The buttons of a setting that is not typed, and which of them is on.
  func choices(of setting: Setting) -> (labels: [String], chosen: Int?) {
    func formats(_ names: [String]) -> ([String], Int?) {
      (names, names.firstIndex { $0.lowercased() == path.fileExtension })
    }
    return switch setting {
    case .video: formats(Self.videoFormats)
    case .soundAlone: formats(Self.soundFormats)
    case .files: (["Joined", "One file each"], chosen.isSeparate ? 1 : 0)
    case .mode: (["Exact", "Keyframes", "Encode all"], CutMode.allCases.firstIndex(of: chosen.mode))
    case .height: (Self.heights.map { $0.map(String.init) ?? "Same" }, Self.heights.firstIndex(of: chosen.height))
    case .rotation: (["0°", "90°", "180°", "270°"], chosen.rotation / 90)
    case .sound: (["Keep", "Mix tracks", "None"], ExportOptions.Sound.allCases.firstIndex(of: chosen.sound))
    case .name, .limit, .crop, .watermark: ([], nil)
    }
  }

  mutating func choose(_ choice: Int, of setting: Setting) {
    let labels = choices(of: setting).labels
    guard labels.indices.contains(choice) else { return }
    switch setting {
    case .video, .soundAlone:
      fill(.name, with: path(in: .name).addingToStem("", extension: labels[choice].lowercased()))
    case .files: chosen.isSeparate = choice == 1
    case .mode: chosen.mode = CutMode.allCases[choice]
    case .height: chosen.height = Self.heights[choice]
    case .rotation: chosen.rotation = choice * 90
    case .sound: chosen.sound = ExportOptions.Sound.allCases[choice]
    case .name, .limit, .crop, .watermark: break
    }
  }

  mutating func fill(_ setting: Setting, with path: FilePath) {
    fields[setting] = TextField(path.text)
    givenPaths[setting] = path
  }

  private func path(in setting: Setting) -> FilePath {
    givenPaths[setting].flatMap { $0.text == text(setting) ? $0 : nil } ?? FilePath(text(setting))
  }

  private var isSoundAlone: Bool { choices(of: .soundAlone).chosen != nil }

  private func text(_ setting: Setting) -> String { fields[setting]?.text ?? "" }
}
