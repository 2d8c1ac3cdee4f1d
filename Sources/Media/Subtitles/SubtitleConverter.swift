internal import CFFmpeg
import Support

/// Rewrites text subtitles in another codec. Owned by one thread.
package final class SubtitleConverter {
  /// The track that this converter makes.
  package let format: StreamFormat
  private let decoder: Decoder
  private let encoder: Encoder

  package init(_ original: StreamFormat, to recipe: EncoderRecipe) throws {
    decoder = try Decoder(codec: original.parameters.pointee.codec_id) { context in
      avcodec_parameters_to_context(context, original.parameters)
      context.pointee.pkt_timebase = original.timeBase.rational
    }
    let decoded = decoder.context.pointee
    encoder = try Encoder(recipe) { context, _ in
      context.pointee.time_base = TimeBase(perSecond: 1000).rational
      // The styles, which every text codec passes on in ASS form.
      guard let header = decoded.subtitle_header else { return }
      let copy = allocated(av_mallocz(Int(decoded.subtitle_header_size) + 1))
      copy.copyMemory(from: header, byteCount: Int(decoded.subtitle_header_size))
      context.pointee.subtitle_header = copy.assumingMemoryBound(to: UInt8.self)
      context.pointee.subtitle_header_size = decoded.subtitle_header_size
    }
    format = StreamFormat(encoder, replacing: original)
    format.timeBase = TimeBase(perSecond: 1000)
  }

  /// The cue without its times. Nil if it is empty or damaged.
  package func convert(_ packet: Packet) -> Packet? {
    var cue = AVSubtitle()
    var isComplete: Int32 = 0
    guard avcodec_decode_subtitle2(decoder.context, &cue, &isComplete, packet.pointer) >= 0, isComplete != 0 else {
      return nil
    }
    defer { avsubtitle_free(&cue) }
    guard cue.num_rects > 0 else { return nil }
    cue.start_display_time = 0
    var buffer = [UInt8](repeating: 0, count: 4096 + 8 * min(packet.bytes.count, 1 << 20))
    let size = avcodec_encode_subtitle(encoder.context, &buffer, Int32(buffer.count), &cue)
    return size > 0 ? Packet(bytes: Array(buffer.prefix(Int(size)))) : nil
  }
}
