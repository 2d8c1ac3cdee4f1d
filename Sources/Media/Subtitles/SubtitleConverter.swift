internal import CFFmpeg
import Support

/// Rewrites text subtitles in another codec. Owned by one thread.
package final class SubtitleConverter {
  /// The track that this converter makes.
  package let format: StreamFormat
  private let source: SubtitleDecoder
  private let encoder: Encoder

  package init(_ original: StreamFormat, to codec: Codec) throws {
    source = try SubtitleDecoder(original)
    let decoded = source.decoder.context.pointee
    encoder = try Encoder(EncoderRecipe(codec.name)) { context, _ in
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
    source.withSubtitle(of: packet) { cue in
      guard cue.num_rects > 0 else { return nil }
      cue.start_display_time = 0
      var buffer = [UInt8](repeating: 0, count: 4096 + 8 * min(packet.bytes.count, 1 << 20))
      let size = avcodec_encode_subtitle(encoder.context, &buffer, Int32(buffer.count), &cue)
      return size > 0 ? Packet(bytes: PlainCue.unescaped(Array(buffer.prefix(Int(size))), codec: format.codec)) : nil
    }
  }
}
