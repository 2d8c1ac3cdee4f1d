internal import CFFmpeg
import Support
import TimelineModel

/// Reads the packets of one file. Owned by one thread; open one for each reader.
final class Demuxer {
  enum Probing {
    /// Trusts the header of containers that describe their tracks well. Enough for decoding.
    case quick
    /// Like `quick`, but an MP4's sound tracks seem empty. Their tables are most of a long file's header.
    case pictureOnly
    /// Also decodes a little of each track, so that all parameters are known. Needed for copying tracks.
    case thorough
    /// Like `quick`, but takes a file that can hold only sound.
    case audio
  }

  /// The containers that hold their own media. Playlists and scripts, which name other files, are not here.
  private static let formats: Set<Substring> = [
    "mov", "matroska", "mpegts", "avi", "flv", "live_flv", "ogg", "asf", "mpeg", "mpegvideo", "mxf", "nut", "gif",
    "apng", "ivf", "h264", "hevc", "m4v", "dv", "yuv4mpegpipe", "rm", "obu", "av1", "wtv", "mjpeg", "h263", "vc1",
  ]

  /// The same for sound alone.
  private static let soundFormats: Set<Substring> = [
    "wav", "w64", "mp3", "flac", "aac", "aiff", "caf", "au", "wv", "ape", "tta", "ac3", "eac3", "amr", "mpc8",
  ]

  let source: SourceFile
  let context: UnsafeMutablePointer<AVFormatContext>
  /// FFmpeg's first name for the container, such as `mov` or `matroska`.
  let format: String
  let input: SourceStream

  init(_ source: SourceFile, probing: Probing = .quick) throws {
    _ = silenceFFmpeg
    self.source = source
    input = SourceStream(source)
    let kind = probing == .audio ? "sound" : "video"
    var probed: UnsafePointer<AVInputFormat>?
    guard av_probe_input_buffer2(input.context, &probed, "", nil, 0, 0) >= 0, let found = probed?.pointee else {
      throw input.failure ?? Failure(source.path, "is not a \(kind) file")
    }
    let name = String(cString: found.name).prefix { $0 != "," }
    guard Self.formats.contains(name) || (probing == .audio && Self.soundFormats.contains(name)) else {
      throw Failure(
        source.path, "has no \(kind) of its own: it is \(String(optional: found.long_name) ?? String(name))")
    }
    format = String(name)
    try MediaLimits.checkHeader(of: source, format: format)
    if probing == .pictureOnly, name == "mov" {
      input.hiddenBoxes = source.audioTablePositions
      input.restart()
    }

    var opening = avformat_alloc_context()
    opening?.pointee.pb = input.context
    opening?.pointee.io_open = { _, _, _, _, _ in -EPERM }
    // Well over the limit, so that a file past the limit can be told from a damaged one.
    opening?.pointee.max_streams = Int32(MediaLimits.tracks * 16)
    // The index unwraps clocks itself; FFmpeg's guess would depend on where reading began.
    opening?.pointee.correct_ts_overflow = 0
    let status = avformat_open_input(&opening, "", probed, nil)
    guard status >= 0, let opened = opening else {
      if let failure = input.failure { throw failure }
      // This is how FFmpeg says that `max_streams` was passed.
      if status == -ENOMEM {
        throw Failure(source.path, "has far more than \(MediaLimits.tracks) tracks, or is damaged")
      }
      let isUnfinished = name == "mov" && status == ff_error_invalid_data
      throw Failure(
        source.path,
        isUnfinished
          ? "is an unfinished or damaged recording: its index (the moov box) is missing or unreadable"
          : "is unfinished or damaged: \(errorText(status))")
    }
    context = opened
    try checkTrackCount()
    // When FFmpeg goes on to probe, it forgets a size that it cannot decode.
    for track in describesItsTracks ? [] : streams.map(Track.init) where track.kind == .video {
      try MediaLimits.check(width: track.width, height: track.height, of: source.path)
    }
    if probing == .thorough || !describesItsTracks { avformat_find_stream_info(context, nil) }
    if let failure = input.failure { throw failure }
    // Some containers show their tracks only as they are read.
    try checkTrackCount()
  }

