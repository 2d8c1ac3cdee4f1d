internal import CFFmpeg
import Support
import TimelineModel

/// A file known to hold video, with its first frame. Opening reads little, however long the file is.
package struct MediaFile: Sendable {
  /// A video track, the demuxer that has read its first frame, that frame, and the decoder's delay.
  private typealias Found = (track: Track, demuxer: Demuxer, frame: RawFrame, delay: Int)

  package private(set) var source: SourceFile
  /// FFmpeg's first name for the container, such as `mov` (MP4 too) or `matroska` (WebM too).
  package let format: String
  package let tracks: [Track]
  /// The first video track that has pictures, passing over covers, thumbnails and slides where there is a film.
  package let video: Track
  /// The size, format, traits and side data of the first frame. Its pixels are blank, unless it is `firstPicture`.
  package let firstFrame: VideoFrame
  /// The first frame with its pixels, if the file was opened to keep them.
  package let firstPicture: VideoFrame?
  /// What the container claims, which can be absent or absurd. `VideoIndex` has the truth.
  package let statedDuration: Time?
  package let statedFrameRate: Double?
  /// Whether it may tell where it was filmed, as far as opening it shows.
  package let hasLocation: Bool
  /// WebM keeps alpha in a stream beside the picture. Only an export decodes that, so `firstFrame` has none.
  package let hasSeparateAlpha: Bool
  /// The timestamp of the first frame shown.
  let firstTimestamp: Int64?
  /// How many frames the decoder holds back to reorder them.
  let decoderDelay: Int
  let containerTraits: ContainerTraits
  /// On the file's own clock.
  let statedChapters: [Chapter]

  package var path: FilePath { source.path }
  package var audioTracks: [Track] { tracks.filter { $0.kind == .audio } }

  package init(_ path: FilePath) throws { try self.init(SourceFile(path)) }

  /// A join holds hundreds of files, so only one that is about to be shown should keep its first picture.
  package init(_ source: SourceFile, keepsFirstPicture: Bool = false) throws {
    self.source = source
    let opened = try Demuxer(source, probing: .pictureOnly)
    format = opened.format
    statedChapters = opened.chapters
    hasLocation = opened.hasLocation
    tracks = opened.streams.map(Track.init)
    let found = try Self.findVideo(among: tracks.filter { $0.kind == .video }, in: opened)
    let stream = try found.demuxer.stream(found.track.number)
    let stamp = found.frame.pointer.pointee.pts
    video = found.track
    decoderDelay = found.delay
    hasSeparateAlpha = stream.hasSeparateAlpha
    containerTraits = ContainerTraits(stream)
    firstTimestamp = stamp == ff_no_timestamp ? nil : stamp
    let first = VideoFrame(found.frame, number: 0, container: containerTraits)
    // The container's own figures can be missing or false.
    try MediaLimits.check(width: first.size.width, height: first.size.height, of: source.path)
    firstPicture = keepsFirstPicture ? first : nil
    firstFrame = try firstPicture ?? first.blank()
    statedFrameRate =
      ff_stream_frame_rate(found.demuxer.context, stream).positiveValue ?? stream.pointee.r_frame_rate.positiveValue
    let microseconds = found.demuxer.context.pointee.duration
    statedDuration =
      stream.pointee.duration > 0
      ? video.timeBase.time(stream.pointee.duration)
      : microseconds > 0 ? Time(seconds: Double(microseconds) / 1e6) : nil
  }

  /// The same file for one job: every reader made from the result throws `Failure.cancelled` once that is cancelled.
  package func interruptible(by cancellation: Cancellation) -> MediaFile {
    var copy = self
    copy.source.cancellation = cancellation
    return copy
  }

  private static func findVideo(among videos: [Track], in opened: Demuxer) throws -> Found {
    let source = opened.source
    var unused: Demuxer? = opened
    var refusal: Failure?
    func open(_ track: Track) throws -> Found? {
      try MediaLimits.check(width: track.width, height: track.height, of: source.path)
      let demuxer = try unused.take() ?? Demuxer(source, probing: .pictureOnly)
      let listedFrames = avformat_index_get_entries_count(try demuxer.stream(track.number))
      try MediaLimits.check(frameCount: Int(listedFrames), of: source.path)
      do {
        return try decodeFirstFrame(demuxer, track: track.number).map { (track, demuxer, $0.0, $0.delay) }
      } catch {
        // Another track may have a codec that this FFmpeg decodes.
        refusal = refusal ?? Failure(error)
        return nil
      }
    }

    var stills: [Track] = []
    for track in videos {
      if videos.count > 1, try track.showsStills(in: source, among: videos) {
        stills.append(track)
      } else if let found = try open(track) {
        return found
      }
    }
    // A cover is no answer to a film that cannot be opened.
    if refusal == nil {
      for track in stills { if let found = try open(track) { return found } }
    }
    if videos.isEmpty { throw Failure.noVideo(in: source.path) }
    throw refusal ?? Failure(source.path, "its video is empty or too damaged to decode")
  }

  private static func decodeFirstFrame(_ demuxer: Demuxer, track: Int) throws -> (RawFrame, delay: Int)? {
    demuxer.keepOnly([track])
    var ahead: [Packet] = []
    while ahead.count < 5, let packet = try demuxer.read(track: track) { ahead.append(packet) }
    // Usually the first packet is the first frame, which spares decoding the several that reordering would wait for.
    if let first = ahead.first, first.isKeyframe, !first.isMasked, let time = first.pts,
      ahead.allSatisfy({ $0.pts ?? .min >= time })
    {
      var alone = [first]
      let found = try decodeFirstFrame(demuxer, track: track, threading: FF_THREAD_SLICE) { alone.popLast() }
      // An interlaced frame may have a second packet.
      if let found, ff_frame_is_interlaced(found.0.pointer) == 0 { return found }
    }
    return try decodeFirstFrame(demuxer, track: track, threading: FF_THREAD_FRAME) {
      ahead.isEmpty ? try demuxer.read(track: track) : ahead.removeFirst()
    }
  }

  private static func decodeFirstFrame(_ demuxer: Demuxer, track: Int, threading: Int32, next: () throws -> Packet?)
    throws -> (RawFrame, delay: Int)?
  {
    let decoder = try Decoder(demuxer, track: track) {
      $0.pointee.thread_count = Int32(min(Machine.cores + 1, PictureDecoder.mostThreads))
      $0.pointee.thread_type = threading
    }
    var hasKeyframe = false
    // Several minutes of video without one good frame: give up, rather than read a huge file to its end.
    for _ in 0..<20_000 {
      switch decoder.receive() {
      case .frame(let frame): return (frame, Int(decoder.context.pointee.has_b_frames))
      case .ended: return nil
      case .needsInput:
        let packet = try next()
        hasKeyframe = hasKeyframe || packet?.isKeyframe != false
        if hasKeyframe { decoder.send(packet) }
      }
    }
    return nil
  }
}
