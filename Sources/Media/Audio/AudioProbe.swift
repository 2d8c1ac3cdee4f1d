internal import CFFmpeg
import TimelineModel

/// Decodes a moment of a sound track, to learn what is really there. Owned by one thread.
package struct AudioProbe {
  /// Longer than TrueHD goes without a packet that a decoder can start at.
  private static let length: Time = Time(seconds: 0.2)
  /// The first packets may lack those that they borrow from.
  private static let settlingPackets: Int = 2
  private static let fewestPackets: Int = 6

  /// The header that is true of this moment; nil if nothing decoded.
  package private(set) var format: StreamFormat?
  /// Whether a packet was refused after the decoder had settled.
  package private(set) var isDamaged: Bool = false
  /// False if the track has too few packets there to judge it by.
  package private(set) var hasPackets: Bool = false

  /// Looks at the sound from `time` on, in one setup. Nil if no decoder opens for it.
  package init?(_ reader: TrackReader, header: StreamFormat, at time: Time, setup: Int) throws {
    guard let decoder = try? PacketDecoder(header, outline: reader.outline) else { return nil }
    reader.seek(before: time)
    var packets = 0
    var lastFrame: RawFrame?
    while let item = try reader.next() {
      guard item.time + item.duration >= time else { continue }
      if item.time > time + Self.length, packets >= Self.fewestPackets || item.setup != setup { break }
      guard item.setup == setup, !item.packet.bytes.isEmpty else { continue }
      let errorsBefore = decoder.errorCount
      let frames = decoder.decode(item)
      packets += 1
      if lastFrame != nil, packets > Self.settlingPackets, decoder.errorCount > errorsBefore { isDamaged = true }
      lastFrame = frames.last ?? lastFrame
      hasPackets = packets >= Self.fewestPackets && item.time >= time + Self.length * 0.6
    }
    guard let frame = lastFrame?.pointer, let context = decoder.context else { return }
    let found = StreamFormat(copying: header)
    found.parameters.pointee.sample_rate = frame.pointee.sample_rate
    found.parameters.pointee.profile = context.profile
    found.parameters.pointee.bits_per_raw_sample = context.bits_per_raw_sample
    found.parameters.pointee.frame_size = frame.pointee.nb_samples
    av_channel_layout_copy(&found.parameters.pointee.ch_layout, &frame.pointee.ch_layout)
    if let outline = reader.outline, outline.hasSeveralSetups {
      found.adopt(outline.configurations[setup])
      found.parameters.pointee.bit_rate = context.bit_rate
    }
    format = found
  }
}
