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

/// The rows of the export sheet, and the choices that they come to.
struct ExportForm: Sendable {
  enum Setting: CaseIterable {
    case name, folder, video, audioAlone, files, mode, limit, height, rotation, crop, watermark, audio, loudness,
      location
  }

  /// One button of a row.
  private struct Option {
    let label: String
    let isOn: Bool
    let choose: (inout ExportForm) -> Void
  }

  private static let heights: [Int] = [1080, 720, 480, 360]

  /// A field that cannot be read leaves its choice as it was.
  private(set) var choices: ExportChoices
  /// These two are parts of the edit, so the sheet only passes a choice on to the clip. The loudness is in LUFS.
  var loudness: Double?
  private(set) var crop: PixelRect?
  /// The edit as it is, which decides whether the location stays unless the user does.
  var composition: Composition = Composition([Segment]())
  /// The settings that are typed.
  private(set) var fields: [Setting: TextField] = [:]
  /// The exact bytes of the paths that the fields were filled with. They hold until the text is edited.
  private var givenPaths: [Setting: FilePath] = [:]
  private let info: ClipInfo
  private let editor: EditorOptions

  init(_ choices: ExportChoices, for info: ClipInfo, in editor: EditorOptions) {
    self.choices = choices
    self.info = info
    self.editor = editor
    fields[.limit] = TextField(choices.options.byteLimit?.exactSizeText ?? "")
    fields[.crop] = TextField("")
    show(path.name, in: .name)
    show(editor.spelling(ofFolder: path.folder), in: .folder)
    show(choices.options.watermark?.abbreviating(home: editor.home) ?? FilePath(""), in: .watermark)
  }

  var path: FilePath { choices.path(usual: info.output) }
  var options: ExportOptions { choices.options(for: content) }

  mutating func setCrop(_ crop: PixelRect?) { edit(.crop, to: TextField(crop?.description ?? "")) }

  /// The first typed setting that cannot be read, and what to type instead.
  var mistake: (setting: Setting, advice: String)? {
    [Setting.name, .folder, .limit, .crop].lazy.filter(applies).compactMap { setting in
      advice(on: setting).map { (setting, $0) }
    }.first
  }

  /// Whether it makes sense for this source and this format.
  func applies(_ setting: Setting) -> Bool {
    switch setting {
    case .name, .folder, .video, .files, .limit: true
    case .audioAlone: !info.audioTracks.isEmpty
    case .mode: content == .film
    case .height: content != .audio && buttons(of: setting).count > 1
    case .rotation, .crop, .watermark: content != .audio
    case .audio: content != .animation && !info.audioTracks.isEmpty && buttons(of: setting).count > 1
    case .loudness: content != .animation && !info.audioTracks.isEmpty && options.audio != .drop
    case .location: content != .animation && info.hasLocation
    }
  }

  /// The buttons of a setting that is not typed, and which of them is on.
  func labels(of setting: Setting) -> (all: [String], chosen: Int?) {
    let buttons = buttons(of: setting)
    return (buttons.map(\.label), buttons.firstIndex(where: \.isOn))
  }

  mutating func choose(_ button: Int, of setting: Setting) {
    let buttons = buttons(of: setting)
    if buttons.indices.contains(button) { buttons[button].choose(&self) }
  }

  mutating func edit(_ setting: Setting, to field: TextField) {
    if fields.updateValue(field, forKey: setting)?.text != field.text { read(setting) }
  }

  mutating func fill(_ setting: Setting, with path: FilePath) {
    show(path.abbreviating(home: editor.home), in: setting)
    read(setting)
  }

  // MARK: Fields

  private var content: OutputFormat.Content { editor.formats.named(by: path)?.content ?? .film }

  private func text(_ setting: Setting) -> String { fields[setting]?.text ?? "" }

  private mutating func show(_ path: FilePath, in setting: Setting) {
    fields[setting] = TextField(path.text)
    givenPaths[setting] = path
  }

  private func typedPath(_ setting: Setting) -> FilePath {
    let typed = givenPaths[setting].flatMap { $0.text == text(setting) ? $0 : nil } ?? FilePath(text(setting))
    return typed.expandingTilde(to: editor.home)
  }

