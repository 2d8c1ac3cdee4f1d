import Application
import EditModel
import FindModel
import Finding
import Formats
import Support
import TimelineModel

func runFind(_ arguments: Arguments) throws {
  let paths = try arguments.files()
  let search = try arguments.search()
  let given = try arguments.path(.subtitles)
  Interrupts.catchSignals()
  var open = try Operands(paths).open(withRanges: false, acceptsChanges: true, withStoredMarkers: search == .markers)
  if let given { open.edit.useSubtitles(given) }
  let finds: [Find]
  switch search {
  case .scenes:
    finds = try Console.showingProgress("Looking") {
      try findScenes(in: open.files, join: open.join, cancellation: Interrupts.cancellation, progress: $0)
    }
  case .silences(let rule): finds = try open.silences(by: rule).map { Find($0) }
  case .chapters: finds = findChapters(in: open.files, join: open.join)
  case .markers:
    let markers = open.edit.markers
    finds = zip(markers, markers.dropFirst().map(\.time) + [open.join.index.duration]).map {
      Find($0.time..<$1, name: $0.name)
    }
  case .words(let text):
    let subtitles = try open.subtitles()
    do {
      finds = try
        (subtitles.hasText ? subtitles.transcript(cancellation: Interrupts.cancellation) : open.speech(arguments))
        .finds(of: text)
    } catch let failure where !subtitles.hasText && Failure(failure) != .cancelled {
      do { _ = try subtitles.transcript(cancellation: Interrupts.cancellation) } catch { Console.warn("\(error)") }
      throw failure
    }
  case .fillers: finds = try open.speech(arguments).fillerCuts
  }
  let index = open.join.index
  let rows = finds.map { find in
    // One line for each, and nothing that could steer a terminal.
    let name = find.name.split(whereSeparator: \.isWhitespace).joined(separator: " ").printable
    return (selection: index.selection(start: find.span.lowerBound, end: find.span.upperBound), name: name)
  }
  try Console.print(String(decoding: RangeList.csv(of: rows, in: index).dropLast(), as: UTF8.self))
}

/// What `find` looks for.
enum Search: Equatable {
  case scenes
  case silences(SilenceRule)
  case chapters
  case markers
  case fillers
  case words(String)
}

extension Arguments {
  func search() throws(UsageError) -> Search {
    let named = [Option.scenes, .silences, .chapters, .markers, .fillers, .words].filter(has)
    guard let option = named.first else {
      throw UsageError(
        "'\(mode.invocation)' needs one of --scenes, --silences, --chapters, --markers, --fillers and --words TEXT")
    }
    guard named.count == 1 else {
      throw UsageError("--\(named[1].rawValue) cannot be combined with --\(option.rawValue)")
    }
    guard option == .words || !has(.subtitles) else { throw UsageError("--subtitles is only for --words") }
    if let rule = try silenceRule(for: .silences) { return .silences(rule) }
    guard let text = text(.words) else {
      return [.scenes: .scenes, .markers: .markers, .fillers: .fillers][option] ?? .chapters
    }
    guard !text.allSatisfy(\.isWhitespace) else { throw UsageError("--words needs a word to look for") }
    return .words(text)
  }

  /// Nil unless `option`, which asks for silences, is given.
  func silenceRule(for option: Option) throws(UsageError) -> SilenceRule? {
    guard has(option) else {
      guard let stray = [Option.minSilence, .silenceThreshold].first(where: has) else { return nil }
      throw UsageError("--\(stray.rawValue) is only for --\(option.rawValue)")
    }
    var rule = SilenceRule()
    rule.leastLength = try length(.minSilence) ?? rule.leastLength
    rule.thresholdShift = try number(.silenceThreshold, in: -20...20) ?? rule.thresholdShift
    return rule
  }
}

extension OpenEdit {
  /// On the joined clock.
  func silences(by rule: SilenceRule) throws -> [Range<Time>] {
    let levels = try Console.showingProgress("Listening") {
      try readLevels(
        of: files, join: join, delays: edit.audioDelays, cancellation: Interrupts.cancellation, progress: $0)
    }
    if !levels.hasAudio { Console.warn("\(edit.failure("there is no sound, so no silence is looked for"))") }
    return levels.silences(rule)
  }

  /// Tells the user what was skipped.
  func subtitles() throws -> EditSubtitles {
    let subtitles = try EditSubtitles(of: files, join: join, given: edit.sources.map(\.subtitles))
    subtitles.notices.forEach(Console.warn)
    return subtitles
  }

  mutating func dropSilences(by rule: SilenceRule) throws {
    let ranges = edit.keptRanges(in: join.index).removing(try silences(by: rule), in: join.index)
    guard !ranges.isEmpty else { throw edit.failure("--drop-silences leaves nothing, as all that is kept is silent") }
    edit.keep(ranges, in: join.index)
  }
}
