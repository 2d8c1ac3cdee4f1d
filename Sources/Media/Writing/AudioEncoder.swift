internal import CFFmpeg
import Support
import TimelineModel

/// Encodes interleaved floats. Timestamps count samples, and the encoder's delay is negative. Owned by one thread.
package final class AudioEncoder {
  /// For the codecs that can store either 16 or 24 bits. DVD's PCM is not here: FFmpeg would split its blocks of 24 bits
  /// between packs, and players would give noise after a seek.
  private static let deepSampleFormats: [Codec: AVSampleFormat] = [
    .flac: AV_SAMPLE_FMT_S32, .alac: AV_SAMPLE_FMT_S32P, .pcmBluRay: AV_SAMPLE_FMT_S32,
  ]

  /// The track that this encoder makes.
  package let format: StreamFormat
  /// Of the samples that it takes.
  package let layout: ChannelLayout
  private let encoder: Encoder
  private let resampler: Resampler
  private var samplesSent: Int64 = 0

  /// A lossless codec keeps 24 bits if `isDeep`, and else 16.
  package init(
    _ recipe: EncoderRecipe, sampleRate: Int, layout: ChannelLayout, isDeep: Bool = false,
    replacing original: StreamFormat = .blank()
  ) throws {
    encoder = try Encoder(recipe) { context, codec in
      context.pointee.sample_rate = Int32(clamping: sampleRate)
      context.pointee.sample_fmt = ff_encoder_sample_format(codec)
      if isDeep, let deep = Self.deepSampleFormats[Codec(codec.pointee.id)] {
        context.pointee.sample_fmt = deep
        context.pointee.bits_per_raw_sample = 24
      }
      // A pack states the time of the first packet that starts in it, so they are as short as a disc's: 1/600 s.
      if Codec(codec.pointee.id) == .pcmDVD { context.pointee.frame_size = Int32(clamping: sampleRate / 600) }
      context.pointee.time_base = TimeBase(perSecond: sampleRate).rational
      context.pointee.flags |= AV_CODEC_FLAG_GLOBAL_HEADER
      context.pointee.ch_layout = layout.raw
    }
    format = StreamFormat(encoder, replacing: original)
    format.timeBase = TimeBase(perSecond: sampleRate)
    // FLAC in Matroska keeps its layout in this tag, which the muxer writes anew.
    format.metadata["waveformatextensible_channel_mask"] = nil
    let resampler = Resampler(
      from: Resampler.Form(samples: AV_SAMPLE_FMT_FLT, rate: sampleRate, layout: layout),
      to: Resampler.Form(samples: encoder.context.pointee.sample_fmt, rate: sampleRate, layout: layout))
    guard let resampler else { throw Failure("cannot convert sound of \(layout.count) channels") }
    self.resampler = resampler
    self.layout = layout
  }

  /// The silence that its packets begin with.
  package var delay: Time { format.timeBase.time(Int64(encoder.context.pointee.initial_padding)) }

  /// How many samples of each channel `send` takes. Only the last call may bring fewer.
  package var blockLength: Int {
    encoder.context.pointee.frame_size > 0 ? Int(encoder.context.pointee.frame_size) : 1024
  }

  /// Call only after `receive` returned nil.
  package func send(_ samples: [Float]) throws {
    let frame = RawFrame()
    let count = samples.count / format.channels
    frame.pointer.pointee.nb_samples = Int32(clamping: count)
    frame.pointer.pointee.pts = samplesSent
    frame.pointer.pointee.format = encoder.context.pointee.sample_fmt.rawValue
    frame.pointer.pointee.sample_rate = encoder.context.pointee.sample_rate
    av_channel_layout_copy(&frame.pointer.pointee.ch_layout, &encoder.context.pointee.ch_layout)
    try encoder.check(av_frame_get_buffer(frame.pointer, 0))
    try encoder.check(resampler.fill(frame, with: samples))
    samplesSent += Int64(count)
    try encoder.send(frame)
  }

  /// Makes `receive` give the packets still held back.
  package func finish() throws { try encoder.send(nil) }

  package func receive() throws -> Packet? { try encoder.receive() }
}
