import Support

/// The lines under the settings: what the export comes to, or why there can be none.
struct FormSummary {
  let headline: String
  private(set) var details: [String] = []
  private(set) var isProblem: Bool = false

  /// `finish` tells of the music, the levels and the crossfades.
  init(
    _ form: ExportForm, forecast: Result<ExportForecast, Failure>?, destination: Result<Bool, Failure>?,
    isIndexed: Bool,
    finish: String?
  ) {
    if let mistake = form.mistake {
      headline = mistake.advice
      isProblem = true
      return
    }
    if case .failure(let failure) = destination {
      headline = "It cannot be saved there"
      let path = "\(form.path): "
      let words = failure.description
      details = [words.hasPrefix(path) ? String(words.dropFirst(path.count)).sentenceCased : words]
      isProblem = true
      return
    }
    defer {
      if destination == .success(true), !isProblem { details.insert("The name is taken, so it gets a number", at: 0) }
    }
    switch forecast {
    case nil: headline = isIndexed ? "Estimating…" : "Indexing…"
    case .failure(let failure):
      headline = "This cannot be exported"
      details = [failure.description]
      isProblem = true
    case .success(let forecast):
      let shape = forecast.size.map { "\($0.width)×\($0.height)" } ?? "sound alone"
      headline = "About \(forecast.bytes.sizeText) · \(shape)"
      // The count of frames says already that some are encoded.
      let facts = forecast.notices.map(\.asPlainFact).filter { !$0.hasSuffix(" encoded") }
      details = (forecast.size == nil ? [] : [Self.work(of: forecast)]) + [finish].compactMap(\.self) + facts.prefix(1)
    }
  }

  private static func work(of forecast: ExportForecast) -> String {
    if forecast.encodedFrames == 0 { return "Every frame is copied as it is" }
    if forecast.copiedFrames == 0 { return "Every frame is encoded anew" }
    return "\(counted(forecast.copiedFrames, "frame")) copied, \(forecast.encodedFrames) encoded"
  }
}
