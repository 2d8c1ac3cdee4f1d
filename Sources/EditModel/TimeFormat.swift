/// How the window writes a moment of the clip. The raw value is its name in the settings.
package enum TimeFormat: String, CaseIterable, Sendable {
  case clock
  case frames
  /// Hours, minutes, seconds and frames from the start, without dropped numbers.
  case timecode
}
