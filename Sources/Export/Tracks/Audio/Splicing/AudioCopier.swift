import Media
import TimelineModel

/// The packets of a sound track that lie inside a span. Beyond an edge that is not cut, they cover it, and those before
/// it that a decoder needs to settle come too. Owned by one thread.
final class AudioCopier {
  /// Not every player stops at a track's stated end, so a last packet that lies mostly this far beyond it is dropped.
  private static let longestOverhang: Time = Time(seconds: 0.05)
  /// Reading begins this long before the span, which is more than any codec needs to settle.
  private static let leadIn: Time = Time(seconds: 0.4)
  /// In seconds. MP3 borrows bits from earlier packets, a TrueHD decoder can start only at some of them, and a WMA
  /// decoder drops its first two.
  private static let settlingTimes: [Codec: Double] = [
    .opus: 0.08, .mp3: 0.06, .trueHD: 0.11, .wma1: 0.093, .wma2: 0.093,
  ]

  private let format: StreamFormat
  private let sampleSize: Int?
  private let reader: TrackReader
  private let setup: Int?
  private let copied: CopiedSpan
  private var queue: [TimedPacket] = []
  private var latest: Time?

  /// With a `setup`, packets of any other are passed over.
  init(_ reader: TrackReader, format: StreamFormat, setup: Int?, copying copied: CopiedSpan) throws {
    self.format = format
    sampleSize = format.sampleSize
    self.reader = reader
    self.setup = setup
    self.copied = copied
    let settling = Self.settlingTime(of: format)
    reader.seek(before: copied.origin + span.lowerBound - (copied.isCutAtStart ? .zero : Self.leadIn))
    while let item = try read() {
      dropPreRoll(ifSilentUntil: min(item.time, span.lowerBound))
      queue.append(item)
      if item.time > span.lowerBound { break }
      while queue.count > (settling == nil ? 1 : 2), queue[1].time <= span.lowerBound - (settling ?? .zero) {
        queue.removeFirst()
      }
    }
    dropPreRoll(ifSilentUntil: span.lowerBound)
    if copied.isCutAtStart, sampleSize == nil { queue.removeAll { $0.time < span.lowerBound } }
  }

  /// In the result's time.
  private var span: Range<Time> { copied.span }

  /// When the first packet starts; nil if the span has no sound.
  private var start: Time? {
    queue.first.flatMap {
      $0.time >= span.upperBound ? nil : sampleSize == nil ? $0.time : max($0.time, span.lowerBound)
    }
  }

  /// Drops the pre-roll, for containers whose tracks all start together. False unless a packet starts just then.
  func startWithoutPreRoll() -> Bool {
    let slack = Time(seconds: 0.008)
    if sampleSize == nil { queue.removeAll { $0.time < span.lowerBound - slack } }
    return start.map { $0 < span.lowerBound + slack } ?? false
  }

  /// In order of time; nil at the end.
  func next() throws -> TimedPacket? {
    guard var item = try queue.isEmpty ? read() : queue.removeFirst(), item.time < span.upperBound else { return nil }
    if let sampleSize { return try slice(item, sampleSize: sampleSize) ?? next() }
    let overhang = item.time + item.duration - span.upperBound
    guard overhang > .zero else { return item }
    if copied.isCutAtEnd { return nil }
    // After its last packet, a WMA decoder gives another packet's worth.
    let heard = format.isWMA ? overhang + item.duration : overhang
    if heard > Self.longestOverhang, heard > item.duration * 0.5, item.time > span.lowerBound { return nil }
    item.endAudio(at: span.upperBound, codec: format.codec)
    return item
  }

  /// Nil for codecs whose packets stand alone. The others need at least one packet.
  private static func settlingTime(of format: StreamFormat) -> Time? {
    if format.sampleSize != nil || [.flac, .alac].contains(format.codec) { return nil }
    return Time(seconds: settlingTimes[format.codec] ?? 0)
  }

  /// Readers skip pre-roll by counting samples, so a gap in it would cost as much of the sound that follows.
  private func dropPreRoll(ifSilentUntil time: Time) {
    guard let last = queue.last else { return }
    // MP4 expresses a gap by stretching the packet before it. Stated lengths can also be rounded or missing.
    let fixedLength = setup == nil ? nil : format.packetLength
    let length = fixedLength ?? last.duration
    let slack = fixedLength == nil ? 0.03 : 0.005
    if length > .zero, last.time + length + Time(seconds: slack) < time { queue = [] }
  }

  private func read() throws -> TimedPacket? {
    while reader.silentUntil.map({ $0 - copied.origin < span.upperBound }) ?? true, let item = try reader.next() {
      let time = item.time - copied.origin
      guard item.setup == setup ?? item.setup else {
        if time >= span.upperBound { break }
        continue
      }
      // Where edits or spliced streams overlap, the earlier sound wins.
      guard time >= latest ?? time, !item.packet.bytes.isEmpty else { continue }
      if item.packet.isMasked, latest != nil, time > span.lowerBound { continue }
      // A packet of unstated length is taken to be as long as the one before.
      let step = min(time - (latest ?? time), Self.leadIn)
      latest = time
      return TimedPacket(packet: item.packet, time: time, duration: item.duration > .zero ? item.duration : step)
    }
    return nil
  }

  /// Uncompressed sound is cut at the very sample. Nil if none of the packet is left.
  private func slice(_ item: TimedPacket, sampleSize: Int) -> TimedPacket? {
    let sample = TimeBase(perSecond: format.sampleRate)
    let count = item.packet.bytes.count / sampleSize
    let first = Int(clamping: sample.timestamp(span.lowerBound - item.time)).clamped(to: 0...count)
    let limit = Int(clamping: sample.timestamp(span.upperBound - item.time)).clamped(to: first...count)
    guard limit > first else { return nil }
    if limit - first < count {
      item.packet.replaceBytes(with: Array(item.packet.bytes[(first * sampleSize)..<(limit * sampleSize)]))
    }
    return TimedPacket(
      packet: item.packet, time: max(span.lowerBound, item.time + sample.time(Int64(first))),
      duration: sample.time(Int64(limit - first)))
  }
}

extension TimedPacket {
  /// Marks what it holds beyond `end` as not to be played.
  mutating func endAudio(at end: Time, codec: Codec) {
    let overhang = time + duration - end
    guard overhang > .zero else { return }
    duration -= overhang
    if codec == .opus { packet.discardLastSamples(Int(TimeBase(perSecond: 48_000).timestamp(overhang))) }
  }
}

extension StreamFormat {
  var isWMA: Bool { codec == .wma1 || codec == .wma2 }
}
