import EditModel
import Support
import TimelineModel

extension TrimEditor {
  /// The clip whose boxes the second picture has. A video that is compared with itself has those of this moment.
  package var comparedClip: Clip? {
    guard let second = comparison?.second else { return nil }
    return clip?.edit.paths == second.edit.paths ? clip : second
  }

  /// The frame that the user is looking at.
  package var viewedFrame: Int? {
    clip.map { clip in pointer.gestures.rewind.map { clip.timeline.index.frame(at: $0.time) } ?? clip.timeline.frame }
  }

  mutating func compare(_ command: CompareCommand, in context: inout Context) {
    switch command {
    case .toggle where comparison != nil: comparison = nil
    case .toggle:
      guard let other = queue.neighbour(1, wrapping: false) ?? queue.neighbour(-1, wrapping: false) else {
        return queue.current == nil ? () : context.request(.perform(.browse(.compare)))
      }
      compare(.entry(other), in: &context)
    case .entry(let entry):
      let other = entry == queue.current ? queue.neighbour(1, wrapping: true) ?? entry : entry
      guard queue.entries.indices.contains(other) else { return }
      guard case .video(let path) = queue.entries[other].origin else {
        return context.flash("Open the join or the saved edit, and compare a video with that")
      }
      beginComparing(with: path)
    case .file(let path): beginComparing(with: path)
    case .export(let path, let lineup):
      player.pause()
      if lineup.opening.flatMap({ clip?.timelineFrame($0.frame, of: $0.source) }) == nil {
        show(lineup.origin, in: &context)
      }
      beginComparing(with: path, along: lineup)
    case .toggleWipe where comparison == nil, .nudge where comparison == nil, .swap where comparison == nil:
      context.flash("Nothing is being compared: \(KeyMap.label(for: .compare(.toggle)) ?? "") begins that")
    case .toggleWipe: context.look.wipe = context.look.wipe == nil ? 0.5 : nil
    case .nudge(let frames):
      let offset = frames.map { $0 + (comparison?.offset ?? 0) } ?? 0
      comparison?.offset = offset
      controls.reveal(in: context)
    case .swap: swapSides(in: &context)
    }
  }

  mutating func handle(_ event: CompareEvent, number: Int, in context: inout Context) {
    guard let path = comparison?.path, number == comparison?.number else { return }
    switch event {
    case .progressed(let share): comparison?.progress = share
    case .opened(let video):
      let videos = [path: video]
      let edit = playlist.ownEdits(of: videos, in: context)(path) ?? video.stored
      comparison?.second = Clip(
        Document(edit), from: .video(path), videos: videos, typed: EditSketch(), options: context.options)
    case .failed(let failure):
      comparison = nil
      context.report(failure, as: "That file cannot be compared")
    }
  }

  /// After each event.
  mutating func settleComparison(in context: inout Context) {
    if comparison?.origin != queue.currentOrigin { comparison = nil }
    guard let clip = readyClip, clip.isIndexed, let comparison, comparison.second != nil, !comparison.isCued else {
      return
    }
    self.comparison?.isCued = true
    guard comparison.frame(for: clip.timeline.frame, of: clip) == nil, let opening = comparison.lineup?.opening,
      let frame = clip.timelineFrame(opening.frame, of: opening.source)
    else { return }
    player.seek(to: .frame(frame), in: &context)
  }

  private mutating func beginComparing(with path: FilePath, along lineup: Lineup? = nil, offset: Int = 0) {
    comparisonCount += 1
    comparison = queue.currentOrigin.map {
      Comparison(number: comparisonCount, path: path, origin: $0, lineup: lineup, offset: offset)
    }
  }

  private mutating func swapSides(in context: inout Context) {
    guard let old = comparison, let clip = readyClip, let second = old.second else { return }
    guard !old.isExport, clip.origin == .video(clip.source), clip.files.count == 1 else {
      return context.flash("Only two plain videos change sides")
    }
    let frame = old.unboundedFrame(for: clip.timeline.frame, of: clip) ?? 0
    // The same distance in time, in the other one's frames.
    let rate = clip.timeline.index.meanFrameRate / second.timeline.index.meanFrameRate
    let zoom = context.look.zoom
    show(.video(old.path), in: &context)
    context.look.zoom = zoom
    playlist.arrival.playhead = .frame(max(0, frame))
    beginComparing(with: clip.source, offset: -Int((Double(old.offset) * rate).rounded().clamped(to: -1e9...1e9)))
  }

  /// It joins the queue if it is not there.
  private mutating func show(_ origin: EditOrigin, in context: inout Context) {
    if !queue.entries.contains(where: { $0.origin == origin }) {
      guard queue.entries.count < PlayQueue.capacity else { return context.flash("The queue is full") }
      playlist.queue.insert([PlayQueue.Entry(origin.paths[0], origin: origin)], at: queue.current.map { $0 + 1 } ?? 0)
    }
    load(queue.entries.firstIndex { $0.origin == origin }, in: &context)
  }
}

/// What the workers report of the second video.
package enum CompareEvent: Sendable {
  case progressed(Double)
  /// With its exact index.
  case opened(OpenedVideo)
  case failed(Failure)
}

extension Clip {
  /// Where a frame of one of its files is on the timeline. Nil if it does not have that file.
  fileprivate func timelineFrame(_ frame: Int, of source: FilePath) -> Int? {
    files.firstIndex { $0.path == source }.map { join.parts[$0].firstFrame + frame }
  }
}
