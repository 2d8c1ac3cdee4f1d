internal import CFFmpeg
import Support
import TimelineModel

/// Writes one container to an open file. The caller interleaves the packets. Owned by one thread.
package final class Muxer {
  /// The container refused what it was given, as opposed to the disk failing.
  package struct Rejection: Error {
    package let reason: String
  }

  private let context: UnsafeMutablePointer<AVFormatContext>
  private let path: FilePath
  private let output: OutputStream
  /// MP4 reads its own output back to move the index to the front.
  private let readBack: OutputStream
  private var streams: [(stream: UnsafeMutablePointer<AVStream>, format: StreamFormat)] = []
  private var needsTrailer: Bool = false

  /// `format` is FFmpeg's name for the muxer. `path` is only for messages. With no descriptor nothing is stored.
  package init(format: String, descriptor: Int32?, path: FilePath, cancellation: Cancellation) throws {
    var created: UnsafeMutablePointer<AVFormatContext>?
    avformat_alloc_output_context2(&created, nil, format, "")
    guard let created else { throw Failure(path, "this FFmpeg cannot write \(format)") }
    context = created
    self.path = path
    output = OutputStream(descriptor: descriptor, isWriting: true, cancellation: cancellation)
    readBack = OutputStream(descriptor: descriptor, isWriting: false, cancellation: cancellation)
    context.pointee.pb = output.context
    context.pointee.opaque = UnsafeMutableRawPointer(readBack.context)
    context.pointee.io_open = { context, opened, _, flags, _ in
      guard flags & AVIO_FLAG_WRITE == 0 else { return -EPERM }
      opened?.pointee = context?.pointee.opaque.assumingMemoryBound(to: AVIOContext.self)
      return 0
    }
    context.pointee.io_close2 = { _, _ in 0 }
    // The caller places every track; a shift made here would be unknown to it.
    context.pointee.avoid_negative_ts = 0
    // FLAC and TrueHD in MP4, and the Dolby Vision and 360° boxes, need this.
    context.pointee.strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL
  }

  deinit {
    // Some muxers, such as GIF's, free the packet that they hold back only in their trailer.
    if needsTrailer {
      for stream in [output, readBack] { stream.abandon() }
      av_write_trailer(context)
    }
    avformat_free_context(context)
  }

  /// Whether a muxer takes such a track. Its table of codecs is not the whole truth, so a header is written too.
  package static func accepts(_ track: StreamFormat, format: String, options: [String: String]) -> Bool {
    guard let muxer = try? Muxer(format: format, descriptor: nil, path: FilePath(""), cancellation: Cancellation()),
      avformat_query_codec(muxer.context.pointee.oformat, track.parameters.pointee.codec_id, FF_COMPLIANCE_UNOFFICIAL)
        != 0
    else { return false }
    _ = muxer.add(track)
    return (try? muxer.start(metadata: Metadata(), chapters: [], options: options)) != nil
  }

  /// Returns the number of the new track.
  package func add(_ format: StreamFormat) -> Int {
    let stream = allocated(avformat_new_stream(context, nil))
    avcodec_parameters_copy(stream.pointee.codecpar, format.parameters)
    let parameters = format.parameters.pointee
    // A tag is kept where it means the same here: it tells ProRes flavours apart, and hvc1 from hev1.
    let tags = context.pointee.oformat.pointee.codec_tag
    if av_codec_get_id(tags, parameters.codec_tag) != parameters.codec_id,
      av_codec_get_tag(tags, parameters.codec_id) != 0
    {
      stream.pointee.codecpar.pointee.codec_tag = 0
    }
    stream.pointee.time_base = format.timeBase.rational
    stream.pointee.avg_frame_rate = format.frameRate
    stream.pointee.sample_aspect_ratio = parameters.sample_aspect_ratio
    stream.pointee.disposition = format.disposition
    var metadata = format.metadata
    if format.dolbyVision != nil, name == "mov" {
      metadata["handler_name"] = DolbyVisionBox.roomyName(ofHandler: metadata["handler_name"])
    }
    metadata.write(to: &stream.pointee.metadata)
    for (type, bytes) in format.sideData {
      ff_stream_add_side_data(stream, AVPacketSideDataType(type), bytes, bytes.count)
    }
    streams.append((stream, format))
    return streams.count - 1
  }

  /// Writes the header, which settles each track's time base.
  package func start(metadata: Metadata, chapters: [Chapter], options: [String: String]) throws {
    metadata.write(to: &context.pointee.metadata)
    let millisecond = TimeBase(perSecond: 1000)
    for (number, chapter) in chapters.enumerated() {
      let added = allocated(ff_add_chapter(context))
      added.pointee.id = Int64(number + 1)
      added.pointee.time_base = millisecond.rational
      added.pointee.start = millisecond.timestamp(chapter.start)
      added.pointee.end = millisecond.timestamp(chapter.end)
      chapter.metadata.write(to: &added.pointee.metadata)
    }
    // Only when it keeps to the standard does the MOV muxer pick a tag by the profile, as DNxHR and DV need.
    if needsTagByProfile { context.pointee.strict_std_compliance = FF_COMPLIANCE_NORMAL }
    defer { context.pointee.strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL }
    try check(withOptions(options) { avformat_write_header(context, &$0) })
  }

  package func timeBase(of track: Int) -> TimeBase { TimeBase(streams[track].stream.pointee.time_base) }

  /// What the caller must add to a track's times for them to be read back as it means them.
  package func timeOffset(of track: Int) -> Time {
    let isMatroska = ["matroska", "webm"].contains(name)
    return isMatroska && ff_matroska_adds_codec_delay == 0 ? streams[track].format.preSkip : .zero
  }

  /// The packet's timestamps are in the track's time base.
  package func write(_ packet: Packet, to track: Int) throws {
    packet.pointer.pointee.stream_index = Int32(track)
    packet.pointer.pointee.flags &= ~AV_PKT_FLAG_DISCARD
    needsTrailer = true
    // MXF wants each frame followed by exactly its own sound, and only its muxer knows where that is divided.
    let writeFrame = name == "mxf" ? av_interleaved_write_frame : av_write_frame
    try check(writeFrame(context, packet.pointer))
  }

  package func finish() throws {
    needsTrailer = false
    try check(av_write_trailer(context))
    if let descriptor = output.descriptor, let record = streams.first?.format.dolbyVision,
      ["mov", "mp4"].contains(name)
    {
      try DolbyVisionBox(record: record, hasRoom: name == "mov").write(to: descriptor, named: path)
    }
    if name == "mpegts" { try padTransportStream() }
  }

  /// Readers know a transport stream only by a long enough row of packets, so a tiny one gets empty packets.
  private func padTransportStream() throws {
    // A camcorder's packets have four more bytes in front.
    let prefix = [UInt8](repeating: 0, count: output.size.isMultiple(of: 188) ? 0 : 4)
    let empty = prefix + [0x47, 0x1F, 0xFF, 0x10] + repeatElement(0xFF, count: 184)
    while output.size < 4096 { try check(empty.withUnsafeBytes(output.write)) }
  }

  private var name: String { String(cString: context.pointee.oformat.pointee.name) }

  private var needsTagByProfile: Bool {
    name == "mov"
      && streams.contains { stream, format in
        [.dnxhd, .dv, .mpeg2, .rawVideo].contains(format.codec) && stream.pointee.codecpar.pointee.codec_tag == 0
      }
  }

  private func check(_ status: Int32) throws {
    try output.cancellation.check()
    if let code = output.error ?? readBack.error { throw Failure(path, "cannot write", errno: code) }
    if status < 0 { throw Rejection(reason: errorText(status)) }
  }
}
