internal import CFFmpeg
import TimelineModel

/// Decodes loose packets to interleaved floats, to hear what an encoder has made. Owned by one thread.
package final class SampleDecoder {
  private let decoder: PacketDecoder
  private let output: Resampler.Form
  private var resampler: Resampler?

  /// Throws if this FFmpeg cannot decode them.
  package init(_ format: StreamFormat, layout: ChannelLayout, compresses: Bool = true) throws {
    decoder = try PacketDecoder(format, outline: nil, compresses: compresses)
    output = Resampler.Form(samples: AV_SAMPLE_FMT_FLT, rate: format.sampleRate, layout: layout)
  }

  /// Forgets the packets so far.
  package func flush() { decoder.flush() }

  package func samples(of bytes: [UInt8]) -> [Float] {
    let item = TrackReader.Item(packet: Packet(bytes: bytes), time: .zero, duration: .zero, setup: 0, offset: 0)
    return decoder.decode(item).flatMap { frame in
      let form = Resampler.Form(frame)
      if form != resampler?.input { resampler = Resampler(from: form, to: output) }
      return resampler?.floats(from: frame) ?? []
    }
  }
}
