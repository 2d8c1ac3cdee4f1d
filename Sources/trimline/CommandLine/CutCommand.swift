import Application
import EditModel
import Export
import Finding
import Media
import Support
import TimelineModel

func runCut(_ arguments: Arguments) throws {
  let paths = try arguments.files()
  let destination = try arguments.destination()
  let spans = try arguments.keptSpans()
  let effects = try arguments.effects()
  let options = try arguments.exportOptions()
  let silenceRule = try arguments.silenceRule(for: .dropSilences)
  let givenSubtitles = try arguments.path(.subtitles)
  let savesEdit = EditFormat(naming: destination.path) != nil
  if savesEdit { try arguments.checkForSavingEdit() }
  let list = try arguments.rangeList()
  Interrupts.catchSignals()
  let operands = try Operands(paths)
  for span in spans + effects.spans.map(\.span) { try span.check(fileCount: operands.sources.count) }
  if !options.isSeparate, !savesEdit { try destination.checkForCut(of: operands.sources) }

  var open = try OpenEdit(operands, withRanges: list == nil && spans.isEmpty)
  if let list {
    open.ranges = try list.ranges(in: open.join.index)
  } else if !spans.isEmpty {
    open.ranges = try spans.map { KeptRange(try open.selection($0)) }
  }
  try open.apply(effects)
  let subtitles = savesEdit ? nil : try open.subtitles(given: givenSubtitles)
  let burns = arguments.has(.burnSubtitles)
  if burns, subtitles?.scripts.isEmpty ?? true {
    throw open.failure("there are no subtitles to burn in; name a file with --subtitles")
  }
  if let silenceRule { try open.dropSilences(by: silenceRule) }
  let composition = open.composition
  try checkFades(effects.levels, of: composition, isSeparate: options.isSeparate)
  if savesEdit { return try save(open, lasting: composition.length, to: destination) }

  var request = ExportRequest(composition, to: destination, options: options)
  if burns { request.burnedSubtitles = subtitles?.scripts ?? [:] }
  try subtitles?.checkPlace(of: request, sources: open.files, given: givenSubtitles)
  let results = try Console.showingProgress("Exporting") {
    try exportCut(of: open.files, request: request, cancellation: Interrupts.cancellation, progress: $0)
  }
  for result in results {
    for notice in result.notices { Console.warn(results.count > 1 ? "\(result.path): \(notice)" : notice) }
    try Console.print(summary(of: result, isJoin: open.files.count > 1))
    // A player would show them twice.
    if burns { continue }
    let beside = subtitles?.writeFile(
      beside: result.path, along: result.composition, options: options, of: operands.sources, given: givenSubtitles,
      replacing: arguments.has(.force))
    beside?.notices.forEach(Console.warn)
    if let path = beside?.path { try Console.print("\(path): subtitles") }
  }
}

/// A saved edit's own fades may outlast narrower ranges; they then meet in the middle.
private func checkFades(_ typed: LevelSketch, of composition: Composition, isSeparate: Bool) throws {
  let length = (isSeparate ? composition.ranges.map { Composition($0).length }.min() : nil) ?? composition.length
  let fades = composition.effects.fadeIn + composition.effects.fadeOut
  guard (typed.fadeIn ?? .zero) + (typed.fadeOut ?? .zero) > .zero, fades > length + .tolerance else { return }
  let isBoth = composition.effects.fadeIn > .zero && composition.effects.fadeOut > .zero
  throw Failure(
    "\(isBoth ? "the two fades take" : "the fade takes") \(fades.clockText), but "
      + "\(isSeparate ? "the shortest range" : "the result") lasts only \(length.clockText)")
}

private func save(_ open: OpenEdit, lasting length: Time, to destination: Destination) throws {
  let written = try writeEdit(open.edit, files: open.files, to: destination, cancellation: Interrupts.cancellation)
  written.notices.forEach(Console.warn)
  try Console.print(
    "\(written.path): \(counted(open.ranges.count, "range")) of \(counted(open.files.count, "file")), "
      + "\(length.clockText) in all")
}

private func summary(of result: ExportResult, isJoin: Bool) -> String {
  let composition = result.composition
  let length = composition.length
  let ranges = counted(composition.ranges.count, "range")
  let times =
    if isJoin {
      "\(ranges) of \(counted(composition.sources.count, "file")), \(length.clockText) in all"
    } else if composition.isRetimed || result.ranges.count > 4 {
      "\(ranges), \(length.clockText) in all"
    } else {
      result.ranges.map { "\($0.start.clockText) to \($0.end.clockText)" }.joined(separator: " + ")
    }
  let copied = result.copiedFrames
  let encoded = result.encodedFrames
  let frames = "\(counted(copied + encoded, "frame")) (\(copied) copied, \(encoded) encoded)"
  return "\(result.path): \(times), \(copied + encoded > 0 ? frames : "sound alone")"
}
