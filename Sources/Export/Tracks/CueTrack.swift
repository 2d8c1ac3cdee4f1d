import Media
import TimelineModel

/// The subtitles or telemetry that fall inside a cut.
final class CueTrack: SideTrack {
  /// How long before the cut a cue may have begun and still be found.
  private static let lookBack: Time = Time(seconds: 60)

  let format: StreamFormat
  private let reader: TrackReader
  private let selection: Selection
  private let converter: SubtitleConverter?
  private var isEmpty: Bool = true
  private var hasEnded: Bool = false

  init(_ reader: TrackReader, format: StreamFormat, selection: Selection, converter: SubtitleConverter? = nil) throws {
    (self.reader, self.selection, self.converter) = (reader, selection, converter)
    self.format = converter?.format ?? format
    // In microseconds, as FFmpeg writes them, half an hour without a cue would overflow an MP4 sample's length.
    if reader.track.kind == .subtitle { self.format.timeBase = TimeBase(perSecond: 1000) }
    try reader.seek(before: selection.start - Self.lookBack)
  }

  func next() throws -> TimedPacket? {
    while !hasEnded, let item = try reader.next(), item.time < selection.end {
      guard item.time >= selection.start || item.time + item.duration > selection.start + .tolerance,
        let packet = converter == nil ? item.packet : converter?.convert(item.packet)
      else { continue }
      let start = max(item.time, selection.start)
      isEmpty = false
      return TimedPacket(
        packet: packet, time: start - selection.start, duration: min(item.time + item.duration, selection.end) - start)
    }
    hasEnded = true
    // MP4 drops a track that has no samples, so it gets one without text.
    guard isEmpty, format.codec == "mov_text" else { return nil }
    isEmpty = false
    return TimedPacket(packet: Packet(bytes: [0, 0]), time: .zero, duration: selection.length)
  }
}
