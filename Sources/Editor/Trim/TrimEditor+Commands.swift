import EditModel
import Support
import TimelineModel

/// What each command means on the trim screen.
extension TrimEditor {
  private static let zoomStep: Double = 1.6

  mutating func perform(_ command: Command, in context: inout Context) -> Bool {
    if command == .cancel, clip?.armedTool != nil {
      player.clip?.armedTool = nil
      return true
    }
    // The controls show an export's progress, and are away while a box is wanted.
    if case .export = command { player.clip?.armedTool = nil }
    if command == .cancel, findings.cancelWaitingActions(in: &context) { return true }
    if player.applyToSelectedEffect(command, in: &context) { return true }
    if command == .cancel, stopWaitingForSound(in: &context) { return true }
    if command == .cancel, clip?.followingShare != nil { return perform(.effect(.toggleSearch), in: &context) }
    // An Esc that is meant for fullscreen or a notice must not end the comparison.
    if command == .cancel, comparison != nil, !context.isFullscreen, !context.showsNotice, !context.showsCard {
      comparison = nil
      return true
    }
    player.finishLabel(in: &context)
    if player.waitForSearch(command, in: &context) { return true }
    switch command {
    case .togglePlay: return perform(player.transport.isPlaying ? .pause : .play(rate: nil), in: &context)
    case .play(let rate): play(rate: rate, in: &context)
    case .pause:
      player.pause()
      controls.reveal(in: context)
    case .stop:
      player.stop(in: &context)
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
    case .seek(let position) where playlist.isLoading: playlist.arrival.playhead = position
    case .seek(let position): player.seek(to: position, in: &context)
    case .stepFrames(let count): player.step(frames: count, in: &context)
    case .stepSeconds(let count): player.skip(seconds: Double(count), in: &context)
    case .stepKeyframe(let direction): player.stepToKeyframe(direction: direction, in: &context)
    case .goToEdge(let edge): player.trimInView(in: &context) { $0.seek(toEdge: edge) }
    case .audition: player.audition(in: &context)

    case .mark(let edge): player.trim(in: &context) { $0.mark(edge) }
    case .select(let selection): player.trim(in: &context) { $0.select(selection) }
    case .setRanges(let wanted):
      guard let index = clip?.timeline.index else { break }
      player.replaceRanges(in: &context) { $0.setRanges(playing: wanted.forTimeline(of: index)) }
    case .addRange: player.replaceRanges(orSay: "No room for another range", in: &context) { $0.addRange() }
    case .removeRange: player.replaceRanges(in: &context) { $0.removeRange() }
    case .splitRange: player.split(in: &context)
    case .invertRanges: player.invertRanges(in: &context)
    case .stepRange(let step):
      if let occurrence = clip?.activeOccurrence { player.goToOccurrence(occurrence + step, in: &context) }
    case .cutOut(let frames): player.cutOut(frames, in: &context)
    case .goToRow(let row): player.goToRow(row, in: &context)
    case .moveRow(let row, let target):
      player.replaceRanges(in: &context) { $0.moveRow(row, to: target) }
      player.goToRow(target, in: &context)
    case .repeatRow(let row):
      player.replaceRanges(in: &context) { $0.repeatRow(row) }
      player.goToRow(row + 1, in: &context)
    case .removeRow(let row):
      player.replaceRanges(in: &context) { $0.removeRow(row) }
      player.goToRow(row, in: &context)
    case .renameRow(let row, let name):
      if player.replaceRanges(in: &context, { $0.renameRow(row, to: name) }) { player.goToRow(row, in: &context) }
    case .marker(let command): if !playlist.isLoading { player.perform(command, in: &context) }
    case .effect(let command): if !playlist.isLoading { player.perform(command, in: &context) }
    case .sound(let command): perform(command, in: &context)
    case .undo where queue.canUndo: changeFiles(in: &context) { $0.undoStep(in: &$1) }
    case .undo: player.update(in: &context) { $0.undo() }
    case .redo: player.update(in: &context) { $0.redo() }
    case .typeTime(let label): beginTyping(label, in: &context)
    case .zoomTimeline(let steps): player.zoomAboutPlayhead(by: steps > 0 ? Self.zoomStep : 1 / Self.zoomStep)
    case .fitTimeline: player.clip?.look { $0.zoomToFit() }

    case .find(.loadSubtitles) where playlist.isLoading, .loadRangeList where playlist.isLoading:
      playlist.arrival.commands = playlist.arrival.commands.suffix(1) + [command]
    case .switchSource: if clip != nil { findings.showNextSubtitles(in: &context) }
    case .find(let command): findings.perform(command, player: &player, in: &context)
    case .loadRangeList where clip == nil: context.show(.listNeedsVideo)
    case .loadRangeList(let path): context.run(.readRangeList(path))
    case .saveRangeList:
      if let clip {
        context.run(.saveRangeList(Composition(keeping: clip.timeline.rangesInPlayingOrder), in: clip.exportFolder))
      }
    case .saveStill, .copyFrame: readyClip?.takeStill(forClipboard: command == .copyFrame, in: &context)

    case .nextAudioTrack: player.nextAudioTrack(in: &context)
    case .cycleFit:
      context.look.fit = context.look.fit.next
      context.flash(context.look.fit.rawValue.sentenceCased)
    case .zoomPicture, .showActualSize, .fitPicture:
      zoomPicture(command, in: &context)
      controls.reveal(in: context)
    case .cycleTimeFormat:
      context.look.timeFormat = context.look.timeFormat.next
      context.flash(context.look.timeFormat.title.sentenceCased)
    case .toggleControls: controls.toggle(in: context)
    case .revealControls: controls.reveal(in: context)

    case .open(let paths): open(paths, in: &context)
    case .openJoin(let paths): open(paths, joining: true, in: &context)
    case .openRecent(let number):
      return recent.indices.contains(number) && perform(recent[number].command, in: &context)
    case .enqueue(let paths, _) where queue.current == nil: open(paths, in: &context)
    case .enqueue(let paths, let entry):
      // Whether the ranges loop depends on whether there are other files.
      if queue.entries.count == 1 { player.transport.cue() }
      playlist.insert(paths, after: entry, in: &context)
    case .goToFile(let entry): if queue.entries.indices.contains(entry) { load(entry, in: &context) }
    case .moveEntry(let entry, let target): playlist.move(entry, to: target)
    case .compare(let command): compare(command, in: &context)
    case .sort(let command): sort(command, in: &context)
    case .stepFile(let direction):
      guard let next = queue.neighbour(direction, wrapping: context.options.loops) else { break }
      load(next, direction: direction, in: &context)
    case .stepFileOrNeighbour(let direction):
      guard queue.entries.count == 1, let file = queue.currentFile, queue.isVideo(.video(file)),
        queue.currentOrigin == .video(file), !file.isURL
      else {
        return perform(.stepFile(direction), in: &context)
      }
      context.run(.findNeighbour(of: file, direction: direction))

    case .toggleJoin: changeFiles(in: &context) { [clip] in $0.toggleJoin(of: clip, in: &$1) }
    case .insertFiles(let paths, let number): begin(.insert(paths, before: number), in: &context)
    case .relink(let source, let path): begin(clip?.change(relinking: source, to: path), in: &context)
    case .removeFile(let source):
      let others = readyClip?.files.indices.filter { $0 != source.number } ?? []
      if !others.isEmpty { player.edit(in: &context) { $0 = $0.rearranged(others.map(Edit.Slot.kept)) } }
    case .acceptChangedFile(let source):
      guard let video = readyClip?.files.dropFirst(source.number).first?.video else { break }
      player.edit(in: &context) { $0.sources[source.number].fingerprint = video.fingerprint }
    case .saveEdit: readyClip?.save(in: &context)
    case .saveOpenTimeline: readyClip?.saveOpenTimeline(in: &context)

    case .record: context.flash("Recording is on the board: press B")
    case .clickCell, .selectCell, .fillCells, .cellButton, .trimCell, .cycleGrid: break
    case .export, .offerExport, .exportQueue, .exportKept, .cancelExport, .restartExport, .playExport, .showExport,
      .copyExport, .compareExport,
      .changeVolume,
      .setVolume, .toggleMute, .toggleFullscreen, .dequeue, .toggleBoard, .previewLive, .toggleSheet, .browse, .paste,
      .cancel, .quit:
      return false
    }
    return true
  }

  /// About the pointer if that is on the picture, and otherwise about the middle.
  private func zoomPicture(_ command: Command, in context: inout Context) {
    guard let stage = layout.zoomStage else { return }
    let point =
      context.pointer.position.map(layout.onFirstPicture).flatMap { layout.visibleVideo.contains($0) ? $0 : nil }
      ?? stage.view.centre
    switch command {
    case .zoomPicture(let steps): context.look.zoom.zoom(by: steps > 0 ? 1.5 : 1 / 1.5, about: point, on: stage)
    case .showActualSize: context.look.zoom.showActualSize(about: point, on: stage)
    default: context.look.zoom = PictureZoom()
    }
    context.flashZoom(on: stage)
  }

  private mutating func play(rate: Double?, in context: inout Context) {
    if pointer.gestures.rewind != nil { cancelHold(in: &context) }
    guard queue.current != nil else { return }
    player.clip?.armedTool = nil
    player.play(rate: rate, restartsAtEnd: queue.entries.count == 1, in: &context)
  }
}
