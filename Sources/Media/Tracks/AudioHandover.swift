import TimelineModel

/// Where the sound of one recording goes on from one file into the next.
///
/// A recorder changes files at a picture, but stores sound a little before or after its picture. So the first file's
/// last moment of sound can be in the second file, or the other way round.
package struct AudioHandover {
  /// Timestamps are rounded by no more than this.
  private static let slack: Time = Time(seconds: 0.002)
  private static let farthest: Time = Time(seconds: 1)

  /// Of the first file's sound, on its own clock.
  package let end: Time
  /// Of the second file's sound, on its own clock.
  package let start: Time

  /// Nil unless the second track begins just where the first ends, when the files play end to end.
  package init?(from first: Track, of file: IndexedFile, to second: Track, of next: IndexedFile) {
    guard first.codec == second.codec, first.configuration == second.configuration,
      (first.sampleRate, first.channels) == (second.sampleRate, second.channels),
      let before = file.sideIndex.audioTracks[first.number], let after = next.sideIndex.audioTracks[second.number],
      !before.hasSeveralSetups, !after.hasSeveralSetups,
      let end = before.parts.last?.span.upperBound, let start = after.parts.first?.span.lowerBound,
      let oldShift = file.index.clock.runs.last?.shift, let newShift = next.index.clock.runs.first?.shift
    else { return nil }
    func areNear(_ one: Time, _ other: Time) -> Bool { max(one - other, other - one) <= Self.slack }
    let duration = file.index.frames.duration
    // Unrelated files fit too if each one's sound is just as long as its picture. Only the clock tells those apart.
    let isOneRecording = !areNear(start, .zero) || areNear(oldShift - duration, newShift)
    guard areNear(end, duration + start), isOneRecording, abs(start.ticks) < Self.farthest.ticks else { return nil }
    self.end = end
    self.start = start
  }
}
