import AudioRendering
import EditModel
import Media
import TimelineModel

/// Decodes the packets in which music, a gain or a crossfade could lift the true peak, as a lossy codec overshoots what
/// the limiter gave it. Owned by one thread.
final class PeakWatch {
  /// What a decoder gets to settle.
  private static let leadIn: Time = Time(seconds: 0.25)

  /// Has the ceiling for the limiter.
  let aim: AudioLevels.Aim
  private let origin: TrackOrigin
  private let levels: AudioLevels
  private let spans: [Range<Time>]
  /// Nil for a lossless codec, which has the limiter's own peaks.
  private let decoder: SampleDecoder?
  private var meter: TruePeakMeter

  /// Nil if the edit lifts nothing.
  init?(_ format: StreamFormat, layout: ChannelLayout, of origin: TrackOrigin, in composition: Composition, job: CutJob)
  {
    spans =
      composition.effects.music != nil
      ? [(.zero..<composition.length).widened(by: Self.leadIn)]
      : composition.levelledSpans.map { $0.widened(by: Mixer.margin * 0.5) }.merged
    guard !spans.isEmpty else { return nil }
    self.origin = origin
    levels = job.sideSource.levels
    aim = levels.aim(at: nil, for: origin.id, encoding: format, in: composition, job: job)
    decoder = format.codec.isLossless ? nil : try? SampleDecoder(format, layout: layout)
    meter = TruePeakMeter(channels: layout.count)
  }

  /// Gets all packets in order.
  func add(_ item: TimedPacket) {
    let span = item.time..<item.time + max(.zero, item.duration)
    let near = spans.overlapping(span.widened(by: Self.leadIn))
    guard let decoder, !near.isEmpty else { return }
    meter.add(decoder.samples(of: Array(item.packet.bytes)), counts: near.contains { span.clamped(to: $0) == span })
  }

  /// See `AudioLevels.judge`.
  func judge() throws -> [String] { try levels.judge(peak: meter.decibels, of: origin, aim: aim) }
}
