import TimelineModel

/// What the user has marked in one file, as it is remembered. It needs no index.
package struct Marks: Equatable, Sendable {
  /// In playing order. None stands for the whole file.
  package var ranges: [RangeSketch]
  package var effects: EditEffects

  package init(ranges: [RangeSketch] = [], effects: EditEffects = EditEffects()) {
    self.ranges = ranges
    self.effects = effects
  }

  package var isEmpty: Bool { ranges.isEmpty && effects.isEmpty }
}
