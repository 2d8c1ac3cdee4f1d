import EditModel
import FindModel
import Support
import TimelineModel

/// The trim screen's commands for finding, and the edits that follow from what was found.
extension TrimEditor {
  mutating func perform(_ command: FindCommand, in context: inout Context) {
    if case .loadSubtitles(let path) = command { return loadSubtitles(path, in: &context) }
    guard let clip else { return }
    switch command {
    case .chooseSubtitles: context.request(.openSheet(.browser(BrowserSheet(for: .subtitles))))
    case .loadSubtitles: break
    case .toggleBurning:
      findings.burnsSubtitles.toggle()
      context.flash(findings.burnsSubtitles ? "Exports get the subtitles drawn in" : "Exports keep their picture clean")
    case .search(let text): findings.query = text
    case .setSilenceRule(let rule): findings.silenceRule = rule
    case .cutSilences: wish(.cutSilences, in: &context)
    case .editLines(let numbers, let edit):
      let spans = findings.transcript.value?.spans(ofLines: numbers) ?? []
      if !spans.isEmpty { wish(.editSpans(spans, edit), in: &context) }
    case .stepChapter(let direction): stepChapter(direction, in: clip, in: &context)
    case .makeChapterRanges:
      guard !findings.chapters.isEmpty else { return context.flash("No chapters") }
      let ranges = clip.timeline.index.ranges(ofChapters: findings.chapters)
      replaceRanges(with: ranges, in: &context) { _ in "\(counted(ranges.count, "range")) from the chapters" }
    case .stepScene(let direction): wish(.stepScene(direction), in: &context)
    case .splitAtScenes: wish(.splitAtScenes, in: &context)
    case .toggleScenes:
      guard findings.showsScenes else { return showScenes(in: &context) }
      findings.showsScenes = false
      findings.wishes.removeAll(where: \.needsScenes)
      if findings.scenes.value == nil { findings.scenes = .unasked }
    }
  }

  /// After each event.
  mutating func settleFindings(in context: inout Context) {
    followClip(in: &context)
    guard let clip, !isJoining else { return }
    if context.sheet?.kind == .transcript, case .unasked = findings.transcript {
      findings.transcript.ask()
      // The levels are read meanwhile, so that they are there when lines have been chosen.
      if findings.subtitleNames?.isEmpty == false, !clip.source.isURL { findings.levels.ask() }
      if findings.subtitlesAwaitIndex { context.run(.requireIndex) }
    }
    if context.sheet?.kind == .silences, case .unasked = findings.levels { askForLevels(in: &context) }
    // A drag owns the ranges until it ends.
    while !isHolding, let wish = findings.takeDueWish() { grant(wish, in: &context) }
    if clip.timeline.landmarks != findings.sceneMarks { player.clip?.timeline.landmarks = findings.sceneMarks }
  }

  /// False if nothing was waiting.
  mutating func cancelWishes(in context: inout Context) -> Bool {
    guard !findings.wishes.isEmpty else { return false }
    findings.wishes = []
    context.flash("Cancelled")
    return true
  }

  private mutating func followClip(in context: inout Context) {
    // While a join opens, its first file stands in for it.
    let files = playlist.isLoading ? [] : clip?.files.map(\.path) ?? []
    guard files != findings.files else { return }
    findings.begin(for: files)
    for waiting in findings.wishes where !files.isEmpty { wish(waiting, in: &context) }
  }

  // MARK: Subtitles and chapters

  private mutating func loadSubtitles(_ path: FilePath, in context: inout Context) {
    guard clip != nil || playlist.isLoading else {
      return context.show(Notice("Open the video first, then drop its subtitles", isProblem: true))
    }
    followClip(in: &context)
    findings.use(subtitleFile: path)
  }

  mutating func showNextSubtitles(in context: inout Context) {
    guard clip != nil else { return }
    guard let names = findings.subtitleNames, !names.isEmpty else {
      guard findings.subtitlesAwaitIndex else { return context.flash("No subtitles: drop a file of them here") }
      context.run(.requireIndex)
      return context.flash("Subtitles are known once the file is indexed")
    }
    let next = findings.shownSubtitles.map { $0 + 1 } ?? 0
    findings.subtitles = next < names.count ? .number(next) : .off
    if names.count > 1 { findings.transcript = .unasked }
    context.flash(next < names.count ? "Subtitles: \(names[next])" : "Subtitles off")
  }

  private mutating func stepChapter(_ direction: Int, in clip: Clip, in context: inout Context) {
    let frames = findings.chapters.map {
      clip.timeline.index.frame(at: clip.timeline.index.edge(near: $0.span.lowerBound))
    }
    guard let number = step(direction, among: frames, in: &context) else {
      return context.flash(frames.isEmpty ? "No chapters" : "No \(direction > 0 ? "later" : "earlier") chapter")
    }
    context.flash(findings.chapters[number].name.printable)
  }

