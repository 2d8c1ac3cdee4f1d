import EditModel
import FindModel
import Formats
import Media
import Support
import TimelineModel

/// The subtitles that each source of an edit has, and which of them are in use.
package struct EditSubtitles: Sendable {
  /// What was skipped or could not be read.
  package private(set) var notices: [String] = []
  /// The files that the user named or that lie beside a source, which an export must never replace.
  package private(set) var sourcePaths: Set<FilePath> = []
  /// Nil for one that is missing.
  private let files: [IndexedFile?]
  private let join: Join
  /// For each source, in the order of preference.
  private var choices: [[Subtitles]] = []
  /// For each source, which of its choices is in use.
  private var chosen: [Int?] = []

  /// Takes the file that is `given` for each source, else a file beside it, else its default track. Throws only for `given`.
  package init(of files: [IndexedFile?], join: Join, given: [Edit.SubtitleReference?] = []) throws {
    self.init(of: files, join: join, trying: [])
    try add(given)
  }

  /// The same, but a `given` file that cannot be used is only a notice.
  package init(of files: [IndexedFile?], join: Join, trying given: [Edit.SubtitleReference?]) {
    self.files = files
    self.join = join
    var sidecars = Sidecars()
    for file in files {
      let paths = file.map { sidecars.paths(beside: $0.file.path) } ?? []
      choices.append(file.map { Subtitles.choices(for: $0, paths: paths, notices: &notices) } ?? [])
      sourcePaths.formUnion(paths)
    }
    chosen = choices.map { $0.firstIndex(where: \.isDefault) }
    do { try add(given) } catch { notices = ["\(error)"] }
  }

  /// Whether no source has any, in use or not.
  package var isEmpty: Bool { choices.allSatisfy(\.isEmpty) }

  /// Whether a source has tracks that are not among the choices, because its index is only an estimate.
  package var awaitsScan: Bool {
    files.contains { $0?.index.isEstimate == true && $0?.file.tracks.contains(where: SubtitleScript.canDraw) == true }
  }

  /// The names of the choices. The same number means each source's own choice of that number.
  package var names: [String] { choices.max { $0.count < $1.count }?.map(\.name) ?? [] }

  /// Which of `names` is in use. Nil for none.
  package var choice: Int? {
    get { chosen.lazy.compactMap(\.self).first }
    set { chosen = choices.map { own in newValue.flatMap { own.indices.contains($0) ? $0 : nil } } }
  }

  /// What is in use or, where a source has subtitles but none is, its first.
  package var scripts: [SourceID: SubtitleScript] { scripts(of: Array(choices.indices)) }

  /// Only what is in use.
  package var shownScripts: [SourceID: SubtitleScript] { scripts(of: choices.indices.filter { chosen[$0] != nil }) }

  /// Leaves each source with one choice, which is in use.
  mutating func replaceChoices(with only: (SourceID, IndexedFile) throws -> Subtitles) rethrows {
    choices = try files.enumerated().map { number, file in try file.map { [try only(SourceID(number), $0)] } ?? [] }
    chosen = choices.map(\.indices.first)
    notices = []
  }

  /// Whether there is text to search.
  package var hasText: Bool { choices.joined().contains(where: \.script.isText) }

  /// Puts each source's file first among its choices, and uses it.
  private mutating func add(_ references: [Edit.SubtitleReference?]) throws {
    let ends = Dictionary(
      zip(references, join.parts).compactMap { reference, part in
        reference.map { ($0.path, $0.start + part.index.duration) }
      },
      uniquingKeysWith: max)
    // One file for a whole join has the joined clock. One for a single source has that file's, as players count it.
    let joined = Set(references.compactMap { $0?.start == .zero ? nil : $0?.path })
    var read: [FilePath: SubtitleFile] = [:]
    for (number, (source, reference)) in zip(files, references).enumerated() {
      guard let source, let reference else { continue }
      let file = try read[reference.path] ?? SubtitleFile(reading: reference.path)
      if read.isEmpty { notices = [] }
      if read.updateValue(file, forKey: reference.path) == nil { notices += file.notices }
      let lead = joined.contains(reference.path) ? .zero : source.subtitleLead
      let added = try Subtitles(
        file, named: reference.path, for: source, start: lead + reference.start,
        end: lead + (ends[reference.path] ?? .zero))
      choices[number] = [added] + choices[number].filter { $0.name != added.name }
      chosen[number] = 0
      sourcePaths.insert(reference.path)
    }
  }

  /// The words of `scripts`, on the joined clock. Where those are pictures, a track of text stands in.
  package func transcript(cancellation: Cancellation) throws -> Transcript {
    let texts = choices.indices.map { preferred(of: $0).first(where: \.script.isText) }
    if texts.allSatisfy({ $0 == nil }), let path = files.compactMap(\.self).first?.file.path {
      let cause = isEmpty ? "has no subtitles to search" : "its subtitles are pictures, which cannot be searched"
      let beside = path.local.addingToStem("", extension: "srt").name
      throw Failure(path, "\(cause); put \(beside) beside it, or name a file with --subtitles")
    }
    return Transcript(
      try zip(texts, join.parts).flatMap { subtitles, part in
        try (subtitles?.script.lines(cancellation: cancellation) ?? []).compactMap { line -> Find? in
          let span = line.span.moved(by: part.start).clamped(to: part.span)
          return span.isEmpty ? nil : Find(span, name: line.text)
        }
      })
  }

  /// The subtitle file that goes with the result of an edit, in the format of the first file that it draws on.
  /// Nil if no source has a file, or no cue is left. Tracks are not in it, as the export itself carries them.
  package func cutFile(along composition: Composition) -> (bytes: [UInt8], fileExtension: String)? {
    let used = files(of: composition)
    guard let model = used.first?.subtitles.file else { return nil }
    let cues = used.map { source, subtitles in
      if let file = subtitles.file, file.format == model.format { return (source, file.cues) }
      // Markup does not carry over to another format. A file's lines are in memory, so nothing can fail.
      let lines = (try? subtitles.script.lines(cancellation: Cancellation())) ?? []
      return (source, lines.map { model.plainCue($0.text, during: $0.span) })
    }
    let cut = model.cut(Dictionary(uniqueKeysWithValues: cues), along: composition)
    return cut.cues.isEmpty ? nil : (cut.bytes, cut.format.fileExtension)
  }

  /// Whether `cutFile` would draw on a log of positions, such as a drone writes beside its video.
  package func fileTellsLocation(along composition: Composition) -> Bool {
    files(of: composition).contains { Geotag.isLog($0.subtitles.file?.cues ?? []) { Array($0.text.utf8) } }
  }

  private func files(of composition: Composition) -> [(source: SourceID, subtitles: Subtitles)] {
    composition.sources.compactMap { source in
      preferred(of: source.number).first { $0.file != nil }.map { (source, $0) }
    }
  }

  private func scripts(of sources: [Int]) -> [SourceID: SubtitleScript] {
    sources.reduce(into: [:]) { $0[SourceID($1)] = preferred(of: $1).first?.script }
  }

  /// The one in use, and then all choices.
  private func preferred(of source: Int) -> [Subtitles] {
    (chosen[source].map { [choices[source][$0]] } ?? []) + choices[source]
  }
}
