internal import CFFmpeg
import Support
import TimelineModel

/// A file known to hold video, with its first frame. Opening reads little, however long the file is.
package final class MediaFile: Sendable {
  package let source: SourceFile
  /// FFmpeg's first name for the container, such as `mov` (MP4 too) or `matroska` (WebM too).
  package let format: String
  package let tracks: [Track]
  /// The first video track that has a picture and is not cover art.
  package let video: Track
  package let firstFrame: VideoFrame
  /// What the container claims, which can be absent or absurd. `VideoIndex` has the truth.
  package let statedDuration: Time?
  package let statedFrameRate: Double?
  /// The timestamp of the first frame shown.
  let firstTimestamp: Int64?
  /// How many frames the decoder holds back to reorder them.
  let decoderDelay: Int
  let containerTraits: ContainerTraits

  package var path: FilePath { source.path }
  package var soundTracks: [Track] { tracks.filter { $0.kind == .audio } }

  package convenience init(_ path: FilePath) throws { try self.init(SourceFile(path)) }

  package init(_ source: SourceFile) throws {
    self.source = source
    var demuxer = try Demuxer(source, probing: .pictureOnly)
    format = demuxer.format
    tracks = demuxer.streams.map(Track.init)
    var refusal: Failure?
    for (attempt, track) in tracks.filter({ $0.kind == .video }).enumerated() {
      guard max(track.width, track.height) <= MediaLimits.pictureSide else {
        throw Failure(
          source.path, "the picture is \(track.width)x\(track.height); the limit is \(MediaLimits.pictureSide) a side")
      }
      if attempt > 0 { demuxer = try Demuxer(source, probing: .pictureOnly) }
      do {
        guard let (raw, delay) = try Self.decodeFirstFrame(demuxer, track: track.number) else { continue }
        let stream = try demuxer.stream(track.number)
        video = track
        decoderDelay = delay
        containerTraits = ContainerTraits(stream)
        firstTimestamp = raw.pointer.pointee.pts == ff_no_timestamp ? nil : raw.pointer.pointee.pts
        firstFrame = VideoFrame(raw, number: 0, container: containerTraits)
        statedFrameRate =
          ff_stream_frame_rate(demuxer.context, stream).positiveValue ?? stream.pointee.r_frame_rate.positiveValue
        let whole = demuxer.context.pointee.duration
        statedDuration =
          stream.pointee.duration > 0
          ? track.timeBase.time(stream.pointee.duration) : whole > 0 ? Time(seconds: Double(whole) / 1e6) : nil
        return
      } catch {
        refusal = refusal ?? Failure(error)
      }
    }
    let hasVideoTrack = tracks.contains { $0.kind == .video }
    throw refusal
      ?? Failure(source.path, hasVideoTrack ? "its video is empty or too damaged to decode" : "has no video")
  }

  private init(_ other: MediaFile, readingFrom source: SourceFile) {
    self.source = source
    format = other.format
    tracks = other.tracks
    video = other.video
    firstFrame = other.firstFrame
    statedDuration = other.statedDuration
    statedFrameRate = other.statedFrameRate
    firstTimestamp = other.firstTimestamp
    decoderDelay = other.decoderDelay
    containerTraits = other.containerTraits
  }

  /// The same file for one job: every reader made from the result throws `Failure.cancelled` once that is cancelled.
  package func interruptible(by cancellation: Cancellation) -> MediaFile {
    MediaFile(self, readingFrom: source.interruptible(by: cancellation))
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
      $0.pointee.thread_count = 0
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
