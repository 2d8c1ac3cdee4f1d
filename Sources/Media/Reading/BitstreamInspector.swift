internal import CFFmpeg

/// Reads from a video packet what containers do not say: whether it shows a frame, and in which order.
final class BitstreamInspector {
  /// Display order, for files that store no display times.
  enum Order {
    /// Shown after the B-frames that follow it.
    case reference
    case bidirectional
    /// H.264 and HEVC: shown by ascending count. The count starts again at an instantaneous refresh.
    case counted(Int32)
  }

  private let codec: AVCodecID
  private let parser: UnsafeMutablePointer<AVCodecParserContext>?
  private var context: UnsafeMutablePointer<AVCodecContext>?
  private let reorders: Bool
  /// The field of the last packet, if it began a frame with one.
  private var firstField: AVPictureStructure?

  init(file: MediaFile, demuxer: Demuxer, stream: UnsafeMutablePointer<AVStream>) {
    codec = stream.pointee.codecpar.pointee.codec_id
    reorders = file.decoderDelay > 0
    let mayHoldFields = codec == AV_CODEC_ID_H264 && file.firstFrame.traits.field != nil
    let mayLackTimes = !demuxer.describesItsTracks && reorders
    parser = mayHoldFields || mayLackTimes ? ff_parser_init(codec) : nil
    parser?.pointee.flags |= PARSER_FLAG_COMPLETE_FRAMES
    context = allocated(avcodec_alloc_context3(nil))
    avcodec_parameters_to_context(context, stream.pointee.codecpar)
  }

  deinit {
    av_parser_close(parser)
    avcodec_free_context(&context)
  }

  var needsPayload: Bool { parser != nil || codec == AV_CODEC_ID_VP8 || codec == AV_CODEC_ID_VP9 }

  func inspect(_ packet: Packet) -> (isShown: Bool, order: Order) {
    guard !packet.bytes.isEmpty else { return (false, .reference) }
    if codec == AV_CODEC_ID_VP8 { return (packet.bytes[0] & 0x10 != 0, .reference) }
    if codec == AV_CODEC_ID_VP9 { return (Self.showsVP9Frame(packet.bytes), .reference) }
    guard let parser else { return (true, .reference) }
    var output: UnsafeMutablePointer<UInt8>? = nil
    var outputSize: Int32 = 0
    av_parser_parse2(
      parser, context, &output, &outputSize, packet.pointer.pointee.data, packet.pointer.pointee.size,
      ff_no_timestamp, ff_no_timestamp, -1)
    if codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC {
      let structure = parser.pointee.picture_structure
      let isField = structure == AV_PICTURE_STRUCTURE_TOP_FIELD || structure == AV_PICTURE_STRUCTURE_BOTTOM_FIELD
      // The H.264 decoder joins two field packets into one frame. A packet that holds both reads as its first.
      let isSecondField = codec == AV_CODEC_ID_H264 && isField && firstField != nil && firstField != structure
      firstField = isField && !isSecondField ? structure : nil
      return (!isSecondField, .counted(parser.pointee.output_picture_number))
    }
    // DivX packs a B-frame in with the frame before, and the decoder shows it on the tiny placeholder that follows.
    let isPlaceholder = codec == AV_CODEC_ID_MPEG4 && reorders && packet.bytes.count <= 8
    let isBidirectional = parser.pointee.pict_type == Int32(AV_PICTURE_TYPE_B.rawValue)
    return (true, isBidirectional || isPlaceholder ? .bidirectional : .reference)
  }

  private static func showsVP9Frame(_ bytes: UnsafeBufferPointer<UInt8>) -> Bool {
    // A superframe bundles hidden frames with a shown one.
    if bytes[bytes.count - 1] & 0xE0 == 0xC0 { return true }
    // After the marker and the profile: show_existing_frame, frame_type, show_frame. Profile 3 has one more bit first.
    let flags = bytes[0] & 0x30 == 0x30 ? bytes[0] << 1 : bytes[0]
    return flags & 0b1010 != 0
  }
}
