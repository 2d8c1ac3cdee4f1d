import EditModel
import FindModel
import Support
import TimelineModel

/// The commands for finding, and the edits that follow from what was found.
extension Findings {
  mutating func perform(_ command: FindCommand, player: inout Player, in context: inout Context) {
    guard let clip = player.clip else {
      guard case .loadSubtitles = command else { return }
      return context.show(Notice("Open the video first, then drop its subtitles", isProblem: true))
    }
    switch command {
    case .loadSubtitles(let path):
      player.edit(in: &context) { edit in
        edit.useSubtitles(path)
        if path != nil { edit.captions = nil }
      }
      if path != nil { listening = Listening() }
      subtitleFileCount += 1
      subtitles = .usual
    case .toggleBurning:
      player.edit(in: &context) { $0.burnsSubtitles.toggle() }
      context.flash(
        clip.edit.burnsSubtitles ? "Exports keep their picture clean" : "Exports get the subtitles drawn in")
    case .search(let text): query = text
    case .setSilenceRule(let rule): silenceRule = rule
    case .cutSilences: wait(toDo: .cutSilences, in: clip, in: &context)
    case .editLines(let numbers, let edit):
      guard let text, !numbers.isEmpty else { return }
      // The edges of spoken words lie at their pauses already.
      if text.isSpeech { return apply(edit, to: text.cuts(ofWords: numbers), player: &player, in: &context) }
      wait(toDo: .editSpans(text.spans(ofLines: numbers), edit), in: clip, in: &context)
    case .listen: listening.ask(about: clip, mayDownload: listening.stage.asksForDownload, in: &context)
    case .cutFillers: wait(toDo: .cutFillers, in: clip, in: &context)
    case .correctWord(let number, let corrected):
      guard let word = listening.words?.lines.dropFirst(number).first, word.name != corrected else { return }
      player.edit(in: &context) { $0.correctWord(during: word.span, to: corrected) }
    case .nextCaptions: showNextCaptions(player: &player, in: &context)
    case .stepChapter(let direction): stepChapter(direction, in: clip, player: &player, in: &context)
    case .makeChapterRanges:
      guard !chapters.isEmpty else { return context.flash("No chapters") }
      let ranges = clip.timeline.index.ranges(ofChapters: chapters)
      player.replaceRanges(with: ranges, in: &context) { _ in "\(counted(ranges.count, "range")) from the chapters" }
    case .stepScene(let direction): wait(toDo: .stepScene(direction), in: clip, in: &context)
    case .splitAtScenes: wait(toDo: .splitAtScenes, in: clip, in: &context)
    case .toggleScenes:
      guard showsScenes else { return showScenes(of: clip, in: &context) }
      showsScenes = false
      waitingActions.removeAll { $0.awaited == .scenes }
      if scenes.value == nil { scenes = .unasked }
    }
  }

  /// Starts afresh when the clip has other files. Nil stands for none, or one that is still loading.
  mutating func follow(_ clip: Clip?, in context: inout Context) {
    let paths = clip?.files.map(\.path) ?? []
    guard paths != files else { return }
    begin(for: paths)
    guard let clip else { return }
    for action in waitingActions { wait(toDo: action, in: clip, in: &context) }
  }

  /// After each event.
  mutating func settle(player: inout Player, isHolding: Bool, in context: inout Context) {
    guard let clip = player.clip else { return }
    follow(audioDelays: clip.composition.effects.audioDelays)
    let lacksText = context.sheet?.kind == .transcript && transcript.failure != nil
    if listening.request == nil, lacksText || clip.edit.captions != nil { listening.ask(about: clip, in: &context) }
    if context.sheet?.kind == .transcript, case .unasked = transcript {
      transcript.ask()
      // The levels are read meanwhile, so that they are there when lines have been chosen.
      if subtitleNames?.isEmpty == false, !clip.source.isURL { levels.ask() }
      if subtitlesAwaitIndex { context.run(.requireIndex) }
    }
    if context.sheet?.kind == .silences, case .unasked = levels { askForLevels(of: clip, in: &context) }
    // A drag owns the ranges until it ends.
    while !isHolding, let action = takeDueAction() { perform(action, player: &player, in: &context) }
    let landmarks = clip.markers.isEmpty ? sceneMarks : (sceneMarks + clip.markerFrames).sorted()
    if clip.timeline.landmarks != landmarks { player.clip?.look { $0.landmarks = landmarks } }
  }

  /// False if nothing was waiting.
  mutating func cancelWaitingActions(in context: inout Context) -> Bool {
    guard !waitingActions.isEmpty else { return false }
    waitingActions = []
    context.flash("Cancelled")
    return true
  }

  // MARK: Subtitles and chapters

  mutating func showNextSubtitles(in context: inout Context) {
    guard let names = subtitleNames, !names.isEmpty else {
      guard subtitlesAwaitIndex else { return context.flash("No subtitles: drop a file of them here") }
      context.run(.requireIndex)
      return context.flash("Subtitles are known once the file is indexed")
    }
    let next = shownSubtitles.map { $0 + 1 } ?? 0
    subtitles = next < names.count ? .number(next) : .off
    if names.count > 1 { transcript = .unasked }
    context.flash(next < names.count ? "Subtitles: \(names[next])" : "Subtitles off")
  }

  private func stepChapter(_ direction: Int, in clip: Clip, player: inout Player, in context: inout Context) {
    let frames = chapters.map {
      clip.timeline.index.frame(at: clip.timeline.index.edge(near: $0.span.lowerBound))
    }
    guard let number = player.step(direction, among: frames, in: &context) else {
      return context.flash(frames.isEmpty ? "No chapters" : "No \(direction > 0 ? "later" : "earlier") chapter")
    }
    context.flash(chapters[number].name.printable)
  }

