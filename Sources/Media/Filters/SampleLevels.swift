import Glibc

/// Finds the height of a wave between its samples too, at three points between each two, as ITU-R BS.1770 asks.
enum TruePeak {
  /// How many sample frames on each side of a point tell the wave's height there.
  static let reach: Int = 12
  /// For each point, a sinc under a Hann window.
  private static let weights: [Float] = [0.25, 0.5, 0.75].flatMap { point in
    (1 - reach...reach).map { tap in
      let angle = Double.pi * (Double(tap) - point)
      return Float(sin(angle) / angle * (0.5 + 0.5 * cos(angle / Double(reach))))
    }
  }

  /// The greatest height, or `floor` if that is greater. The first and the last `reach` frames of the interleaved
  /// samples only serve as neighbours. A higher floor makes it quicker.
  ///
  /// The loops here count by hand, since ranges would make them far slower in a debug build.
  static func of(_ samples: ArraySlice<Float>, channels: Int, floor: Float) -> Float {
    samples.withUnsafeBufferPointer { samples in
      guard let first = samples.baseAddress else { return floor }
      let end = samples.count - reach * channels
      var peak = floor
      var index = reach * channels
      while index < end {
        defer { index += 1 }
        let here = first[index]
        let next = first[index + channels]
        if here.magnitude > peak { peak = here.magnitude }
        // Sound does not rise by 8 dB between two samples, and has no peak on a steady slope.
        guard here.magnitude > 0.4 * peak || next.magnitude > 0.4 * peak else { continue }
        let slope = next - here
        if slope * (here - first[index - channels]) > 0, slope * (first[index + 2 * channels] - next) > 0 { continue }
        peak = max(peak, height(after: first + index, channels: channels))
      }
      return peak
    }
  }

  /// The greatest at the three points between a sample and the next of its channel.
  private static func height(after sample: UnsafePointer<Float>, channels: Int) -> Float {
    weights.withUnsafeBufferPointer { weights in
      let taps = 2 * reach
      var heights: (Float, Float, Float) = (0, 0, 0)
      var tap = 0
      while tap < taps {
        let neighbour = sample[(tap + 1 - reach) * channels]
        heights.0 += weights[tap] * neighbour
        heights.1 += weights[taps + tap] * neighbour
        heights.2 += weights[2 * taps + tap] * neighbour
        tap += 1
      }
      return max(heights.0.magnitude, heights.1.magnitude, heights.2.magnitude)
    }
  }
}

/// Keeps the greatest height of a wave that comes in blocks.
package struct TruePeakMeter {
  private let channels: Int
  private var peak: Float = 1e-6
  /// The last samples, whose true peak depends on those to come.
  private var recent: [Float]

  package init(channels: Int) {
    self.channels = channels
    recent = [Float](repeating: 0, count: 2 * TruePeak.reach * channels)
  }

  /// In dB of full scale.
  package var decibels: Double { 20 * log10(Double(peak)) }

  /// Takes interleaved floats. Those that do not count only lead up to the next.
  package mutating func add(_ samples: [Float], counts: Bool = true) {
    let heard = recent + samples
    if counts { peak = TruePeak.of(heard[...], channels: channels, floor: peak) }
    recent = Array(heard[samples.count...])
  }

  /// The same after the wave has ended.
  var ended: TruePeakMeter {
    var meter = self
    meter.add(Array(repeating: 0, count: recent.count))
    return meter
  }
}

extension [Float] {
  /// The largest magnitude.
  package var peak: Float {
    withUnsafeBufferPointer { samples in
      guard let sample = samples.baseAddress else { return 0 }
      let count = samples.count
      var peak: Float = 0
      var index = 0
      while index < count {
        if sample[index].magnitude > peak { peak = sample[index].magnitude }
        index += 1
      }
      return peak
    }
  }

  /// Adds as many samples to these. Files of floats can hold anything, so what is absurd is left out.
  mutating func add(_ others: [Float]) {
    withUnsafeMutableBufferPointer { samples in
      others.withUnsafeBufferPointer { others in
        guard let sample = samples.baseAddress, let other = others.baseAddress else { return }
        let count = Swift.min(samples.count, others.count)
        var index = 0
        while index < count {
          if other[index].magnitude < 1e6 { sample[index] += other[index] }
          index += 1
        }
      }
    }
  }

  /// The mean of the squares.
  package var power: Float {
    withUnsafeBufferPointer { samples in
      samples.baseAddress.map { sumOfProducts($0, $0, count: samples.count) / Float(Swift.max(1, samples.count)) } ?? 0
    }
  }

  /// Multiplies interleaved samples by a gain that goes evenly from `first` to `next`, which the frame after the last
  /// would have. Files of floats can hold anything, so what is absurd or not a number becomes zero.
  package mutating func amplify(from first: Float, to next: Float, channels: Int) {
    let step = (next - first) / Float(Swift.max(1, count / channels))
    withUnsafeMutableBufferPointer { samples in
      guard let sample = samples.baseAddress else { return }
      let count = samples.count
      var index = 0
      while index < count {
        sample[index] = sample[index].magnitude < 1e6 ? sample[index] * (first + step * Float(index / channels)) : 0
        index += 1
      }
    }
  }
}

package func sumOfProducts(_ first: UnsafePointer<Float>, _ second: UnsafePointer<Float>, count: Int) -> Float {
  var sum: Float = 0
  var index = 0
  while index < count {
    sum += first[index] * second[index]
    index += 1
  }
  return sum
}

/// The factor by which so many decibels change samples.
package func amplitude(ofDecibels decibels: Double) -> Double { pow(10, decibels / 20) }
