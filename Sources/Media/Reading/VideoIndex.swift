import Support
import TimelineModel

/// One packet of the video track, as the scan found it.
package struct PacketRecord: Sendable {
  /// The frame that it shows, or -1 when it shows none.
  var frameNumber: Int32 = -1
  package let size: Int32
  let position: Int64
  /// As stored, in the track's time base: decode time where the container has one, else display time.
  let seekTimestamp: Int64
  package let isKeyframe: Bool
  /// It has no picture of its own, but its neighbours need it: an invisible reference frame, or a second field.
  package let isAuxiliary: Bool

  /// Nil for packets that are decoded but never shown: masked by an edit list, invisible, or a second field.
  package var frame: Int? { frameNumber < 0 ? nil : Int(frameNumber) }
}

/// Where each frame of a file is, and when it is shown.
package struct VideoIndex: Sendable {
  /// A longer step of a broadcast-style clock is a splice in the stream, not a pause.
  package static let longestPause: Time = Time(seconds: 10)

  package let frames: FrameIndex
  /// Every video packet in decode order. Empty while the index is an estimate.
  package let packets: [PacketRecord]
  /// What the user should know about the file, such as that it was cut short.
  package let notices: [String]
  let packetOfFrame: [Int32]
  let clock: ClockMap
  /// The most frames that are decoded before, but shown after, any one frame.
  package let reorderDepth: Int
  var sides: SideIndex = SideIndex()

  package var isEstimate: Bool { packets.isEmpty }

  /// The number of the packet that shows `frame`.
  package func packet(ofFrame frame: Int) -> Int {
    packetOfFrame.isEmpty ? 0 : Int(packetOfFrame[frame.clamped(to: 0...packetOfFrame.count - 1)])
  }

  /// The number of the packet where decoding must start to reach `frame`.
  package func startingPacket(forFrame frame: Int) -> Int {
    var number = packet(ofFrame: frames.keyframe(atOrBefore: frame))
    // Frame 0 need not be a real keyframe: an edit list can mask the frames that lead up to it.
    while number > 0, !packets[number].isKeyframe { number -= 1 }
    guard frames.keyframe(atOrBefore: frame) == 0 else { return number }
    return packets.prefix(number).firstIndex(where: \.isKeyframe) ?? number
  }
}

extension VideoIndex {
  /// Evenly spaced frames from what the container states, to work with until the scan ends. Nil if that is absurd.
  package init?(estimating file: MediaFile) {
    let rate = file.statedFrameRate.flatMap { (1...500).contains($0) ? $0 : nil } ?? 30
    guard let duration = file.statedDuration, let first = file.firstTimestamp else { return nil }
    let count = (duration.seconds * rate).rounded()
    guard count >= 1, count <= Double(min(Int64(MediaLimits.frames), file.source.size / 8)) else { return nil }
    // The real keyframes are unknown. These only tell readers when a seek beats decoding onwards.
    let keyframes = Array(stride(from: 0, to: Int(count), by: Int(rate * 4)))
    guard let frames = FrameIndex(frameCount: Int(count), framesPerSecond: rate, keyframes: keyframes) else {
      return nil
    }
    self.init(
      frames: frames, packets: [], notices: [], packetOfFrame: [],
      clock: ClockMap(origin: file.video.timeBase.time(first)), reorderDepth: file.decoderDelay)
  }

  /// Whether scanning `file` reads its header alone.
  package static func comesFromHeader(of file: MediaFile) throws -> Bool {
    let demuxer = try Demuxer(file.source)
    let stream = try demuxer.stream(file.video.number)
    return !BitstreamInspector(file: file, demuxer: demuxer, stream: stream).needsPayload
      && PacketScan.hasTrustworthySampleTable(demuxer, stream: stream)
  }

  /// Reads through the file once. `progress` gets the share done, on the calling thread.
  package init(
    scanning file: MediaFile, cancellation: Cancellation = Cancellation(), progress: (Double) -> Void = { _ in }
  ) throws {
    self = try IndexBuilder(file: file, scan: PacketScan(file, cancellation: cancellation, progress: progress)).build()
  }
}
