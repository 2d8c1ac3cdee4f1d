import Support
import TimelineModel

/// A sound file that lies under the whole result.
package struct Music: Hashable, Sendable {
  /// In dB.
  package static let levelRange: ClosedRange<Double> = -30...12

  package var path: FilePath
  /// The music's own time at which the result begins.
  package var start: Time
  /// In dB, added to the level that its loudness gives it.
  package var level: Double

  package init(_ path: FilePath, start: Time = .zero, level: Double = 0) {
    self.path = path
    self.start = start
    self.level = level
  }
}