  private func checkTrackCount() throws {
    guard trackCount <= MediaLimits.tracks else {
      throw Failure(source.path, "has \(trackCount) tracks; the limit is \(MediaLimits.tracks)")
    }
  }

  deinit { release(context, with: avformat_close_input) }

  var trackCount: Int { Int(context.pointee.nb_streams) }
  var describesItsTracks: Bool { format == "mov" || format == "matroska" }
  /// Broadcast-style streams: their clocks may jump, so only offsets are reliable.
  var hasDiscontinuousClock: Bool { context.pointee.iformat.pointee.flags & AVFMT_TS_DISCONT != 0 && format != "ogg" }
  var seeksByByte: Bool { hasDiscontinuousClock || context.pointee.iformat.pointee.flags & AVFMT_NOTIMESTAMPS != 0 }

  var streams: [UnsafeMutablePointer<AVStream>] { (0..<trackCount).compactMap { context.pointee.streams[$0] } }

  func stream(_ track: Int) throws -> UnsafeMutablePointer<AVStream> {
    guard (0..<trackCount).contains(track), let stream = context.pointee.streams[track] else {
      throw Failure(source.path, "has no track \(track)")
    }
    return stream
  }

  /// What the header claims. Nil if it says nothing, and FFmpeg has had to guess.
  func statedLength(of track: Track) throws -> Time? {
    let length = try stream(track.number).pointee.duration
    let isStated = context.pointee.duration_estimation_method == AVFMT_DURATION_FROM_STREAM
    return isStated && length > 0 ? track.timeBase.time(length) : nil
  }

  /// Lets the container skip the data of all other tracks.
  func keepOnly(_ tracks: Set<Int>) {
    for stream in streams {
      stream.pointee.discard = tracks.contains(Int(stream.pointee.index)) ? AVDISCARD_DEFAULT : AVDISCARD_ALL
    }
  }

  /// The next packet, or nil at the end. Damaged parts are passed over; a failing disk throws.
  func read() throws -> Packet? {
    let packet = Packet()
    for _ in 0..<1000 {
      let status = av_read_frame(context, packet.pointer)
      if let failure = input.failure { throw failure }
      if status >= 0 {
        if packet.duration == 0, format == "mov" { try restoreLength(of: packet) }
        // Ogg's reader takes the padding at the end off the last packet, and can get a length below zero, unsigned.
        if format == "ogg", packet.duration > Int32.max { packet.duration = 0 }
        return packet
      }
      if status == ff_error_end { break }
    }
    return nil
  }

  /// FFmpeg loses the length of the last packet of an MP4's sound if that starts late. The track's end tells it.
  private func restoreLength(of packet: Packet) throws {
    let stream = try stream(packet.track).pointee
    guard stream.codecpar.pointee.codec_type == AVMEDIA_TYPE_AUDIO, let pts = packet.pts, stream.start_time > 0 else {
      return
    }
    let rest = stream.start_time &+ stream.duration &- pts
    if rest > 0, TimeBase(stream.time_base).time(rest) < Time(seconds: 1) { packet.duration = rest }
  }

  func read(track: Int) throws -> Packet? {
    while let packet = try read() {
      if packet.track == track { return packet }
    }
    return nil
  }

  /// Asks for the keyframe at or before `timestamp`. Containers miss, so check where it landed.
  func seek(track: Int, to timestamp: Int64) -> Bool {
    av_seek_frame(context, Int32(track), timestamp, AVSEEK_FLAG_BACKWARD) >= 0
  }

  func seek(toByte offset: Int64) -> Bool { av_seek_frame(context, -1, offset, AVSEEK_FLAG_BYTE) >= 0 }
}