  // MARK: Words

  private func apply(_ edit: LineEdit, to spans: [Range<Time>], player: inout Player, in context: inout Context) {
    guard let timeline = player.clip?.timeline else { return }
    let (index, ranges) = (timeline.index, timeline.rangesInPlayingOrder)
    let edited =
      switch edit {
      case .cutOut: ranges.removing(spans, in: index)
      case .keepOnly: ranges.removing(spans.gaps(in: .zero..<index.duration), in: index)
      case .keepToo: ranges.adding(spans, in: index)
      }
    player.replaceRanges(with: edited, in: &context) { "\(edit == .keepToo ? "Added" : "Cut out") \($0.lengthText)" }
    guard edit == .keepOnly, let after = player.clip, after.timeline.rangesInPlayingOrder != ranges else { return }
    let undo = KeyMap.label(for: .undo) ?? ""
    context.messages.removeFlash()
    context.show(
      Notice(
        "Only these lines are kept: \(after.composition.length.lengthText)", details: ["\(undo) brings the rest back"]))
  }

  private func showNextCaptions(player: inout Player, in context: inout Context) {
    guard let before = player.clip?.edit else { return }
    let isEnding = before.captions != nil && before.burnsSubtitles
    let options = listening.request?.options ?? context.options.speech
    player.edit(in: &context) { edit in
      edit.captions = isEnding ? nil : options
      edit.burnsSubtitles = before.captions != nil && !isEnding
    }
    context.flash(
      isEnding ? "No captions" : before.captions == nil ? "Captions go beside the export" : "Captions are burned in")
  }

  // MARK: What waits for a search

  private mutating func showScenes(of clip: Clip, in context: inout Context) {
    showsScenes = true
    scenes.ask()
    if !clip.isIndexed { context.run(.requireIndex) }
  }

  private mutating func askForLevels(of clip: Clip, in context: inout Context) {
    levels.ask()
    if !clip.isIndexed { context.run(.requireIndex) }
  }

  private mutating func wait(toDo action: WaitingAction, in clip: Clip, in context: inout Context) {
    switch action.awaited {
    case .words: listening.ask(about: clip, in: &context)
    case .scenes: showScenes(of: clip, in: &context)
    case .levels: askForLevels(of: clip, in: &context)
    case nil: break
    }
    if !waitingActions.contains(action) { waitingActions.append(action) }
  }

  private func perform(_ action: WaitingAction, player: inout Player, in context: inout Context) {
    guard let timeline = player.clip?.timeline else { return }
    let index = timeline.index
    let ranges = timeline.rangesInPlayingOrder
    switch action {
    case .cutSilences:
      guard let levels = levels.value else { return }
      let count = timeline.silences(among: silences).count
      guard count > 0 else { return context.flash(levels.hasAudio ? "No silences" : "No sound") }
      player.replaceRanges(with: ranges.removing(silences, in: index), in: &context) {
        "Cut out \(counted(count, "silence")): \($0.lengthText)"
      }
    case .cutFillers:
      guard listening.isDone else { return }
      let cuts = timeline.silences(among: listening.words?.fillerCuts.map(\.span) ?? [])
      guard !cuts.isEmpty else { return context.flash("No fillers that can go without touching a word") }
      player.replaceRanges(with: ranges.removing(cuts, in: index), in: &context) {
        "Cut out \(counted(cuts.count, "filler")): \($0.lengthText)"
      }
    case .setCrossfades(let length): player.setCrossfade(length, at: nil, in: &context)
    case .editSpans(let lines, let edit):
      let spans = lines.map { levels.value?.withQuietEdges($0, of: transcript.value) ?? $0 }
      apply(edit, to: spans, player: &player, in: &context)
    case .stepScene(let direction):
      guard let cuts = scenes.value, player.step(direction, among: [0] + cuts, in: &context) == nil else { return }
      context.flash("No \(direction > 0 ? "later" : "earlier") scene")
    case .splitAtScenes:
      guard let cuts = scenes.value else { return }
      let split = ranges.split(at: cuts, in: index)
      guard split != ranges else { return context.flash("No scene change to split at") }
      player.replaceRanges(with: split, in: &context) { _ in "Split into \(counted(split.count, "range"))" }
    }
  }
}

extension Player {
  /// Goes to the next or the previous of `frames`, which are ascending, and returns which it was.
  fileprivate mutating func step(_ direction: Int, among frames: [Int], in context: inout Context) -> Int? {
    guard let timeline = clip?.timeline else { return nil }
    // While playing, the mark that has only just been passed would catch every step back.
    let passed =
      transport.isPlaying ? timeline.index.frame(at: timeline.time - Time(seconds: 1)) : timeline.frame
    let number = direction > 0 ? frames.countLeading { $0 <= timeline.frame } : frames.countLeading { $0 < passed } - 1
    guard frames.indices.contains(number) else { return nil }
    seek(to: .frame(frames[number]), in: &context)
    return number
  }

  /// As one step of undo. `words` gets by how much the result's length has changed.
  fileprivate mutating func replaceRanges(with ranges: [KeptRange], in context: inout Context, words: (Time) -> String)
  {
    guard let before = clip else { return }
    guard !ranges.isEmpty else { return context.flash("Nothing would be left") }
    guard ranges != before.timeline.rangesInPlayingOrder else { return context.flash("That changes nothing") }
    guard ranges.allSatisfy({ before.timeline.allows($0.selection) }) else {
      return context.flash("That would break the length limits")
    }
    replaceRanges(in: &context) { timeline in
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
