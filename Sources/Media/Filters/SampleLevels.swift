import Glibc

/// Finds the height of a wave between its samples too, at three points between each two, as ITU-R BS.1770 asks.
enum TruePeak {
  /// How many sample frames on each side of a point tell the wave's height there.
  static let reach: Int = 12
  /// For each point, a sinc under a Hann window.
  private static let weights: [[Float]] = [0.25, 0.5, 0.75].map { point in
    (1 - reach...reach).map { tap in
      let angle = Double.pi * (Double(tap) - point)
      return Float(sin(angle) / angle * (0.5 + 0.5 * cos(angle / Double(reach))))
    }
  }

  /// The greatest height, or `floor` if that is greater. The first and the last `reach` frames of the interleaved
  /// samples only serve as neighbours. A higher floor makes it quicker.
  static func of(_ samples: ArraySlice<Float>, channels: Int, floor: Float) -> Float {
    samples.withUnsafeBufferPointer { samples in
      var peak = floor
      for index in stride(from: reach * channels, to: samples.count - reach * channels, by: 1) {
        // Sound does not rise by 8 dB between two samples.
        guard abs(samples[index]) > 0.4 * peak || abs(samples[index + channels]) > 0.4 * peak else { continue }
        peak = max(peak, abs(samples[index]))
        for point in weights {
          var height: Float = 0
          var neighbour = index - (reach - 1) * channels
          for weight in point {
            height += weight * samples[neighbour]
            neighbour += channels
          }
          peak = max(peak, abs(height))
        }
      }
      return peak
    }
  }
}

extension [Float] {
  /// Multiplies interleaved samples by a gain that goes evenly from `first` to `next`, which the frame after the last
  /// would have. Files of floats can hold anything, so what is absurd or not a number becomes zero.
  package mutating func amplify(from first: Float, to next: Float, channels: Int) {
    let step = (next - first) / Float(Swift.max(1, count / channels))
    withUnsafeMutableBufferPointer { samples in
      for index in samples.indices {
        samples[index] = abs(samples[index]) < 1e6 ? samples[index] * (first + step * Float(index / channels)) : 0
      }
    }
  }
}
