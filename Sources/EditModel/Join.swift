import TimelineModel

/// Sources end to end on one clock, each as long as it is alone. A single file is a join of one.
package struct Join: Equatable, Sendable {
  /// Where one source lies on the joined clock.
  package struct Part: Equatable, Sendable {
    package let source: SourceID
    /// The source's own.
    package let index: FrameIndex
    package let start: Time
    package let firstFrame: Int

    package var span: Range<Time> { start..<start + index.duration }
    package var frames: Range<Int> { firstFrame..<firstFrame + index.frameCount }
  }

  /// Each source holds a file descriptor while it is open.
  package static let mostSources: Int = 500

  /// A part's place in this list is its source's number.
  package let parts: [Part]
  /// The frames of all parts, on the joined clock.
  package let index: FrameIndex

  package init(_ only: FrameIndex) {
    parts = [Part(source: .first, index: only, start: .zero, firstFrame: 0)]
    index = only
  }

  /// Nil if there is no source, or they last longer than a clock can count.
  package init?(_ indexes: [FrameIndex]) {
    var parts: [Part] = []
    for (number, index) in indexes.enumerated() {
      parts.append(
        Part(
          source: SourceID(number), index: index, start: parts.last?.span.upperBound ?? .zero,
          firstFrame: parts.last?.frames.upperBound ?? 0))
    }
    guard let last = parts.last else { return nil }
    let starts = parts.flatMap { part in (0..<part.index.frameCount).map { part.start + part.index.start(of: $0) } }
    let keyframes = parts.flatMap { part in part.index.keyframes.map { part.firstFrame + $0 } }
    guard let index = FrameIndex(starts: starts, duration: last.span.upperBound, keyframes: keyframes) else {
      return nil
    }
    self.parts = parts
    self.index = index
  }

  package subscript(source: SourceID) -> Part { parts[source.number] }

  /// The first frame of each part but the first.
  package var boundaries: [Int] { parts.dropFirst().map(\.firstFrame) }

  /// The part that holds a time, or the nearest one.
  package func part(at time: Time) -> Part { parts[max(0, parts.countLeading { $0.start <= time } - 1)] }

  /// The part that holds a frame, or the nearest one.
  package func part(ofFrame frame: Int) -> Part { parts[max(0, parts.countLeading { $0.firstFrame <= frame } - 1)] }

  /// A selection on the joined clock, divided at the boundaries. Each piece is on its own source's clock.
  package func pieces(of selection: Selection) -> [(source: SourceID, selection: Selection)] {
    let first = part(ofFrame: selection.frames.lowerBound).source.number
    let last = part(ofFrame: selection.lastFrame).source.number
    return parts[first...last].map { part in
      let inside = selection.clamped(toFrames: part.frames, span: part.span)
      return (part.source, inside.moved(byFrames: -part.firstFrame, time: .zero - part.start))
    }
  }

  /// A selection of one source, on the joined clock.
  package func joined(_ selection: Selection, of source: SourceID) -> Selection {
    selection.moved(byFrames: self[source].firstFrame, time: self[source].start)
  }
}