  /// Goes to the next or the previous of `frames`, which are ascending, and returns which it was.
  private mutating func step(_ direction: Int, among frames: [Int], in context: inout Context) -> Int? {
    guard let timeline = clip?.timeline else { return nil }
    // While playing, the mark that has only just been passed would catch every step back.
    let passed =
      player.transport.isPlaying ? timeline.index.frame(at: timeline.time - Time(seconds: 1)) : timeline.frame
    let number = direction > 0 ? frames.countLeading { $0 <= timeline.frame } : frames.countLeading { $0 < passed } - 1
    guard frames.indices.contains(number) else { return nil }
    player.seek(to: .frame(frames[number]), in: &context)
    return number
  }

  // MARK: What waits for a search

  private mutating func showScenes(in context: inout Context) {
    findings.showsScenes = true
    findings.scenes.ask()
    if clip?.isIndexed == false { context.run(.requireIndex) }
  }

  private mutating func askForLevels(in context: inout Context) {
    findings.levels.ask()
    if clip?.isIndexed == false { context.run(.requireIndex) }
  }

  private mutating func wish(_ wish: Findings.Wish, in context: inout Context) {
    if wish.needsScenes { showScenes(in: &context) } else { askForLevels(in: &context) }
    if !findings.wishes.contains(wish) { findings.wishes.append(wish) }
  }

  private mutating func grant(_ wish: Findings.Wish, in context: inout Context) {
    guard let timeline = clip?.timeline else { return }
    let index = timeline.index
    let ranges = timeline.rangesInPlayingOrder
    switch wish {
    case .cutSilences:
      guard let levels = findings.levels.value else { return }
      let count = timeline.silences(among: findings.silences).count
      guard count > 0 else { return context.flash(levels.hasSound ? "No silences" : "No sound") }
      replaceRanges(with: ranges.removing(findings.silences, in: index), in: &context) {
        "Cut out \(counted(count, "silence")): \($0.lengthText)"
      }
    case .editSpans(let lines, let edit):
      let spans = lines.map { findings.levels.value?.withQuietEdges($0, of: findings.transcript.value) ?? $0 }
      let edited =
        switch edit {
        case .cutOut: ranges.removing(spans, in: index)
        case .keepOnly: ranges.removing(spans.gaps(in: .zero..<index.duration), in: index)
        case .keepToo: ranges.adding(spans, in: index)
        }
      replaceRanges(with: edited, in: &context) { "\(edit == .keepToo ? "Added" : "Cut out") \($0.lengthText)" }
    case .stepScene(let direction):
      guard let cuts = findings.scenes.value, step(direction, among: [0] + cuts, in: &context) == nil else { return }
      context.flash("No \(direction > 0 ? "later" : "earlier") scene")
    case .splitAtScenes:
      guard let cuts = findings.scenes.value else { return }
      let split = ranges.split(at: cuts, in: index)
      guard split != ranges else { return context.flash("No scene change to split at") }
      replaceRanges(with: split, in: &context) { _ in "Split into \(counted(split.count, "range"))" }
    }
  }

  /// As one step of undo. `words` gets by how much the result's length has changed.
  private mutating func replaceRanges(with ranges: [KeptRange], in context: inout Context, words: (Time) -> String) {
    guard let before = clip else { return }
    guard !ranges.isEmpty else { return context.flash("Nothing would be left") }
    guard ranges != before.timeline.rangesInPlayingOrder else { return context.flash("That changes nothing") }
    guard ranges.allSatisfy({ before.timeline.allows($0.selection) }) else {
      return context.flash("That would break the length limits")
    }
    player.edit(in: &context) { timeline in
      let changes = timeline.setRanges(playing: ranges)
      let next = timeline.ranges.countLeading { $0.selection.end <= timeline.time }
      return changes + timeline.activateRange(next)
    }
    if let after = clip { context.flash(words(after.composition.length - before.composition.length)) }
  }
}

extension TrimTimeline {
  /// How much of a span is kept.
  func keptLength(of span: Range<Time>) -> Time {
    let ranges = ranges
    return ranges[ranges.countLeading { $0.selection.end <= span.lowerBound }...]
      .prefix { $0.selection.start < span.upperBound }.reduce(.zero) { $0 + $1.selection.span.clamped(to: span).length }
  }

  /// Those that have not been cut out yet.
  func silences(among all: [Range<Time>]) -> [Range<Time>] {
    all.filter { span in
      let start = index.edge(near: span.lowerBound)
      return keptLength(of: start..<max(start, index.edge(near: span.upperBound))) > .tolerance
    }
  }
}
