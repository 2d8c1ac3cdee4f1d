internal import CFFmpeg
import Support
import TimelineModel

/// The raw facts from one pass over a file's packets, before any of them is interpreted.
struct PacketScan {
  struct Entry {
    let pts: Int64?
    let dts: Int64?
    let position: Int64
    let size: Int32
    let isKeyframe: Bool
    let isShown: Bool
    let isAuxiliary: Bool
    let order: BitstreamInspector.Order
  }

  private(set) var entries: [Entry] = []
  /// The stated length of the last frame stored.
  private(set) var lastDuration: Time = .zero
  /// By the number of an entry: how much sound is stored just before it, where that is seconds.
  private(set) var heldPictures: [Int: Time] = [:]
  let sides: SideScan
  private(set) var isCutShort: Bool = false
  let clockPeriod: Time?
  let hasDiscontinuousClock: Bool

  init(_ file: MediaFile, cancellation: Cancellation, progress: (Double) -> Void) throws {
    let file = file.interruptible(by: cancellation)
    let demuxer = try Demuxer(file.source)
    let stream = try demuxer.stream(file.video.number)
    hasDiscontinuousClock = demuxer.hasDiscontinuousClock
    let bits = Int64(stream.pointee.pts_wrap_bits)
    clockPeriod = (16..<48).contains(bits) ? file.video.timeBase.time(1 << bits) : nil
    let inspector = BitstreamInspector(file: file, demuxer: demuxer, stream: stream)
    if !inspector.needsPayload, Self.hasTrustworthySampleTable(demuxer, stream: stream) {
      demuxer.context.pointee.flags |= AVFMT_FLAG_NOPARSE
      demuxer.input.isHollow = true
    }
    sides = SideScan(file.tracks, readsBytes: !demuxer.input.isHollow)
    demuxer.keepOnly(sides.trackNumbers.union([file.video.number]))

    var limit = FrameLimitGuard(file)
    var latestEnd = Time.zero
    var count = 0
    let audioTrack = file.audioTracks.first?.number
    var audioSincePicture = Time.zero
    while let packet = try demuxer.read() {
      count += 1
      if count % 256 == 0 {
        try cancellation.check()
        if packet.position > 0 { progress(Double(packet.position) / Double(file.source.size)) }
      }
      if packet.track != file.video.number { try sides.add(packet, from: demuxer) }
      guard file.tracks.indices.contains(packet.track) else { continue }
      let track = file.tracks[packet.track]
      let end = (packet.pts ?? packet.dts).map { track.timeBase.time($0) + track.timeBase.time(packet.duration) }
      latestEnd = max(latestEnd, end ?? .zero)
      if track.number == audioTrack { audioSincePicture += track.timeBase.time(packet.duration) }
      guard track.number == file.video.number else { continue }
      if audioSincePicture > VideoIndex.longestPause * 0.5 { heldPictures[entries.count] = audioSincePicture }
      audioSincePicture = .zero
      // The piece of a sample that a cut-short MP4 ends with.
      if demuxer.format == "mov", packet.pointer.pointee.flags & AV_PKT_FLAG_CORRUPT != 0 { continue }
      try limit.admit(packet)
      let (isVisible, order) = inspector.inspect(packet)
      entries.append(
        Entry(
          pts: packet.pts, dts: packet.dts, position: packet.position, size: packet.pointer.pointee.size,
          isKeyframe: packet.isKeyframe, isShown: isVisible && !packet.isMasked, isAuxiliary: !isVisible, order: order))
      if isVisible, !packet.isMasked { lastDuration = track.timeBase.time(packet.duration) }
    }
    isCutShort = Self.isCutShort(demuxer, stream: stream, latestEnd: latestEnd)
  }

  /// A whole MP4 lists every sample in its header, so an hour can be indexed without reading the samples.
  static func hasTrustworthySampleTable(_ demuxer: Demuxer, stream: UnsafeMutablePointer<AVStream>) -> Bool {
    let count = avformat_index_get_entries_count(stream)
    // A fragmented file states fewer samples than it has, and keeps its tables between them.
    guard demuxer.format == "mov", count > 0, stream.pointee.nb_frames >= Int64(count), !demuxer.source.isFragmentedMP4
    else {
      return false
    }
    // With no table of keyframes, every sample claims to be one.
    return Codec(stream.pointee.codecpar.pointee.codec_id).isIntraOnly
      || (0..<count).contains { avformat_index_get_entry(stream, $0).map { $0.pointee.flags & AVINDEX_KEYFRAME } == 0 }
  }

  private static func isCutShort(_ demuxer: Demuxer, stream: UnsafeMutablePointer<AVStream>, latestEnd: Time) -> Bool {
    let size = demuxer.source.size
    switch demuxer.format {
    case "mov":
      let last = avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1)?.pointee
      return last.map { $0.pos > size - Int64($0.size) } ?? false
    case "mpegts":
      return [188, 192, 204].allSatisfy { size % $0 != 0 }
    case "avi":
      return latestEnd + Time(seconds: 1) < TimeBase(stream.pointee.time_base).time(stream.pointee.nb_frames)
    default:
      // Subtitles and chapters can outlast the picture and the sound, so only a wide gap counts.
      let stated = Double(demuxer.context.pointee.duration) / 1e6
      return demuxer.format == "matroska"
        ? demuxer.source.endsInsideMatroskaSegment : latestEnd.seconds + 1 < stated * 0.9
    }
  }
}
