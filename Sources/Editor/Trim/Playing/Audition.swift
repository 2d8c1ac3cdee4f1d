import EditModel
import Support
import TimelineModel

/// A short excerpt of the result around one edge or join, which plays once.
struct Audition: Equatable, Sendable {
  private static let length: Time = Time(seconds: 2)

  let excerpt: Composition
  /// Where the playhead goes back to, so that the same key plays it again.
  let playhead: Time

  /// Around the selection's edge that is nearer to the playhead. At an end of the result it lies all on one side.
  init(of clip: Clip) {
    let timeline = clip.timeline
    let selection = timeline.selection
    let whole = clip.joinedComposition
    let isStart = timeline.time - selection.start <= selection.end - timeline.time
    let starts = whole.rangeStarts + [whole.length]
    let edge = starts[clip.activeOccurrence + (isStart ? 0 : 1)]
    let start = max(.zero, min(edge - Self.length * 0.5, whole.length - Self.length))
    excerpt = whole.excerpt(start..<start + Self.length) { _ in timeline.index }
    playhead = timeline.time
  }
}

extension Player {
  /// During an audition it starts that one again.
  mutating func audition(in context: inout Context) {
    guard let audition = transport.audition ?? clip.map(Audition.init(of:)),
      let first = audition.excerpt.selections.first
    else { return }
    pause()
    seek(to: .time(first.start), in: &context)
    transport.begin(audition)
  }

  /// False if what has run out was ordinary playback.
  mutating func finishAudition(in context: inout Context) -> Bool {
    guard let playhead = transport.audition?.playhead else { return false }
    pause()
    seek(to: .time(playhead), in: &context)
    return true
  }
}
