import TimelineModel

/// What listening to a music file has found, and how the music then lies under a result.
package struct MusicOutline: Equatable, Sendable {
  /// In LUFS. Music is brought to this while nobody speaks.
  package static let usualLoudness: Double = -22
  private static let longestFadeOut: Time = Time(seconds: 2)

  package let duration: Time
  /// What is repeated: all but the silence at its ends. Never empty.
  package let loop: Range<Time>
  /// In LUFS.
  package let loudness: Double
  package let waveform: Waveform

  package init(duration: Time, loop: Range<Time>, loudness: Double, waveform: Waveform) {
    self.duration = duration
    self.loop = loop
    self.loudness = loudness
    self.waveform = waveform
  }

  /// How long music fades out at the end of a result of this length.
  package static func fadeOut(within length: Time) -> Time { min(longestFadeOut, length * 0.25) }

  /// In dB.
  package func gain(of music: Music) -> Double { Self.usualLoudness - loudness + music.level }

  /// The music's own time that is heard at a time of the result.
  package func time(at resultTime: Time, of music: Music) -> Time {
    let time = music.start + resultTime
    guard time >= loop.upperBound else { return time }
    return loop.lowerBound + Time(ticks: (time - loop.upperBound).ticks % max(1, loop.length.ticks))
  }

  /// The spans of the music's own clock that fill a result, one after the other.
  package func laps(of music: Music, filling length: Time) -> [Range<Time>] {
    var laps: [Range<Time>] = []
    var filled = Time.zero
    while filled < length, !loop.isEmpty {
      let start = time(at: filled, of: music)
      laps.append(start..<min(loop.upperBound, start + length - filled))
      filled += loop.upperBound - start
    }
    return laps
  }
}
