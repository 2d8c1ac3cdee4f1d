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
    case name, folder, preset, more
    case video, audioAlone, files, mode, limit, height, shape, crop, rotation, watermark, audio, loudness, subtitles
    case location, markers

    /// Whether it has a row while "More" is folded.
    var isBasic: Bool { [.name, .folder, .preset, .more].contains(self) }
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
  /// These three are parts of the edit, so the sheet only passes a choice on to the clip. The loudness is in LUFS.
  var loudness: Double?
  /// Nil for a clip without subtitles.
  var burnsSubtitles: Bool?
  var cropping: CropChoice
  var hasMarkers: Bool = false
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
    cropping = CropChoice(of: info.size)
    fields[.limit] = TextField(choices.options.byteLimit?.exactSizeText ?? "")
    fields[.crop] = TextField("")
    show(path.name, in: .name)
    show(editor.spelling(ofFolder: path.folder), in: .folder)
    show(choices.options.watermark?.abbreviating(home: editor.home) ?? FilePath(""), in: .watermark)
  }

  var path: FilePath { choices.path(usual: info.output) }
  var options: ExportOptions { choices.options(for: content) }

  var crop: PixelRect? { cropping.area }

  mutating func setCrop(_ crop: PixelRect?) { changeCrop { $0.set(crop, rotation: $1) } }
  mutating func dragCrop(to crop: PixelRect?) { changeCrop { choice, _ in choice.drag(to: crop) } }

  /// `change` gets the turn too.
  private mutating func changeCrop(_ change: (inout CropChoice, Int) -> Void) {
    change(&cropping, choices.options.rotation)
    fields[.crop] = TextField(crop?.description ?? "")
  }

  /// The first typed setting that cannot be read, and what to type instead.
  var mistake: (setting: Setting, advice: String)? {
    [Setting.name, .folder, .limit, .crop].lazy.filter(applies).compactMap { setting in
      advice(on: setting).map { (setting, $0) }
    }.first
  }

  /// Whether it makes sense for this source and this format.
  func applies(_ setting: Setting) -> Bool {
    switch setting {
    case .name, .folder, .preset, .more, .video, .files, .limit: true
    case .subtitles: content != .audio && burnsSubtitles != nil
    case .audioAlone: info.isAudible
    case .mode: content == .film
    case .height: content != .audio && buttons(of: setting).count > 1
    case .rotation, .shape, .crop, .watermark: content != .audio
    case .audio: content != .animation && info.isAudible && buttons(of: setting).count > 1
    case .loudness: content != .animation && info.isAudible && options.audio != .drop
    case .location: content != .animation && info.hasLocation
    case .markers: content != .animation && (hasMarkers || choices.options.hasMarkerChapters)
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

  var content: OutputFormat.Content { editor.formats.named(by: path)?.content ?? .film }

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
    case .crop:
      return typed.isEmpty || PixelRect(typed) != nil || CropShape(typed) != nil ? nil : "Write 640x360+100+50, or 9:16"
    default: return nil
    }
  }

  private mutating func read(_ setting: Setting) {
    guard advice(on: setting) == nil else { return }
    switch setting {
    case .name, .folder: readOutput()
    case .limit: choices.options.byteLimit = Int.bytes(in: text(.limit))
    case .crop:
      if let shape = CropShape(text(.crop)) {
        cropping.choose(shape, rotation: choices.options.rotation)
      } else {
        cropping.set(PixelRect(text(.crop)), rotation: choices.options.rotation)
      }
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
    case .markers: return buttons(\.hasMarkerChapters, [("Leave out", false), ("As chapters", true)])
    case .mode: return buttons(\.mode, [("Exact", .exact), ("Keyframes", .keyframe), ("Encode all", .encode)])
    case .preset:
      let current = options.preset ?? (content == .film ? .original : nil)
      return ExportPreset.allCases.map { preset in
        Option(label: preset.title, isOn: preset == current) { $0.adopt(preset) }
      }
    case .shape:
      return ([nil] + CropShape.common).map { shape in
        Option(label: shape?.description ?? "Free", isOn: shape == cropping.shape) { form in
          form.changeCrop { $0.choose(shape, rotation: $1) }
        }
      }
    case .rotation:
      return [0, 90, 180, 270].map { degrees in
        Option(label: "\(degrees)°", isOn: chosen.rotation == degrees) { form in
          form.choices.options.rotation = degrees
          if let shape = form.cropping.shape { form.changeCrop { $0.choose(shape, rotation: $1) } }
        }
      }
    case .subtitles:
      return [("As they are", false), ("Burn in", true)].map { label, burns in
        Option(label: label, isOn: burnsSubtitles == burns) { $0.burnsSubtitles = burns }
      }
    case .height:
      var unscaled = options
      unscaled.height = nil
      unscaled.crop = crop
      let usual = unscaled.layout(source: info.size).size.height
      unscaled.preset = nil
      let own = unscaled.layout(source: info.size).size.height
      let offered = Set(Self.heights.filter { $0 < own && $0 != usual } + [chosen.height].compactMap(\.self))
      return buttons(
        \.height, [(usual == own ? "Same" : "\(usual)", nil)] + offered.sorted(by: >).map { ("\($0)", $0) })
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
    case .name, .folder, .more, .limit, .crop, .watermark: return []
    }
  }

  private mutating func adopt(_ preset: ExportPreset) {
    if let shape = preset.cropShape {
      changeCrop { $0.choose(shape, rotation: $1) }
    } else if let shape = choices.options.preset?.cropShape, shape == cropping.shape {
      changeCrop { choice, _ in choice.dropShape() }
    }
    choices.adopt(preset)
    if choices.fileExtension == info.output.fileExtension { choices.fileExtension = nil }
    fields[.limit] = TextField(choices.options.byteLimit?.exactSizeText ?? "")
    show(path.name, in: .name)
    show(editor.spelling(ofFolder: path.folder), in: .folder)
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
