import Support
import TimelineModel

/// Some spans of a clip as one piece: in the clip's order, with the gaps between them left out.
package struct Excerpt: Sendable {
  /// Inside the clip, ascending and apart. Never empty.
  package let spans: [Range<Time>]
  package let path: PlayPath
  private let frames: FrameIndex

  /// No spans stand for the whole clip.
  package init(_ wanted: [Range<Time>], of file: MediaFile, index: VideoIndex) throws {
    let whole = Time.zero..<index.frames.duration
    var joined: [Range<Time>] = wanted.isEmpty ? [whole] : []
    for span in wanted.map({ $0.clamped(to: whole) }).sorted(by: { $0.lowerBound < $1.lowerBound })
    where !span.isEmpty {
      let earlier = joined.last.map { $0.upperBound >= span.lowerBound } == true ? joined.removeLast() : span
      joined.append(earlier.lowerBound..<max(earlier.upperBound, span.upperBound))
    }
    guard let first = joined.first else { throw Failure(file.path, "the selection lies outside the video") }
    (spans, frames) = (joined, index.frames)
    path = PlayPath(origin: first.lowerBound, rate: 1, spans: joined, duration: whole.upperBound, loops: false)
  }

  package var length: Time { spans.reduce(.zero) { $0 + ($1.upperBound - $1.lowerBound) } }

  /// The frames that each span shows.
  package var frameRanges: [ClosedRange<Int>] {
    spans.map { span in
      let first = frames.frame(at: span.lowerBound)
      return first...max(first, lastFrame(before: span.upperBound))
    }
  }

  /// The frame on screen so long after the start. Past the end it is the last one.
  package func frame(after elapsed: Time) -> Int {
    guard let place = path.place(after: elapsed) else { return lastFrame(before: path.end) }
    return min(frames.frame(at: place.time), lastFrame(before: place.turn))
  }

  /// How long after the start `frame` appears or, if it is left out, the next one that is not.
  package func elapsed(until frame: Int) -> Time {
    let start = frames.start(of: frame)
    return spans.reduce(.zero) { $0 + (start.clamped(to: $1.lowerBound...$1.upperBound) - $1.lowerBound) }
  }

  /// The last frame that begins more than the tolerance before `end`.
  private func lastFrame(before end: Time) -> Int {
    end >= frames.duration ? frames.lastFrame : frames.frame(at: end - .tolerance * 2 - Time(ticks: 1))
  }
}
