import EditModel
import Support

/// What is drawn of the export sheet.
package struct FormScene: Equatable, Sendable {
  package let rows: [FormRow]
  package let headline: String
  package let details: [String]
  package let isProblem: Bool
}

/// One setting: a field, or a row of buttons.
package struct FormRow: Equatable, Sendable {
  let setting: ExportForm.Setting
  package let field: TextField?
  package let choices: [String]
  package let chosen: Int?
  package let applies: Bool
  package let isWrong: Bool

  init(_ setting: ExportForm.Setting, of form: ExportForm) {
    (self.setting, field) = (setting, form.fields[setting])
    (choices, chosen) = form.choices(of: setting)
    (applies, isWrong) = (form.applies(setting), form.mistake?.setting == setting)
  }

  package var title: String {
    switch setting {
    case .name: "File name"
    case .video: "Video"
    case .soundAlone: "Sound alone"
    case .files: "Ranges"
    case .mode: "Cut"
    case .limit: "Size limit"
    case .height: "Height"
    case .rotation: "Rotate"
    case .crop: "Crop"
    case .watermark: "Watermark"
    case .sound: "Sound"
    }
  }

  /// Shown in an empty field.
  package var hint: String {
    [.limit: "None, or such as 10MB", .crop: "Drag on the picture", .watermark: "Drop a PNG"][setting] ?? ""
  }

  var canClear: Bool { setting != .name && field?.text.isEmpty == false }
  var canBrowse: Bool { setting == .watermark && !canClear }
}

extension Editor {
  var formRows: [FormRow] {
    guard sheet?.kind == .export, let form, let clip else { return [] }
    return ExportForm.Setting.allCases.filter { setting in
      switch setting {
      case .files: clip.timeline.ranges.count > 1
      case .sound, .soundAlone: !clip.info.soundTracks.isEmpty
      default: true
      }
    }.map { FormRow($0, of: form) }
  }

  var formScene: FormScene? {
    guard sheet?.kind == .export, let form else { return nil }
    func scene(_ headline: String, _ details: [String] = [], isProblem: Bool = false) -> FormScene {
      FormScene(rows: formRows, headline: headline, details: details, isProblem: isProblem)
    }
    if let mistake = form.mistake { return scene(mistake.advice, isProblem: true) }
    switch form.forecast?.result {
    case nil: return scene(clip?.indexing == nil ? "Estimating…" : "Indexing…")
    case .failure(let failure): return scene("This cannot be exported", [failure.description], isProblem: true)
    case .success(let forecast):
      let facts = [
        "About \(forecast.bytes.sizeText)", forecast.size.map { "\($0.width)×\($0.height)" } ?? "sound alone",
      ]
      let frames = "\(counted(forecast.copiedFrames, "frame")) copied, \(forecast.encodedFrames) encoded"
      return scene(
        facts.joined(separator: " · "),
        (forecast.size == nil ? [] : [frames]) + forecast.notices.prefix(1).map(\.sentenceCased))
    }
  }
}
