import Support

/// One setting of the export sheet: a field, or a row of buttons.
struct FormRow {
  let setting: ExportForm.Setting
  let field: TextField?
  let choices: [String]
  let chosen: Int?
  let applies: Bool
  let isWrong: Bool

  init(_ setting: ExportForm.Setting, of form: ExportForm) {
    let buttons = form.choices(of: setting)
    self.setting = setting
    field = form.fields[setting]
    choices = buttons.labels
    chosen = buttons.chosen
    applies = form.applies(setting)
    isWrong = form.mistake?.setting == setting
  }

  var title: String {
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
  var hint: String {
    [.limit: "None, or such as 10MB", .crop: "Drag on the picture", .watermark: "Drop a PNG"][setting] ?? ""
  }

  var canClear: Bool { setting != .name && field?.text.isEmpty == false }
  var canBrowse: Bool { setting == .watermark && !canClear }
}

/// The lines under the settings: what the export comes to, or why there can be none.
struct FormSummary {
  let headline: String
  private(set) var details: [String] = []
  private(set) var isProblem: Bool = false

  init(_ form: ExportForm, forecast: Result<ExportForecast, Failure>?, isIndexed: Bool) {
    if let mistake = form.mistake {
      headline = mistake.advice
      isProblem = true
      return
    }
    switch forecast {
    case nil: headline = isIndexed ? "Estimating…" : "Indexing…"
    case .failure(let failure):
      headline = "This cannot be exported"
      details = [failure.description]
      isProblem = true
    case .success(let forecast):
      let shape = forecast.size.map { "\($0.width)×\($0.height)" } ?? "sound alone"
      let frames = "\(counted(forecast.copiedFrames, "frame")) copied, \(forecast.encodedFrames) encoded"
      headline = "About \(forecast.bytes.sizeText) · \(shape)"
      details = (forecast.size == nil ? [] : [frames]) + forecast.notices.prefix(1).map(\.sentenceCased)
    }
  }
}
