import EditModel
import Support
import TimelineModel

/// What can be done with the sound of an edit. Levels are dB, and a nil span is the selection's.
package enum SoundCommand: Equatable, Sendable {
  /// Of the selected gain or music, or else of the selection.
  case changeLevel(by: Double)
  /// Zero removes the gain that has just this span.
  case setGain(Double, Range<Time>?)
  /// Measures the files, and gives each a gain.
  case evenOut
  /// For the selected delay, or else the file at the playhead. Positive is later.
  case changeDelay(steps: Int)
  /// With `unlessVideo`, a file that turns out to have pictures is opened instead.
  case useMusic(FilePath, unlessVideo: Bool)
  case setMusicLevel(Double)
  case startMusicAtItsBeginning

  /// What a key changes a level by.
  static let levelStep: Double = 3
  static let delayStep: Time = Time(seconds: 0.02)
}

/// What the workers report of the sound.
package enum SoundEvent: Sendable {
  /// The answer to `Clip.musicToOpen`, which it names as it was asked for.
  case musicOpened(MusicRequest, Result<OpenedMusic, Failure>)
  /// The file that was to open as music has pictures.
  case musicIsVideo(MusicRequest)
  case openingMusic(MusicRequest, share: Double)
  case measuring(share: Double)
  /// The answer to `Clip.isMeasuring`: one for each of these files.
  case measured([FilePath], Result<[SourceLevel?], Failure>)
}

/// Such as "+3 dB" or "−1.5 dB".
func decibelText(_ decibels: Double) -> String {
  let rounded = (decibels * 10).rounded() / 10
  return (rounded > 0 ? "+" : rounded < 0 ? "−" : "") + rateText(abs(rounded)) + " dB"
}

/// Such as "Sound 80 ms later".
func delayText(_ delay: Time) -> String {
  let milliseconds = Int((delay.seconds * 1000).rounded())
  guard milliseconds != 0 else { return "Sound in step with the picture" }
  return "Sound \(abs(milliseconds)) ms \(milliseconds > 0 ? "later" : "earlier")"
}
