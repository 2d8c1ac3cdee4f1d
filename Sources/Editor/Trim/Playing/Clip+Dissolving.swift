import EditModel
import GestureModel
import TimelineModel

/// The playhead is on one side of a crossfade, and the window mixes the other side into its picture.
extension Clip {
  /// A frame that plays for longer changes with the playhead's time.
  private static let longestStep: Time = Time(seconds: 0.1)
  /// How near a crossfade must be for its other side to be made ready.
  private static let reach: Time = Time(seconds: 5)

  /// When a frame of the timeline plays, in the present turn of its range. Nil if it is not kept.
  func resultSpan(ofFrame frame: Int) -> Range<Time>? {
    let earliest = timeline.isReordered ? joinedComposition.rangeStarts.dropFirst(occurrence).first ?? .zero : .zero
    let span = timeline.index.selection(of: frame..<frame + 1).span
    return joinedComposition.resultSpan(ofFrame: frame, during: span, from: earliest)
  }

  func counterpart(ofFrame frame: Int) -> Counterpart? {
    guard !joinedComposition.crossfades.isEmpty, var span = resultSpan(ofFrame: frame) else { return nil }
    if frame == timeline.frame, span.length > Self.longestStep {
      span =
        joinedComposition.resultSpan(ofFrame: frame, during: timeline.time..<timeline.time, from: span.lowerBound)
        ?? span
    }
    return joinedComposition.counterpart(ofFrame: frame, during: span, in: timeline.index)
  }

  /// For play at `rate`: that of the frame after the playhead's, so that it is there when that comes.
  fileprivate func nextCounterpart(rate: Double) -> Counterpart? {
    guard let current = counterpart(ofFrame: timeline.frame) else { return nil }
    guard rate != 0, resultSpan(ofFrame: timeline.frame)?.length ?? .zero <= Self.longestStep else { return current }
    let next = counterpart(ofFrame: (timeline.frame + (rate > 0 ? 1 : -1)).clamped(to: 0...timeline.index.lastFrame))
    return next?.frames == current.frames ? next : current
  }

  /// Outside crossfades: the frame that the nearest would need first. `time` is the result's, in forward play.
  fileprivate func nearestCounterpartFrame(playingAt time: Time?) -> Int? {
    let (composition, index) = (joinedComposition, timeline.index)
    if let time {
      guard let next = composition.crossfades.first(where: { $0.resultSpan.lowerBound > time }),
        next.resultSpan.lowerBound - time < Self.reach
      else { return nil }
      let sides = composition.sides(of: next, in: index)
      return counterpart(ofFrame: sides.head.lowerBound).map {
        $0.frame.clamped(to: sides.tail.lowerBound...sides.tail.upperBound - 1)
      }
    }
    let pairs = composition.crossfades.flatMap { crossfade in
      let (tail, head) = composition.sides(of: crossfade, in: index)
      let ends = [(tail.lowerBound, head.lowerBound), (tail.upperBound - 1, head.upperBound - 1)]
      return ends + ends.map { ($1, $0) }
    }
    func distance(to frame: Int) -> Time {
      max(index.start(of: frame) - timeline.time, timeline.time - index.start(of: frame))
    }
    return pairs.filter { distance(to: $0.0) < Self.reach }.min { distance(to: $0.0) < distance(to: $1.0) }?.1
  }
}

extension Player {
  /// Playing follows the incoming side of a crossfade. True if the playhead had to move there.
  mutating func crossToIncomingSide() -> Bool {
    guard transport.audition == nil, let timeline = clip?.timeline,
      let other = clip?.counterpart(ofFrame: timeline.frame), other.isIncoming
    else { return false }
    if timeline.isReordered { clip?.occurrence += 1 }
    clip?.look { $0.seek(to: .frame(other.frame)) }
    return true
  }
}

extension TrimEditor {
  /// What to mix into the picture of this frame. Nil also while the user works on that frame alone.
  package func shownCounterpart(ofFrame frame: Int) -> Counterpart? {
    guard let clip, !showsRewindCard, !clip.timeline.isDraggingHandle, layout.sidebar == nil, layout.comparison == nil,
      player.transport.isPlaying || (clip.armedTool == nil && clip.selectedSpanEffect?.kind.picture == nil)
    else { return nil }
    return clip.counterpart(ofFrame: frame)
  }

  /// The frame to have ready for a crossfade, with the speed of its side once the playhead is in it.
  package var wantedCounterpart: (frame: Int, speed: Double?)? {
    guard let clip else { return nil }
    let run = player.transport.run
    if let next = clip.nextCounterpart(rate: run?.path.rate ?? 0) { return (next.frame, next.speed) }
    let time =
      player.transport.isPlaying && player.transport.rate > 0 ? clip.resultSpan(ofFrame: clip.timeline.frame) : nil
    return clip.nearestCounterpartFrame(playingAt: time?.lowerBound).map { ($0, nil) }
  }

  /// Where the picture of a frame goes, which may have another shape than the one at the playhead.
  package func place(ofFrame frame: Int, look: Look) -> Rect {
    guard let clip, let size = clip.files[clip.join.part(ofFrame: frame).source.number].info?.size,
      abs(size.aspect / clip.info.aspect - 1) > 0.02, look.fit != .stretch, let view = layout.zoomStage?.view
    else { return layout.video }
    return view.centring(aspect: size.aspect, covering: look.fit == .fill)
  }
}
