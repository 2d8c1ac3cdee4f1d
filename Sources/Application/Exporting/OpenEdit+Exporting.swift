import EditModel
import Editor
import Export
import FindModel
import Finding
import Media
import Speech
import Support

/// These wait for the disk.
extension OpenEdit {
  /// For the window. A subtitle file that cannot be read is only a notice, unless it was to be burned in.
  func subtitles(_ choice: SubtitleChoice, options: ExportOptions, cancellation: Cancellation) throws -> EditSubtitles {
    if let speech = edit.captions {
      return try captions(heardBy: Recogniser(speech, cancellation: cancellation), options: options)
    }
    let given = edit.sources.map(\.subtitles)
    let all =
      edit.burnsSubtitles
      ? try EditSubtitles(of: files, join: join, given: given) : EditSubtitles(of: files, join: join, trying: given)
    return all.choosing(choice)
  }

  /// Listens to what is kept, as far as that has not been done. `progress` gets the share.
  package func captions(heardBy recogniser: Recogniser, options: ExportOptions, progress: (Double) -> Void = { _ in })
    throws -> EditSubtitles
  {
    let kept = edit.keptRanges(in: join.index).map(\.selection.span)
    let words = try words(heardBy: recogniser, during: kept, progress: progress)
    return try EditSubtitles(captioning: edit, of: files, join: join, words: words, aspect: aspect(with: options))
  }

  /// Of the result's picture.
  package func aspect(with options: ExportOptions) -> Double {
    let main = composition.mainSource { PictureKind(files[$0.number].file).hashValue }.number
    var cropped = options
    cropped.crop = options.crop ?? edit.sources[main].crop
    return cropped.layout(source: files[main].file.firstFrame.displaySize).size.aspect
  }

  /// Exports, and writes the cut subtitle file beside each result unless that shows them already. Any search for what
  /// a box follows comes first.
  package func export(
    to destination: Destination, options: ExportOptions, subtitles: EditSubtitles, prepared: PreparedEdges? = nil,
    stopsAtDoubts: Bool = false, cancellation: Cancellation, progress: (Double) -> Void
  ) throws -> [(result: ExportResult, subtitles: FilePath?)] {
    guard !awaitsSearch else {
      var searched = self
      try searched.followBoxes(cancellation: cancellation) { progress($0 / 3) }
      try searched.composition.effects.checkSearches(writing: destination.path)
      if stopsAtDoubts, !searched.composition.unreviewedDoubts.isEmpty { throw ExportOrder.doubtsFailure }
      return try searched.export(
        to: destination, options: options, subtitles: subtitles, prepared: prepared, cancellation: cancellation
      ) { progress((1 + 2 * $0) / 3) }
    }
    let request = try request(to: destination, options: options, subtitles: subtitles)
    // A numbered name is chosen so that none lie beside it.
    if destination.collision != .number { try subtitles.checkPlace(of: request, sources: files) }
    try checkFonts(of: request, cancellation: cancellation)
    let results = try exportCut(
      of: files, request: request, prepared: prepared, cancellation: cancellation, progress: progress)
    return results.map { written in
      var result = written
      result.notices += followingNotices
      if edit.burnsSubtitles, subtitles.isEmpty { result.notices.append("there are no subtitles to burn in") }
      if options.hasMarkerChapters, composition.placing(request.markers).isEmpty {
        result.notices.append("there is no marker in what is kept, to make a chapter of")
      }
      // A player would show them twice.
      if edit.burnsSubtitles { return (result, nil) }
      let beside = subtitles.writeFile(
        beside: result.path, along: result.composition, options: options, of: files.map(\.file.source),
        replacing: destination.collision == .replace)
      result.notices += beside.notices
      return (result, beside.path)
    }
  }

  /// A letter that no font has would be a box in the picture for good.
  private func checkFonts(of request: ExportRequest, cancellation: Cancellation) throws {
    guard OutputFormat.all.named(by: request.destination.path)?.content != .audio else { return }
    try checkLabels()
    let filter = SubtitleFilter(request.composition)
    for source in request.composition.sources {
      let script = request.burnedSubtitles[source]?.keeping { filter.keeps($0, of: source) }
      guard let (time, text) = try script?.firstLineWithoutFont(cancellation: cancellation) else { continue }
      throw Failure(
        files[source.number].file.path,
        "no installed font has all the letters of the subtitle at \(time.clockText), '\(String(text.prefix(40)).printable)'; "
          + "install one, such as Noto Sans for that script, or do not burn the subtitles in")
    }
  }

  func request(to destination: Destination, options: ExportOptions, subtitles: EditSubtitles?) throws -> ExportRequest {
    var edit = edit
    for (number, file) in files.enumerated() {
      // A crop of the result takes the place of the sources' own. One that removes nothing need not stop the copying.
      let whole = PixelRect(x: 0, y: 0, size: file.file.firstFrame.displaySize)
      if options.crop != nil || edit.sources[number].crop == whole { edit.sources[number].crop = nil }
    }
    var request = ExportRequest(Composition(edit, in: join), to: destination, options: options)
    if edit.burnsSubtitles { request.burnedSubtitles = subtitles?.scripts ?? [:] }
    if options.hasMarkerChapters { request.markers = edit.markersBySource }
    return request
  }
}
