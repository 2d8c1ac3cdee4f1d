import EditModel
import GestureModel
import Support
import TimelineModel

extension Editor {
  mutating func open(_ paths: [FilePath]) {
    guard !paths.isEmpty else { return }
    queue = PlayQueue()
    transport.set(playing: !options.isPaused, rate: abs(transport.rate))
    load(entry: queue.insert(paths, after: nil), direction: 1)
  }

  mutating func enqueue(_ paths: [FilePath], after place: Int?) {
    guard queue.current != nil else { return open(paths) }
    _ = queue.insert(paths, after: place)
    // Whether a selection loops depends on whether there is a queue.
    if queue.entries.count == paths.count + 1 { transport.cue() }
  }

  /// Dropped videos replace the queue, or join it while its list is open. A list of ranges is for the first of them.
  mutating func drop(_ paths: [FilePath], at point: Point?) {
    if isFillingInForm, let picture = paths.first(where: FileKind.picture.includes) { return chooseWatermark(picture) }
    let videos = paths.filter { !FileKind.rangeList.includes($0) }
    guard videos.isEmpty || sheet?.kind != .queue else { return enqueue(videos, after: nil) }
    if !videos.isEmpty {
      sheet = nil
      let cell = point.flatMap { point in layout.cells.firstIndex { $0.contains(point) } }
      if showsBoard { fillCells(with: videos, from: cell) } else { open(videos) }
    }
    if let list = paths.first(where: FileKind.rangeList.includes) { readRangeList(list) }
  }

  mutating func expandFolder(into files: [FilePath]) {
    guard let current = queue.current else { return }
    _ = queue.insert(files, after: current)
    dequeue(current)
  }

  mutating func dequeue(_ place: Int) {
    guard queue.entries.indices.contains(place) else { return }
    queue.remove(at: place)
    if queue.entries.count == 1 { transport.cue() }
    guard queue.current == nil else { return }
    load(entry: queue.entries.isEmpty ? nil : min(place, queue.entries.count - 1), direction: 1)
  }

  /// `direction` is where to look for another file if this one turns out bad.
  mutating func load(entry: Int?, direction: Int) {
    cancelInteraction()
    storeRangesIfDue()
    // The command line's ranges may be frame numbers, which mean nothing once the index has gone.
    if let clip, let current = queue.current, queue.entries[current].given != nil {
      queue.entries[current].given = clip.sketches
    }
    forgetForms()
    (queue.current, clip, lastRewind, resumeTime, skipDirection) = (entry, nil, nil, nil, direction)
    if let file = queue.currentFile, file != trimmed?.path { trimmed = nil }
    status = entry == nil ? .empty : .loading(progress: nil)
    if entry == nil { pause() }
    transport.cue()
    chrome.loadingSince = now
    arrange()
    effects.append(.load(queue.currentFile))
  }

  mutating func adopt(_ info: ClipInfo, index: FrameIndex, isEstimate: Bool, stored: [RangeSketch]) {
    guard let current = queue.current else { return }
    var opening = Opening(minimumLength: options.minimumLength, maximumLength: options.maximumLength)
    if !hasOpenedAnything, !options.ranges.isEmpty { queue.entries[current].given = options.ranges }
    let (own, given) = (queue.entries[current].ranges, queue.entries[current].given)
    (opening.ranges, opening.at) = (
      own ?? given ?? stored, resumeTime.map(Position.time) ?? (hasOpenedAnything ? nil : options.at)
    )
    if own == nil, given == nil, !stored.isEmpty {
      show(
        Notice(
          stored.count == 1 ? "Your last selection is back" : "Your \(stored.count) ranges are back",
          details: ["Delete removes \(stored.count == 1 ? "it" : "one")"]))
    }
    (hasOpenedAnything, status) = (true, .ready)
    queue.entries[current].hasFailed = false
    clip = Clip(
      info: info, timeline: TrimTimeline(index: index), soundTrack: info.defaultSoundTrack,
      indexing: isEstimate ? 0 : nil, opening: opening)
    arrange()
    startTimeline(with: index)
    clip?.isEdited = own != nil
    if let list = waitingList.take() { readRangeList(list) }
    revealControls()
  }

  mutating func showIndexing(_ progress: Double) {
    if case .loading = status { status = .loading(progress: progress) }
    if clip?.indexing != nil { clip?.indexing = progress }
  }

  mutating func refine(_ index: FrameIndex, notices: [String]) {
    guard let estimated = clip, let file = queue.currentFile else { return }
    if estimated.indexing != nil {
      clip?.indexing = nil
      clip?.shownFrame = nil
      transport.cue()
      if estimated.isEdited || estimated.timeline.draggedPart != nil {
        editTimeline { $0.refine(index) }
        clip?.isEdited = estimated.isEdited
        clip?.hasUnstoredEdit = estimated.isEdited
      } else {
        startTimeline(with: index, like: estimated)
      }
      arrange()
    }
    for notice in notices { report(Notice("\(file.name): \(notice)", isProblem: true)) }

  }

  mutating func giveUpOnFile(_ failure: Failure) {
    guard let current = queue.current else { return }
    queue.entries[current].hasFailed = true
    if let next = queue.neighbour(skipDirection, wrapping: options.loops) {
      report(Notice("Skipped a file", details: [failure.description], isProblem: true), as: failure.description)
      return load(entry: next, direction: skipDirection)
    }
    pause()
    if let other = queue.neighbour(-skipDirection, wrapping: false) {
      report(Notice("Skipped a file", details: [failure.description], isProblem: true), as: failure.description)
      return load(entry: other, direction: -skipDirection)
    }
    cancelInteraction()
    storeRangesIfDue()
    forgetForms()
    (clip, status) = (nil, .failed(failure.description))
    effects += [.report(failure.description), .load(nil)]
    arrange()
  }

  /// What was being typed or chosen concerned the file that is going.
  private mutating func forgetForms() {
    (timeEntry, form, waitingList) = (nil, nil, nil)
    if sheet?.concernsClip == true { sheet = nil }
  }

  /// The view and a moved playhead carry over from `estimated`.
  private mutating func startTimeline(with index: FrameIndex, like estimated: Clip? = nil) {
    guard let opening = clip?.opening, let sizes = clip?.timeline.configuration else { return }
    var timeline = opening.timeline(with: index, sized: sizes)
    if let old = estimated?.timeline {
      if estimated?.hasMoved == true { timeline.seek(to: .time(old.time)) }
      timeline.show(old.viewport)
    }
    clip?.timeline = timeline
    guard clip?.indexing == nil else { return }
    reportLosses(of: opening.ranges, in: timeline)
    // Limits in different units can only be compared now.
    if let minimum = timeline.configuration.minimumLength, let maximum = timeline.configuration.maximumLength,
      min(minimum, index.duration) > maximum
    {
      report(Notice("--min-length is more than --max-length in this file; the maximum holds", isProblem: true))
    }
  }
}
