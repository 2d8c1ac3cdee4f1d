internal import CFFmpeg
import TimelineModel

/// Decodes the packets of one sound track, starting afresh wherever its setup changes. Owned by one thread.
final class PacketDecoder {
  /// How many packets were refused as damaged.
  private(set) var errorCount: Int = 0
  private let format: StreamFormat
  private let outline: AudioOutline?
  private let compresses: Bool
  private var decoder: Decoder?
  private var setup: Int
  private var hasStarted: Bool = false

  /// Throws if the track cannot be decoded at all.
  init(_ format: StreamFormat, outline: AudioOutline?, compresses: Bool = true) throws {
    self.compresses = compresses
    self.format = StreamFormat(copying: format)
    self.outline = outline
    setup = outline?.parts.first?.setup ?? 0
    decoder = try open()
  }

  /// Describes the last frame.
  var context: AVCodecContext? { decoder?.context.pointee }

  func flush() {
    // A flush leaves a part of a block in DVD's decoder, and makes FFmpeg 8's for Dolby stop applying the gains.
    if [.pcmDVD, .ac3, .eac3].contains(format.codec) { decoder = try? open() } else { decoder?.flush() }
    hasStarted = false
  }

  /// Frames are stamped with their clip time, in ticks. Nil asks for the frames that are still held back.
  func decode(_ item: TrackReader.Item?) -> [RawFrame] {
    if let item, item.setup != setup {
      setup = item.setup
      decoder = try? open()
    }
    if let item, !hasStarted, outline?.canStartDecoding(at: item.offset) == false { return [] }
    hasStarted = true
    // To FFmpeg an empty packet means the end of the stream.
    guard item?.packet.bytes.isEmpty != true else { return [] }
    item?.packet.pts = item?.time.ticks
    item?.packet.dts = nil
    guard let decoder, avcodec_send_packet(decoder.context, item?.packet.pointer) >= 0 else {
      errorCount += 1
      return []
    }
    var frames: [RawFrame] = []
    while case .frame(let frame) = decoder.receive() { frames.append(frame) }
    return frames
  }

  private func open() throws -> Decoder {
    if let outline, outline.hasSeveralSetups { format.adopt(outline.configurations[setup]) }
    return try Decoder(codec: format.parameters.pointee.codec_id) { context in
      avcodec_parameters_to_context(context, format.parameters)
      if !compresses { av_opt_set_double(context, "drc_scale", 0, AV_OPT_SEARCH_CHILDREN) }
      context.pointee.pkt_timebase = AVRational(num: 1, den: Int32(Time.ticksPerSecond))
    }
  }
}
