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
  var typed = try arguments.editSketch()
  let options = try arguments.exportOptions()
  let silenceRule = try arguments.silenceRule(for: .dropSilences)
  let savesEdit = destination.path.isSavedEdit || destination.path.fileExtension == Edit.openTimelineExtension
  if savesEdit { try arguments.checkForSavingEdit() }
  let list = try arguments.rangeList()
  Interrupts.catchSignals()
  let operands = try Operands(paths)
  for span in typed.ranges + typed.effects.map(\.span) { try span.check(fileCount: operands.sources.count) }
  if !options.isSeparate, !savesEdit { try destination.checkForCut(of: operands.sources) }

  var open = try operands.open(
    withRanges: list == nil && typed.ranges.isEmpty, acceptsChanges: arguments.has(.acceptChanged),
    withStoredMarkers: options.hasMarkerChapters)
  if let list { open.edit.keep(try list.ranges(in: open), in: open.join.index) }
  try open.checkCrop(of: typed)
  // A video is cropped as a whole, by its options.
  if !savesEdit { typed.crop = nil }
  // A crossfade waits for the ranges that dropping silences and fillers leaves, and gains add to evening out.
  var (first, gains) = (typed, EditSketch())
  first.crossfade = nil
  gains.effects = typed.effects.filter(\.isGain)
  first.effects.removeAll(where: \.isGain)
  try open.apply(first)
  let isHeard = options.audio != .drop && OutputFormat.all.named(by: destination.path)?.content != .animation
  if typed.music != nil || (isHeard && !savesEdit) { try open.checkMusic(typedStart: typed.musicStart) }
  var subtitles = try open.subtitles()
  if open.edit.burnsSubtitles, open.edit.captions == nil, subtitles.scripts.isEmpty {
    throw open.edit.failure("there are no subtitles to burn in; name a file with --subtitles, or give --captions")
  }
  if let silenceRule { try open.dropSilences(by: silenceRule) }
  if arguments.has(.dropFillers) { try open.dropFillers(arguments) }
  try typed.applyCrossfade(to: &open.edit, in: open.join)
  if typed.evensOut { try open.evenOut() }
  try open.apply(gains)
  try checkFades(typed, of: open.composition, isSeparate: options.isSeparate)
  try open.followBoxes()
  if savesEdit {
    open.followingNotices.forEach(Console.warn)
    return try save(open, open.composition, to: destination)
  }

  if open.edit.captions != nil {
    let recogniser = try arguments.recogniser(for: open.edit)
    subtitles = try Console.showingProgress("Listening") {
      try open.captions(heardBy: recogniser, options: options, progress: $0)
    }
  }
  let results = try Console.showingProgress("Exporting") {
    try open.export(
      to: destination, options: options, subtitles: subtitles, cancellation: Interrupts.cancellation, progress: $0)
  }
  for (result, beside) in results {
    for notice in result.notices { Console.warn(results.count > 1 ? "\(result.path): \(notice)" : notice) }
    try Console.print(summary(of: result, isJoin: open.files.count > 1))
    if let beside { try Console.print("\(beside): subtitles") }
  }
}

extension EffectSketch {
  fileprivate var isGain: Bool {
    if case .plain(.gain) = kind { true } else { false }
  }
}

/// A saved edit's own fades may outlast narrower ranges; they then meet in the middle.
private func checkFades(_ typed: EditSketch, of composition: Composition, isSeparate: Bool) throws {
  let length = (isSeparate ? composition.ranges.map { Composition($0).length }.min() : nil) ?? composition.length
  let fades = composition.effects.fadeIn + composition.effects.fadeOut
  guard (typed.fadeIn ?? .zero) + (typed.fadeOut ?? .zero) > .zero, fades > length + .tolerance else { return }
  let isBoth = composition.effects.fadeIn > .zero && composition.effects.fadeOut > .zero
  throw Failure(
    "\(isBoth ? "the two fades take" : "the fade takes") \(fades.clockText), but "
      + "\(isSeparate ? "the shortest range" : "the result") lasts only \(length.clockText)")
}

private func save(_ open: OpenEdit, _ composition: Composition, to destination: Destination) throws {
  for (source, file) in zip(open.edit.sources, open.files) {
    try source.crop?.checkAsCrop(of: source.path, size: file.file.firstFrame.displaySize)
  }
  let written =
    destination.path.isSavedEdit
    ? (path: try writeSavedEdit(open.edit, to: destination), notices: []) : try open.writeOpenTimeline(to: destination)
  written.notices.forEach(Console.warn)
  try Console.print(
    "\(written.path): \(counted(composition.ranges.count, "range")) of \(counted(open.files.count, "file")), "
      + "\(composition.length.clockText) in all")
}

private func summary(of result: ExportResult, isJoin: Bool) -> String {
  let composition = result.composition
  let length = composition.length
  let ranges = counted(composition.ranges.count, "range")
  let times =
    if isJoin {
      "\(ranges) of \(counted(composition.sources.count, "file")), \(length.clockText) in all"
    } else if composition.isRetimed || !composition.crossfades.isEmpty || composition.ranges.count > 4 {
      "\(ranges), \(length.clockText) in all"
    } else {
      composition.ranges.map { "\($0[0].span.lowerBound.clockText) to \($0[$0.count - 1].span.upperBound.clockText)" }
        .joined(separator: " + ")
    }
  let copied = result.copiedFrames
  let encoded = result.encodedFrames
  let frames = "\(counted(copied + encoded, "frame")) (\(copied) copied, \(encoded) encoded)"
  return "\(result.path): \(times), \(copied + encoded > 0 ? frames : "sound alone")"
}
