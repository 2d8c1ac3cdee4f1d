import EditModel
import Media
import TimelineModel

/// The subtitles or telemetry that fall inside a composition.
final class CueTrack: SideTrack {
  /// How long before a stretch a cue may have begun and still be found.
  private static let lookBack: Time = Time(seconds: 60)
  /// A seek in a sparse track may read much of the file, so shorter gaps are read through.
  private static let shortestSeek: Time = Time(seconds: 600)
  private static let mostOpenCues: Int = 1000

  let format: StreamFormat
  private let reader: TrackReader
  private let composition: Composition
  private let converter: SubtitleConverter?
  private var place: Int = 0
  private var isPlaced: Bool = false
  /// Cues already read: those that this stretch has yet to look at, and those that outlast it.
  private var carried: ArraySlice<TrackReader.Item> = []
  private var outlasting: [TrackReader.Item] = []
  private var isEmpty: Bool = true

  init(_ reader: TrackReader, format: StreamFormat, composition: Composition, converter: SubtitleConverter? = nil) {
    (self.reader, self.composition, self.converter) = (reader, composition, converter)
    self.format = converter?.format ?? format
    // In microseconds, as FFmpeg writes them, half an hour without a cue would overflow an MP4 sample's length.
    if reader.track.kind == .subtitle { self.format.timeBase = TimeBase(perSecond: 1000) }
  }

  func next() throws -> TimedPacket? {
    while place < composition.stretches.count {
      if let item = try next(in: composition.stretches[place]) {
        isEmpty = false
        return item
      }
      (place, isPlaced) = (place + 1, false)
    }
    // MP4 drops a track that has no samples, so it gets one without text.
    guard isEmpty, format.codec == .timedText else { return nil }
    isEmpty = false
    return TimedPacket(packet: Packet(bytes: [0, 0]), time: .zero, duration: composition.length)
  }

  /// Finding the cues could mean reading the whole file, so this goes by the header, or by usual dialogue.
  func weight(over length: Time) -> Weight {
    Weight(bytes: length.seconds * Double(format.bitRate ?? 200) / 8, packets: length.seconds)
  }

  private func next(in stretch: Composition.Stretch) throws -> TimedPacket? {
    let (first, limit) = (stretch.sourceSpan.lowerBound, stretch.sourceSpan.upperBound)
    if !isPlaced {
      let gap = place > 0 ? first - composition.stretches[place - 1].sourceSpan.upperBound : nil
      let readsOn = gap.map { (.zero..<Self.shortestSeek).contains($0) } ?? false
      if !readsOn { try reader.seek(before: first - Self.lookBack) }
      (carried, outlasting, isPlaced) = (readsOn ? outlasting[...] + carried : [], [], true)
    }
    while let item = try carried.popFirst() ?? reader.next() {
      let end = item.time + item.duration
      if item.time >= limit || (end > limit && outlasting.count < Self.mostOpenCues) { outlasting.append(item) }
      guard item.time < limit else { break }
      guard item.time >= first || end > first + .tolerance,
        let packet = converter == nil ? item.packet : converter?.convert(item.packet)
      else { continue }
      let start = max(item.time, first)
      return TimedPacket(packet: packet, time: start - stretch.origin, duration: min(end, limit) - start)
    }
    return nil
  }
}
