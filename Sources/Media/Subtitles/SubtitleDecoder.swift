internal import CFFmpeg
import Support

/// What one cue shows.
struct DecodedCue {
  /// As libass takes them: `ReadOrder,Layer,Style,Name,MarginL,MarginR,MarginV,Effect,Text`.
  var events: [String] = []
  /// Placed on a screen of the size `canvas`.
  var pictures: [SubtitleOverlay] = []
  var canvas: PixelSize?
}

/// Decodes subtitles of any codec, text to ASS and pictures to bitmaps. Owned by one thread.
final class SubtitleDecoder {
  let decoder: Decoder

  init(_ format: StreamFormat) throws {
    decoder = try Decoder(codec: format.parameters.pointee.codec_id) { context in
      avcodec_parameters_to_context(context, format.parameters)
      context.pointee.pkt_timebase = format.timeBase.rational
    }
  }

  /// For the texts of a subtitle file.
  init(_ codec: Codec) throws {
    _ = silenceFFmpeg
    decoder = try Decoder(codec: codec.id) { $0.pointee.pkt_timebase = TimeBase(perSecond: 1000).rational }
  }

  /// Nil if the packet is damaged, or is not the last of its cue.
  func withSubtitle<Result>(of packet: Packet, _ body: (inout AVSubtitle) -> Result?) -> Result? {
    let codec = Codec(decoder.context.pointee.codec_id)
    if codec.isTextSubtitle { packet.replaceBytes(with: PlainCue.escaped(Array(packet.bytes), codec: codec)) }
    var subtitle = AVSubtitle()
    var isComplete: Int32 = 0
    guard avcodec_decode_subtitle2(decoder.context, &subtitle, &isComplete, packet.pointer) >= 0, isComplete != 0 else {
      return nil
    }
    defer { avsubtitle_free(&subtitle) }
    return body(&subtitle)
  }

  func decode(_ packet: Packet) -> DecodedCue? {
    withSubtitle(of: packet) { subtitle in
      let rects = (0..<Int(subtitle.num_rects)).compactMap { subtitle.rects[$0]?.pointee }
      let canvas = PixelSize(width: Int(decoder.context.pointee.width), height: Int(decoder.context.pointee.height))
      return DecodedCue(
        events: rects.compactMap { String(optional: $0.ass) }, pictures: rects.compactMap(Self.picture),
        canvas: min(canvas.width, canvas.height) > 0 ? canvas : nil)
    }
  }

  private static func picture(of rect: AVSubtitleRect) -> SubtitleOverlay? {
    let side = 0...Int32(MediaLimits.pictureSide)
    guard rect.type == SUBTITLE_BITMAP, rect.w > 0, rect.h > 0,
      [rect.x, rect.y, rect.w, rect.h].allSatisfy(side.contains),
      let numbers = rect.data.0, let colours = rect.data.1
    else { return nil }
    let palette = (0..<256).map { number -> UInt32 in
      guard number < rect.nb_colors else { return 0 }
      let colour = UnsafeRawPointer(colours).loadUnaligned(fromByteOffset: 4 * number, as: UInt32.self)
      return (colour | 0xFF00_0000).faded(to: colour >> 24)
    }
    let bitmap = Bitmap(size: PixelSize(width: Int(rect.w), height: Int(rect.h)))
    for y in 0..<bitmap.size.height {
      let row = bitmap.row(y)
      for x in 0..<bitmap.size.width { row[x] = palette[Int(numbers[y * Int(rect.linesize.0) + x])] }
    }
    return SubtitleOverlay(bitmap: bitmap, x: Int(rect.x), y: Int(rect.y))
  }
}