  private func advice(on setting: Setting) -> String? {
    let typed = text(setting)
    switch setting {
    case .name:
      let name = typedPath(.name).name
      if name.text.allSatisfy({ $0.isWhitespace || $0 == "." }) { return "Give the file a name" }
      // The dot in "take 1.2" begins no extension.
      let ending = name.fileExtension
      let hasExtension = ending.count <= 4 && ending.first?.isLetter == true && !ending.contains(" ")
      return hasExtension && editor.formats.named(by: name) == nil
        ? "“.\(ending.printable)” is no format; choose one" : nil
    case .folder: return typed.isEmpty ? "Name a folder, such as ~/Videos" : nil
    case .limit:
      if let doubt = AmbiguousNumber(inTyped: typed) { return doubt.description }
      return !typed.isEmpty && (Int.bytes(in: typed) ?? 0) == 0 ? "Write a size such as 10MB" : nil
    case .crop: return !typed.isEmpty && PixelRect(typed) == nil ? "Write a part such as 640x360+100+50" : nil
    default: return nil
    }
  }

  private mutating func read(_ setting: Setting) {
    guard advice(on: setting) == nil else { return }
    switch setting {
    case .name, .folder: readOutput()
    case .limit: choices.options.byteLimit = Int.bytes(in: text(.limit))
    case .crop: crop = PixelRect(text(.crop))
    case .watermark: choices.options.watermark = text(.watermark).isEmpty ? nil : typedPath(.watermark)
    default: break
    }
  }

  /// A name with no extension keeps the format, and one with slashes leads on from the folder.
  private mutating func readOutput() {
    guard advice(on: .name) == nil, advice(on: .folder) == nil else { return }
    let usual = info.output
    let usualFolder = editor.spelling(ofFolder: usual.folder).expandingTilde(to: editor.home)
    let name = typedPath(.name)
    var folder = typedPath(.folder) == usualFolder ? usualFolder : usualFolder.resolving(typedPath(.folder))
    if name.name != name { folder = folder.resolving(name.folder) }
    let namesFormat = editor.formats.named(by: name) != nil
    let stem = namesFormat ? name.stem : name.name
    choices.folder = folder.appending("") == usualFolder.appending("") ? nil : folder
    choices.stem = stem == usual.stem ? nil : stem
    if namesFormat { choices.fileExtension = name.fileExtension == usual.fileExtension ? nil : name.fileExtension }
  }

  // MARK: Buttons

  private func buttons(of setting: Setting) -> [Option] {
    let chosen = choices.options
    func buttons<Value: Equatable>(_ option: WritableKeyPath<ExportOptions, Value>, _ all: [(String, Value)])
      -> [Option]
    {
      all.map { label, value in
        Option(label: label, isOn: options[keyPath: option] == value) { $0.choices.options[keyPath: option] = value }
      }
    }
    switch setting {
    case .video, .audioAlone: return formatButtons(forAudio: setting == .audioAlone)
    case .files: return buttons(\.isSeparate, [("Joined", false), ("One file each", true)])
    case .mode: return buttons(\.mode, [("Exact", .exact), ("Keyframes", .keyframe), ("Encode all", .encode)])
    case .rotation: return buttons(\.rotation, [0, 90, 180, 270].map { ("\($0)°", $0) })
    case .height:
      var unscaled = chosen
      unscaled.height = nil
      unscaled.crop = crop
      let own = unscaled.layout(source: info.size).size.height
      let offered = Set(Self.heights.filter { $0 < own } + [chosen.height].compactMap(\.self)).sorted(by: >)
      return buttons(\.height, [("Same", nil)] + offered.map { ("\($0)", $0) })
    case .audio:
      let canMix = info.audioTracks.count > 1 || chosen.audio == .mix
      return buttons(
        \.audio,
        [("Keep", .keep)] + (canMix ? [("Mix tracks", .mix)] : []) + (content == .audio ? [] : [("None", .drop)]))
    case .loudness:
      let level = loudness ?? EditEffects.usualLoudness
      return [
        Option(label: "As it is", isOn: loudness == nil) { $0.loudness = nil },
        Option(label: loudnessText(level), isOn: loudness != nil) { $0.loudness = level },
      ]
    case .location:
      return [("Keep", true), ("Remove", false)].map { label, keeps in
        Option(label: label, isOn: options.removesLocation(of: composition) != keeps) {
          $0.choices.options.keepsLocation = keeps
        }
      }
    case .name, .folder, .limit, .crop, .watermark: return []
    }
  }

  /// The common formats, and the source's own.
  private func formatButtons(forAudio: Bool) -> [Option] {
    let own = editor.formats.named(by: info.output)
    let current = editor.formats.named(by: path)
    let offered = editor.formats.filter { ($0.isCommon || $0 == own) && ($0.content == .audio) == forAudio }
    return offered.map { format in
      Option(label: format.label, isOn: format == current) { form in
        form.choices.fileExtension = format == own ? nil : format.extensions.first
        form.show(form.path.name, in: .name)
        form.show(editor.spelling(ofFolder: form.path.folder), in: .folder)
      }
    }
  }
}
