import Support
import TimelineModel

/// Reads the packets of a sound, subtitle or data track, with their clip times. Owned by one thread.
package final class TrackReader {
  package struct Item {
    package let packet: Packet
    /// Negative for what comes before the first picture.
    package let time: Time
    package let duration: Time
  }

  package let track: Track
  private let file: MediaFile
  private let index: VideoIndex
  private let cancellation: Cancellation?
  private(set) var demuxer: Demuxer
  private var pending: Item?
  private var expected: Time = .zero
  private var position: Int64 = 0

  package init(_ file: MediaFile, index: VideoIndex, track: Track, cancellation: Cancellation? = nil) throws {
    (self.file, self.index, self.track, self.cancellation) = (file, index, track, cancellation)
    demuxer = try Demuxer(file.source)
    demuxer.keepOnly([track.number])
  }

  package func next() throws -> Item? {
    defer { pending = nil }
    return try pending ?? read()
  }

  /// Makes `next` go on from a packet at or before `time`, or from the track's first. It may be well before.
  package func seek(before time: Time) throws {
    for secondsBack in [0.0, 1, 4, 16, 64] where time.seconds > secondsBack {
      guard jump(to: time - Time(seconds: secondsBack)) else { break }
      pending = try read()
      if let pending, pending.time <= time, pending.packet.pts != nil { return }
    }
    demuxer = try Demuxer(file.source)
    demuxer.keepOnly([track.number])
    (pending, expected, position) = (nil, .zero, 0)
  }

  private func jump(to time: Time) -> Bool {
    if index.isEstimate || file.format == "mov" { return demuxer.seek(to: time, of: track, clock: index.clock) }
    // Most containers index only their video keyframes, and need that track to be read while they seek.
    demuxer.keepOnly([track.number, file.video.number])
    defer { demuxer.keepOnly([track.number]) }
    let record = index.packets[index.startingPacket(forFrame: index.frames.frame(at: time))]
    position = record.position
    return demuxer.seek(to: record, of: file.video)
  }

  private func read() throws -> Item? {
    demuxer.input.cancellation = cancellation
    let packet = try demuxer.read(track: track.number)
    try cancellation?.check()
    guard let packet else { return nil }
    if packet.position >= 0 { position = packet.position }
    let time =
      (packet.pts ?? packet.dts).map { index.clock.time(of: track.timeBase.time($0), at: position) } ?? expected
    let duration = track.timeBase.time(packet.duration)
    expected = time + duration
    return Item(packet: packet, time: time, duration: duration)
  }
}
