import EditModel
import Support
import TimelineModel

extension Editor {
  /// The head start that the sound gets, so that its first samples are not skipped.
  private static let soundLead: Duration = .milliseconds(50)

  var playbackDeadline: Duration? {
    guard let run = transport.run, let timeline = clip?.timeline else { return nil }
    guard let point = run.path.point(after: run.elapsed) else { return max(run.epoch, now) + .milliseconds(1) }
    let index = timeline.index
    let distance =
      run.path.rate > 0
      ? min(index.start(of: timeline.frame + 1), point.turn) - point.time
      : point.time - max(index.start(of: timeline.frame) - .tolerance * 1.1, point.turn)
    // Not faster than a screen can show, and often enough for the clock to move during a long-held frame.
    let wait = (distance.seconds / abs(run.path.rate)).clamped(to: 0.001...0.05)
    return max(run.epoch + .seconds(run.elapsed.seconds + wait), now + .milliseconds(abs(run.path.rate) > 2 ? 12 : 1))
  }

  /// While playing towards a jump: the frames that play without a break, and those that come after the jump.
  package var jumpAhead: (from: Range<Int>, to: Range<Int>)? {
    guard let run = transport.run, let timeline = clip?.timeline, let point = run.path.point(after: run.elapsed),
      let next = point.next
    else { return nil }
    func frames(_ span: Range<Time>) -> Range<Int>? {
      try? timeline.index.selection(from: .time(span.lowerBound), to: .time(span.upperBound)).frames
    }
    guard let from = frames(point.span), let to = frames(next) else { return nil }
    return (from, to)
  }

  mutating func startRunIfCued() {
    guard transport.isPlaying, transport.run == nil, !interaction.holdsPlayhead, let clip,
      clip.shownFrame == clip.timeline.frame
    else { return }
    let (timeline, isNarrower) = (clip.timeline, !clip.keepsEverything)
    let loops = queue.entries.count > 1 ? isNarrower && clip.isEdited : isNarrower || options.loops
    let path = PlayPath(
      through: Composition(keeping: timeline.ranges), from: timeline.time, duration: timeline.index.duration,
      rate: transport.rate, loops: loops)
    let hasSound = transport.rate > 0 && !clip.info.soundTracks.isEmpty
    transport.start(path, at: now + (hasSound ? Self.soundLead : .zero))
  }

  mutating func advancePlayback() {
    guard let run = transport.run, let timeline = clip?.timeline else { return }
    let elapsed = max(run.elapsed, Time(seconds: (now - run.epoch).seconds))
    transport.run?.elapsed = elapsed
    guard elapsed > run.elapsed else { return }
    guard let point = run.path.point(after: elapsed) else { return reachEnd(of: run.path) }
    // Within the tolerance of a range's end, a time would name the frame after it.
    let last = timeline.ranges.last { ($0.selection.start...$0.selection.end).contains(point.time) }?.selection
      .lastFrame
    let held = last.flatMap { timeline.index.frame(at: point.time) > $0 ? Position.frame($0) : nil }
    let wasInView = (timeline.viewport.start...timeline.viewport.end).contains(timeline.time)
    clip?.timeline.seek(to: held ?? .time(point.time))
    clip?.hasMoved = true
    if wasInView { revealPlayhead() }
  }

  mutating func play(rate: Double? = nil) {
    transport.set(playing: true, rate: rate)
    // Play on the last frame means "again".
    guard let timeline = clip?.timeline, transport.run == nil, transport.rate > 0, queue.entries.count == 1 else {
      return
    }
    if timeline.frame == timeline.index.lastFrame, timeline.index.duration - timeline.time < Time(seconds: 0.1) {
      seek(to: timeline.firstKeptPlace)
    }
  }

  /// A backward speed ends with the playback, so that Space always goes forwards.
  mutating func pause() { transport.set(playing: false, rate: transport.rate < 0 ? 1 : nil) }

  mutating func seek(to position: Position) {
    editTimeline { $0.seek(to: position) }
    revealPlayhead()
  }

  /// Not where turning the strip's page would take the selection out of its frame.
  mutating func revealPlayhead() {
    if clip?.timeline.scrollingCarriesSelection == false { clip?.timeline.revealPlayhead() }
  }

  /// J and L: play that way, or faster if already doing so.
  mutating func shuttle(direction: Double) {
    let isGoingThatWay = transport.isPlaying && transport.rate * direction > 0
    play(rate: direction * (isGoingThatWay ? min(abs(transport.rate) * 2, Transport.speedRange.upperBound) : 1))
    flash(speedText)
  }

  mutating func changeSpeed(steps: Int, wrapping: Bool = false) {
    let (speeds, speed) = (Transport.speeds, abs(transport.rate))
    let next = steps > 0 ? speeds.first { $0 > speed } : speeds.last { $0 < speed }
    let chosen = next ?? (wrapping ? speeds[0] : speed)
    transport.set(playing: transport.isPlaying, rate: transport.rate < 0 ? -chosen : chosen)
    flash("Speed \(speedText)")
  }

  var speedText: String {
    let speed = (abs(transport.rate) * 100).rounded() / 100
    return (transport.rate < 0 ? "−" : "") + (speed == speed.rounded() ? "\(Int(speed))×" : "\(speed)×")
  }

  private mutating func reachEnd(of path: PlayPath) {
    guard let timeline = clip?.timeline else { return }
    let edge = Position.frame(timeline.index.frame(at: path.rate > 0 ? path.end - .tolerance * 2 : path.end))
    if case .shuttle = interaction {
      seek(to: edge)
      return transport.set(playing: false)
    }
    guard path.rate > 0 else {
      seek(to: edge)
      return pause()
    }
    if let file = queue.currentFile { effects.append(.announce(.ended(file))) }
    // Moving on would take the file from under what the user is doing with it.
    if sheet?.concernsClip != true, timeEntry == nil, trimmed == nil,
      let next = queue.neighbour(1, wrapping: options.loops)
    {
      return load(entry: next, direction: 1)
    }
    // A looping queue can be down to one file that opens.
    if options.loops { transport.cue() } else { pause() }
    seek(to: timeline.firstKeptPlace)
  }
}

extension TrimTimeline {
  fileprivate var firstKeptPlace: Position { RangeSketch(ranges[0]).start ?? .frame(0) }
}
