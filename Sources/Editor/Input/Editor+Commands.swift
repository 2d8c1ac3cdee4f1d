import Support
import TimelineModel

extension Editor {
  private static let volumeStep: Double = 0.05

  mutating func handleKey(_ chord: KeyChord, text: String) {
    if interaction.isNone, handleTypingKey(chord, text: text) || handleSheetKey(chord, text: text) { return }
    guard let command = KeyMap.command(for: chord), sheet?.lets(command) != false else { return }
    // While the pointer holds something, other keys would fight it.
    if interaction.isNone || command == .cancel || command == .quit { perform(command) }
  }

  mutating func perform(_ command: Command) {
    if showsBoard, performOnBoard(command) { return }
    switch command {
    case .togglePlay: perform(transport.isPlaying ? .pause : .play(rate: nil))
    case .play(let rate):
      if interaction.rewind != nil { cancelInteraction() }
      if queue.current != nil { play(rate: rate) }
    case .pause:
      pause()
      revealControls()
    case .shuttle(0):
      transport.set(playing: false, rate: 1)
      revealControls()
    case .shuttle(let direction): if clip != nil { shuttle(direction: Double(direction)) }
    case .changeSpeed(let steps): changeSpeed(steps: steps)
    case .cycleSpeed: changeSpeed(steps: 1, wrapping: true)
    case .seek(let position): seek(to: position)
    case .stepFrames, .stepSeconds, .stepKeyframe, .goToEdge: step(command)

    case .mark(let edge): editTimeline { $0.mark(edge) }
    case .select(let selection): editTimeline { $0.select(selection) }
    case .addRange, .removeRange, .splitRange, .invertRanges, .stepRange: editRanges(command)
    case .loadRanges: openBrowser(for: .rangeList)
    case .saveRanges: if let clip { effects.append(.saveRangeList(clip.timeline.ranges)) }
    case .typeTime(let label): beginTyping(label)
    case .undo: editTimeline { $0.undo() }
    case .redo: editTimeline { $0.redo() }
    case .zoomTimeline(let steps):
      guard let timeline = clip?.timeline else { return }
      let x = timeline.viewport.x(of: timeline.time).clamped(to: 0...timeline.viewport.width)
      clip?.timeline.zoom(by: steps > 0 ? 1.6 : 1 / 1.6, aboutX: x)
    case .fitTimeline: clip?.timeline.zoomToFit()
    case .export(let path): place(exportOrder(to: path))
    case .cancelExport: cancelExport()
    case .saveStill:
      guard let clip else { return }
      if clip.indexing == nil { return effects.append(.saveStill(frame: clip.timeline.frame)) }
      effects.append(.requireIndex)
      show(Notice("Frames can be saved once the file is indexed"))

    case .changeVolume(let steps):
      let notch = (sound.volume / Self.volumeStep).rounded() + Double(steps)
      sound = SoundLevel(volume: (notch * Self.volumeStep).clamped(to: 0...1), isMuted: false)
      flash(volumeText)
    case .toggleMute:
      sound.isMuted.toggle()
      flash(volumeText)
    case .nextSoundTrack: nextSoundTrack()
    case .cycleFit:
      look.fit = Fit.allCases.drop { $0 != look.fit }.dropFirst().first ?? .fit
      flash(look.fit.rawValue.sentenceCased)
      arrange()
    case .toggleFullscreen: effects.append(.setFullscreen(!isFullscreen))

    case .open(let paths): open(paths)
    case .enqueue(let paths, let place): enqueue(paths, after: place)
    case .dequeue(let place): dequeue(place)
    case .goToFile(let place): if queue.entries.indices.contains(place) { load(entry: place, direction: 1) }
    case .stepFile(let direction):
      if let next = queue.neighbour(direction, wrapping: options.loops) { load(entry: next, direction: direction) }

    case .toggleBoard: toggleBoard()
    case .record: flash("Recording is on the board: press B")
    case .clickCell, .selectCell, .cellButton, .trimCell, .switchSource, .cycleGrid: break

    case .cancel: cancel()
    case .toggleSheet(let kind): toggleSheet(kind)
    case .quit:
      if exports.isUnderWay, sheet != .quitting { toggleSheet(.quitting) } else { effects.append(.quit) }
    }
  }

  var volumeText: String { sound.isMuted ? "Muted" : "Volume \(Int((sound.volume * 100).rounded()))%" }

  private mutating func step(_ command: Command) {
    guard let timeline = clip?.timeline else { return }
    let index = timeline.index
    switch command {
    case .stepFrames(let count):
      pause()
      seek(to: .frame(timeline.frame + count))
    case .stepSeconds(let count):
      seek(to: .time(timeline.time + Time(seconds: Double(count))))
    case .stepKeyframe(let direction):
      pause()
      let target =
        direction > 0 ? index.keyframe(after: timeline.frame) : index.keyframe(atOrBefore: timeline.frame - 1)
      seek(to: .frame(target ?? timeline.frame))
    case .goToEdge(let edge):
      editTimeline { $0.seek(toEdge: edge) }
      revealPlayhead()
    default:
      break
    }
  }

  private mutating func nextSoundTrack() {
    guard let tracks = clip?.info.soundTracks, let current = clip?.soundTrack else { return }
    guard !tracks.isEmpty else { return flash("No sound") }
    let next = (current + 1) % tracks.count
    clip?.soundTrack = next
    flash("Sound \(next + 1) of \(tracks.count): \(tracks[next])")
  }

  /// Esc ends one thing at a time, the most immediate first.
  private mutating func cancel() {
    if !interaction.isNone || recognizer.isTracking {
      cancelInteraction()
    } else if sheet != nil {
      closeSheet()
    } else if exports.isUnderWay {
      cancelExport()
    } else if showsNotice {
      chrome.notice?.until = now
    } else if isFullscreen {
      effects.append(.setFullscreen(false))
    }
  }
}
