internal import CFFmpeg
import Support
import TimelineModel

/// Watches a scan, and refuses a file of too many frames long before the scan would have stored them all.
struct FrameLimitGuard {
  /// Enough frames to tell how long and how large they are on average.
  private static let framesBetweenChecks: Int = 50_000

  private let file: MediaFile
  private var count: Int = 0
  private var firstTime: Time?
  private var hasCounted: Bool = false

  init(_ file: MediaFile) { self.file = file }

  /// Takes each packet of the video in turn.
  mutating func admit(_ packet: Packet) throws {
    count += 1
    try MediaLimits.check(frameCount: count, of: file.path)
    let time = (packet.pts ?? packet.dts).map(file.video.timeBase.time)
    firstTime = firstTime ?? time
    guard count.isMultiple(of: Self.framesBetweenChecks), !hasCounted, packet.position > 0 else { return }

    // Two independent forecasts of the whole file's frames.
    let bySize = Double(count) * Double(file.source.size) / Double(packet.position)
    let byDuration = Double(count) * ((file.statedDuration ?? .zero) / ((time ?? .zero) - (firstTime ?? .zero)))
    let limit = Double(MediaLimits.frames)
    // Either can be wrong, but hardly both by the same amount.
    if byDuration > limit * 1.005, abs(bySize / byDuration - 1) < 0.1 {
      throw Failure(file.path, "has about \(Int(byDuration / 1000) * 1000) frames; the limit is \(MediaLimits.frames)")
    }
    if bySize > limit * 0.9 { try countFrames() }
  }

  /// Settles it by a pass that stores nothing.
  private mutating func countFrames() throws {
    hasCounted = true
    let demuxer = try Demuxer(file.source)
    demuxer.keepOnly([file.video.number])
    // A Y4M's frames are all of one size, so FFmpeg has counted them by a division.
    if demuxer.format == "yuv4mpegpipe" {
      return try MediaLimits.check(frameCount: Int(demuxer.stream(file.video.number).pointee.duration), of: file.path)
    }
    // One packet serves throughout, as making ten million would take longer than reading them.
    let owner = Packet()
    defer { withExtendedLifetime(owner) {} }
    let packet = owner.pointer
    var total = 0
    while av_read_frame(demuxer.context, packet) >= 0 {
      if packet.pointee.stream_index == file.video.number { total += 1 }
      av_packet_unref(packet)
      try MediaLimits.check(frameCount: total, of: file.path)
    }
  }
}
