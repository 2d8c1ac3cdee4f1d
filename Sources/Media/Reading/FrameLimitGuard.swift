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

    // Two forecasts of the whole file's frames. Either can be wrong, but hardly both by the same amount.
    let bySize = Double(count) * Double(file.source.size) / Double(packet.position)
    let byDuration = forecast(atRate: Double(count - 1) / ((time ?? .zero) - (firstTime ?? .zero)).seconds)
    let limit = Double(MediaLimits.frames)
    if byDuration.frames > limit * (1 + byDuration.error), abs(bySize / byDuration.frames - 1) < 0.1 {
      let frames = Int(min(byDuration.frames, 1e15))
      throw Failure(file.path, "has about \(frames) frames; the limit is \(MediaLimits.frames)")
    }
    if bySize > limit * 0.9 { try countFrames() }
  }

  /// The frames that fill the stated duration, and the share by which that may be too many.
  private func forecast(atRate measured: Double) -> (frames: Double, error: Double) {
    let seconds = file.statedDuration?.seconds ?? 0
    // Timestamps are rounded, so a stated rate that they bear out is the more exact. Sound can outlast the picture.
    guard let stated = file.statedFrameRate, abs(measured / stated - 1) < 0.001, file.tracks.count == 1 else {
      return ((seconds * measured).rounded(), 0.005)
    }
    return ((seconds * stated).rounded(), 0)
  }

  /// Settles it by a pass that stores nothing.
  private mutating func countFrames() throws {
    hasCounted = true
    let demuxer = try Demuxer(videoOf: file)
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
