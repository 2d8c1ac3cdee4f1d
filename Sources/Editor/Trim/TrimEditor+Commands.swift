import EditModel
import Support
import TimelineModel

/// What each command means on the trim screen.
extension TrimEditor {
  private static let zoomStep: Double = 1.6

  mutating func perform(_ command: Command, in context: inout Context) -> Bool {
    if command == .cancel, clip?.spanToHide != nil {
      player.clip?.spanToHide = nil
      return true
    }
    // The controls show an export's progress, and are away while a box is wanted.
    if case .export = command { player.clip?.spanToHide = nil }
    if command == .cancel, cancelWishes(in: &context) { return true }
    if player.applyToSelectedEffect(command, in: &context) { return true }
    switch command {
    case .togglePlay: return perform(player.transport.isPlaying ? .pause : .play(rate: nil), in: &context)
    case .play(let rate): play(rate: rate, in: &context)
    case .pause:
      player.pause()
      controls.reveal(in: context)
    case .shuttle(0):
      player.transport.set(playing: false, rate: 1)
      controls.reveal(in: context)
    case .shuttle(let direction):
      guard clip != nil else { break }
      play(rate: player.transport.shuttleRate(direction: Double(direction)), in: &context)
      context.flash(player.transport.speedText)
    case .changeSpeed(let steps): player.changeSpeed(steps: steps, wrapping: false, in: &context)
    case .cycleSpeed: player.changeSpeed(steps: 1, wrapping: true, in: &context)
    case .seek(let position) where playlist.isLoading: playlist.waitingSeek = position
    case .seek(let position): player.seek(to: position, in: &context)
    case .stepFrames(let count): player.step(frames: count, in: &context)
    case .stepSeconds(let count): player.skip(seconds: Double(count), in: &context)
    case .stepKeyframe(let direction): player.stepToKeyframe(direction: direction, in: &context)
    case .goToEdge(let edge): player.editInView(in: &context) { $0.seek(toEdge: edge) }
    case .audition: player.audition(in: &context)

    case .mark(let edge): player.edit(carriesEffects: true, in: &context) { $0.mark(edge) }
    case .select(let selection): player.edit(carriesEffects: true, in: &context) { $0.select(selection) }
    case .setRanges(let wanted):
      guard let index = clip?.timeline.index else { break }
      let ranges = wanted.dividedAtOverlaps(in: index, limit: Opening.mostPieces) ?? wanted
      player.edit(in: &context) { $0.setRanges(playing: ranges) }
    case .addRange: player.editInView(orSay: "No room for another range", in: &context) { $0.addRange() }
    case .removeRange: player.editInView(in: &context) { $0.removeRange() }
    case .splitRange: player.split(in: &context)
    case .invertRanges:
      let keepsAll =
        clip?.timeline.ranges.reduce(Time.zero) { $0 + $1.selection.length } == clip?.timeline.index.duration
      let refusal = keepsAll ? "Nothing would be left" : "That would break the length limits"
      player.editInView(orSay: refusal, in: &context) { $0.invertRanges() }
    case .stepRange(let step): if let turn = clip?.activeTurn { player.goToTurn(turn + step, in: &context) }
    case .cutOut(let frames): player.cutOut(frames, in: &context)
    case .goToTurn(let turn): player.goToTurn(turn, in: &context)
    case .moveTurn(let turn, let target):
      player.edit(in: &context) { $0.moveTurn(turn, to: target) }
      player.goToTurn(target, in: &context)
    case .repeatTurn(let turn):
      player.edit(in: &context) { $0.repeatTurn(turn) }
      player.goToTurn(turn + 1, in: &context)
    case .removeTurn(let turn):
      player.edit(in: &context) { $0.removeTurn(turn) }
      player.goToTurn(turn, in: &context)
    case .renameRange(let number, let name): player.edit(in: &context) { $0.renameRange(number, to: name) }
    case .effect(let command): if !isJoining { player.perform(command, in: &context) }
    case .undo: undo(in: &context)
    case .redo: player.edit(in: &context) { $0.redo() }
    case .typeTime(let label): beginTyping(label, in: &context)
    case .zoomTimeline(let steps): player.zoomAboutPlayhead(by: steps > 0 ? Self.zoomStep : 1 / Self.zoomStep)
    case .fitTimeline: player.clip?.timeline.zoomToFit()

    case .switchSource: showNextSubtitles(in: &context)
    case .find(let command): perform(command, in: &context)
    case .chooseRangeList: context.request(.openSheet(.browser(BrowserSheet(for: .rangeList))))
    case .loadRangeList(let path): readRangeList(path, in: &context)
    case .saveRangeList:
      if let clip {
        context.run(.saveRangeList(Composition(keeping: clip.timeline.rangesInPlayingOrder), in: clip.exportFolder))
      }
    case .saveStill, .copyFrame: takeStill(forClipboard: command == .copyFrame, in: &context)

    case .nextSoundTrack: player.nextSoundTrack(in: &context)
    case .cycleFit:
      context.look.fit = context.look.fit.next
      context.flash(context.look.fit.rawValue.sentenceCased)
      arrange(in: &context)
    case .toggleControls: controls.toggle(in: context)
    case .revealControls: controls.reveal(in: context)

    case .open(let paths): open(paths, in: &context)
    case .enqueue(let paths, let entry): enqueue(paths, after: entry, in: &context)
    case .goToFile(let entry): if queue.entries.indices.contains(entry) { load(entry, in: &context) }
    case .moveEntry(let entry, let target):
      playlist.move(entry, to: target)
      hasQueueBeenArranged = true
    case .stepFile(let direction):
      guard let next = queue.neighbour(direction, wrapping: context.options.loops) else { break }
      load(next, direction: direction, in: &context)
    case .stepFileOrNeighbour(let direction):
      guard queue.entries.count == 1, queue.currentJoinKey == nil, let file = queue.currentFile, !file.isURL else {
        return perform(.stepFile(direction), in: &context)
      }
      context.run(.findNeighbour(of: file, direction: direction))

    case .toggleJoin: toggleJoin(in: &context)
    case .chooseFilesToInsert:
      guard let source = clip.map({ $0.join.part(ofFrame: $0.timeline.frame).source }) else { break }
      context.request(.openSheet(.browser(BrowserSheet(for: .insert(beforeSource: source.number + 1)))))
    case .chooseReplacement(let source): context.request(.openSheet(.browser(BrowserSheet(for: .relink(source)))))
    case .insertFiles(let paths, let number): insert(paths, beforeSource: number, in: &context)
    case .relink(let source, let path): relink(source, to: path, in: &context)
    case .removeFile(let source): removeFile(source, in: &context)
    case .saveEdit: saveEdit(in: &context)
    case .saveOpenTimeline: saveOpenTimeline(in: &context)

    case .record: context.flash("Recording is on the board: press B")
    case .clickCell, .selectCell, .fillCells, .cellButton, .trimCell, .cycleGrid: break
    case .export, .exportQueue, .cancelExport, .changeVolume, .setVolume, .toggleMute, .toggleFullscreen, .dequeue,
      .toggleBoard,
      .toggleSheet,
      .restartExport, .playExport, .showExport, .copyExport, .paste, .previewLive, .cancel, .quit:
      return false
    }
    return true
  }

  private mutating func play(rate: Double?, in context: inout Context) {
    if pointer.gestures.rewind != nil { cancelHold(in: &context) }
    guard queue.current != nil else { return }
    player.clip?.spanToHide = nil
    player.play(rate: rate, restartsAtEnd: queue.entries.count == 1, in: &context)
  }
}
