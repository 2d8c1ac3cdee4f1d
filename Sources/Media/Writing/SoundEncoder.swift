internal import CFFmpeg
import Support
import TimelineModel

/// Encodes interleaved floats. Timestamps count samples, and the encoder's delay is negative. Owned by one thread.
package final class SoundEncoder {
  /// The track that this encoder makes.
  package let format: StreamFormat
  private let encoder: Encoder
  private var converter: OpaquePointer?
  private var position: Int64 = 0

  package init(_ recipe: EncoderRecipe, sampleRate: Int, channels: Int, replacing original: StreamFormat) throws {
    encoder = try Encoder(recipe) { context, codec in
      (context.pointee.sample_rate, context.pointee.sample_fmt) = (
        Int32(clamping: sampleRate), ff_encoder_sample_format(codec)
      )
      if original.hasDeepSamples, let deep = ["flac": AV_SAMPLE_FMT_S32, "alac": AV_SAMPLE_FMT_S32P][recipe.name] {
        (context.pointee.sample_fmt, context.pointee.bits_per_raw_sample) = (deep, 24)
      }
      context.pointee.time_base = TimeBase(perSecond: sampleRate).rational
      context.pointee.flags |= AV_CODEC_FLAG_GLOBAL_HEADER
      av_channel_layout_default(&context.pointee.ch_layout, Int32(clamping: channels))
    }
    format = StreamFormat(encoder, replacing: original)
    format.timeBase = TimeBase(perSecond: sampleRate)
    let context = encoder.context.pointee
    var (input, output) = (context.ch_layout, context.ch_layout)
    try encoder.check(
      swr_alloc_set_opts2(
        &converter, &output, context.sample_fmt, context.sample_rate, &input, AV_SAMPLE_FMT_FLT, context.sample_rate, 0,
        nil))
    try encoder.check(swr_init(converter))
  }

  deinit { swr_free(&converter) }

  /// The silence that its packets begin with.
  package var delay: Time { format.timeBase.time(Int64(encoder.context.pointee.initial_padding)) }

  /// How many samples of each channel `send` takes. Only the last call may bring fewer.
  package var blockLength: Int {
    encoder.context.pointee.frame_size > 0 ? Int(encoder.context.pointee.frame_size) : 1024
  }

  /// Call only after `receive` returned nil.
  package func send(_ samples: [Float]) throws {
    let (frame, context) = (RawFrame(), encoder.context)
    let count = Int32(samples.count / format.channels)
    (frame.pointer.pointee.nb_samples, frame.pointer.pointee.pts) = (count, position)
    frame.pointer.pointee.format = context.pointee.sample_fmt.rawValue
    frame.pointer.pointee.sample_rate = context.pointee.sample_rate
    av_channel_layout_copy(&frame.pointer.pointee.ch_layout, &context.pointee.ch_layout)
    try encoder.check(av_frame_get_buffer(frame.pointer, 0))
    try samples.withUnsafeBytes { bytes in
      var input = bytes.baseAddress?.assumingMemoryBound(to: UInt8.self)
      try encoder.check(swr_convert(converter, frame.pointer.pointee.extended_data, count, &input, count))
    }
    position += Int64(count)
    try encoder.send(frame)
  }

  /// Makes `receive` give the packets still held back.
  package func finish() throws { try encoder.send(nil) }

  package func receive() throws -> Packet? { try encoder.receive() }
}
