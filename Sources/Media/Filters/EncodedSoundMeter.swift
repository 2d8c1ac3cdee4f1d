internal import CFFmpeg
import TimelineModel

/// Measures what an encoder's packets sound like when they are decoded. Owned by one thread.
package final class EncodedSoundMeter {
  package let meter: LoudnessMeter
  private let decoder: PacketDecoder
  private let output: Resampler.Form
  private var resampler: Resampler?

  /// Throws if this FFmpeg cannot decode them.
  package init(for encoder: SoundEncoder) throws {
    decoder = try PacketDecoder(encoder.format, outline: nil)
    meter = try LoudnessMeter(sampleRate: encoder.format.sampleRate, layout: encoder.layout)
    output = Resampler.Form(samples: AV_SAMPLE_FMT_FLT, rate: encoder.format.sampleRate, layout: encoder.layout)
  }

  package func add(_ packet: Packet) throws {
    let item = TrackReader.Item(
      packet: Packet(bytes: Array(packet.bytes)), time: .zero, duration: .zero, setup: 0, offset: 0)
    for frame in decoder.decode(item) {
      let decoded = frame.pointer.pointee
      let form = Resampler.Form(
        samples: AVSampleFormat(decoded.format), rate: Int(decoded.sample_rate),
        layout: ChannelLayout(decoded.ch_layout))
      if form != resampler?.input { resampler = Resampler(from: form, to: output) }
      if let resampler { try meter.add(resampler.floats(from: frame)) }
    }
  }
}
