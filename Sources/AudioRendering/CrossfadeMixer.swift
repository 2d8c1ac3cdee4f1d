import EditModel
import Glibc
import Media
import TimelineModel

/// Mixes the outgoing side of a crossfade into one section of a path, at constant power. Owned by one thread.
final class CrossfadeMixer {
  /// The renderer's sample frames that it changes.
  let frames: Range<Int>
  private let crossfade: Crossfade
  private let tail: any SampleReader
  private let channels: Int
  /// The result's time in the middle of the first frame, and the seconds by which each frame moves that on.
  private let start: Time
  private let step: Double

  /// `point` is where `path` is in the middle of the first of the section's sample frames. `open` gives a tail's sound
  /// from a time of its own clock on. Nil if no crossfade lies in the section.
  init?(
    _ path: PlayPath, at point: PlayPath.Point, section: Range<Int>, sampleRate: Int, layout: ChannelLayout,
    open: @escaping (Composition, Time) throws -> any SampleReader
  ) throws {
    guard let stretch = point.stretch.map({ path.composition.stretches[$0] }),
      let crossfade = path.composition.crossfade(at: stretch.start)
    else { return nil }
    let clock = stretch.resultTime(of: point.time)
    let step = path.rate / Double(sampleRate)
    func frame(at time: Time) -> Int {
      let frame = section.lowerBound + Int(((time - clock).seconds / step).rounded(.up))
      // Rounding must not leave one sample between the crossfade and a join.
      return frame <= section.lowerBound + 1
        ? section.lowerBound : frame >= section.upperBound - 1 ? section.upperBound : frame
    }
    let edges = (frame(at: stretch.start), frame(at: crossfade.resultSpan.upperBound))
    frames = min(edges.0, edges.1)..<max(edges.0, edges.1)
    guard !frames.isEmpty else { return nil }
    start = clock + Time(seconds: Double(frames.lowerBound - section.lowerBound) * step)
    let entry = max(start - crossfade.resultSpan.lowerBound - Time(seconds: step / 2), Time(seconds: -0.49 * abs(step)))
    let length = crossfade.resultSpan.length
    let reader = try retimed(
      from: entry, to: path.rate > 0 ? max(entry, length) : min(entry, .zero), velocity: path.rate,
      sampleRate: sampleRate, layout: layout
    ) { try open(crossfade.tail, $0) }
    guard let reader else { return nil }
    tail = reader
    channels = layout.count
    self.crossfade = crossfade
    self.step = step
  }

  /// Gets all blocks of the section in order, with the sample frames that each holds.
  func mix(into block: inout [Float], frames held: Range<Int>) throws {
    let mixed = held.clamped(to: frames)
    guard !mixed.isEmpty else { return }
    let outgoing = try tail.read(count: mixed.count)
    for frame in mixed {
      let angle = crossfade.progress(at: start + Time(seconds: Double(frame - frames.lowerBound) * step)) * .pi / 2
      let (rising, falling) = (Float(sin(angle)), Float(cos(angle)))
      let (own, other) = ((frame - held.lowerBound) * channels, (frame - mixed.lowerBound) * channels)
      for channel in 0..<channels {
        block[own + channel] = block[own + channel] * rising + outgoing[other + channel] * falling
      }
    }
  }
}
