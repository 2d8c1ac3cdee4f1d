import Application
import EditModel
import Export
import FindModel
import Finding
import Formats
import Speech
import Support
import TimelineModel

func runTranscribe(_ arguments: Arguments) throws {
  let paths = try arguments.files()
  let destination = try arguments.destination()
  guard let format = SubtitleFile.Format(rawValue: destination.path.fileExtension), format != .ass else {
    throw UsageError("\(destination.path): captions are written as .srt or .vtt")
  }
  _ = try arguments.speechOptions()
  Interrupts.catchSignals()
  let operands = try Operands(paths)
  try destination.checkPlace(sources: operands.sources)
  let open = try operands.open(withRanges: true, acceptsChanges: false)
  let kept = open.edit.keptRanges(in: open.join.index).map(\.selection.span)
  let style = CaptionStyle(aspect: open.aspect(with: ExportOptions()))
  let captions = open.edit.captions(of: try open.words(arguments, during: kept), in: open.join, style: style)
  let cues = captions.mapValues { SubtitleFile(format, showing: $0.map { ($0.span, $0.name) }).cues }
  let file = SubtitleFile(format, showing: []).cut(cues, along: open.composition)
  let written = try exportBytes(file.bytes, to: destination, protecting: operands.sources)
  try Console.print("\(written): \(file.cues.isEmpty ? "nobody speaks" : counted(file.cues.count, "caption"))")
}

extension Arguments {
  /// Laid over `base`.
  func speechOptions(base: SpeechOptions? = nil) throws(UsageError) -> SpeechOptions {
    var options = base ?? SpeechOptions()
    if let model = try path(.model) {
      // An edit is opened from other folders too.
      let isNamed = PublishedModel.all.contains { $0.name == model.text }
      options.model = (isNamed ? model : model.resolved ?? model).text
    }
    if text(.language) == "auto" {
      options.language = nil
    } else if let code = try value(.language, expected: "a code such as en or de", SpeechOptions.languageCode) {
      options.language = code
    }
    return options
  }

  /// With its model downloaded, if that is asked for.
  func recogniser(for edit: Edit) throws -> Recogniser {
    let recogniser = Recogniser(try speechOptions(base: edit.captions), cancellation: Interrupts.cancellation)
    if has(.download) {
      try Console.showingProgress("Downloading the speech model") { try recogniser.download(progress: $0) }
    }
    return recogniser
  }
}

extension OpenEdit {
  /// As they were heard, on the joined clock.
  func words(_ arguments: Arguments, during spans: [Range<Time>]? = nil) throws -> [Find] {
    let recogniser = try arguments.recogniser(for: edit)
    return try Console.showingProgress("Listening") { progress in
      try words(heardBy: recogniser, during: spans, progress: progress)
    }
  }

  func speech(_ arguments: Arguments, during spans: [Range<Time>]? = nil) throws -> Transcript {
    Transcript(try words(arguments, during: spans).corrected(by: edit.corrections), areWords: true)
  }

  mutating func dropFillers(_ arguments: Arguments) throws {
    let kept = edit.keptRanges(in: join.index)
    let cuts = try speech(arguments, during: kept.map(\.selection.span)).fillerCuts
    let ranges = kept.removing(cuts.map(\.span), in: join.index)
    guard !ranges.isEmpty else { throw edit.failure("--drop-fillers leaves nothing, as all that is kept is a filler") }
    edit.keep(ranges, in: join.index)
  }
}
