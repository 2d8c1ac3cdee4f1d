internal import CFFmpeg
import Support
import TimelineModel

/// Decodes one sound track to interleaved floats that sit exactly at their clip times. Owned by one thread.
///
/// Where the track has nothing (before it starts, in gaps and damage, after its end) the result is silence. Its rate
/// and layout stay the same, however the track's change.
package final class AudioDecoder {
  /// The same track in the file before or after, across an `AudioHandover`.
  package struct Neighbour {
    let shift: Time
    let open: () throws -> TrackReader

    /// `shift` is added to its times.
    package init(shift: Time, open: @escaping () throws -> TrackReader) {
      self.shift = shift
      self.open = open
    }
  }

  /// Codecs that overlap or borrow from earlier packets need this much to settle.
  private static let preRoll: Time = Time(seconds: 0.2)

  package let sampleRate: Int
  package let layout: ChannelLayout
  /// Of all the sound that was asked for so far.
  package private(set) var layoutsMet: Set<ChannelLayout> = []
  /// How much of the sound that was asked for did not decode, and became silence.
  package private(set) var damagedLength: Time = .zero
  /// Their packets are decoded in one run with the track's own, from the next seek on.
  package var neighbours: (before: Neighbour?, after: Neighbour?)
  /// Whether surround sound that is mixed down stays as loud. It can then pass full scale, and needs a limiter.
  package var keepsLoudness: Bool = false
  /// How much later than its timestamps the sound is heard, from the next seek on.
  package var delay: Time = .zero
  private let reader: TrackReader
  private var reading: (reader: TrackReader, shift: Time)
  /// What is read when that ends.
  private var upcoming: ArraySlice<Neighbour> = []
  private let decoder: PacketDecoder
  /// Timestamps are often rounded or waver; only a larger disagreement is a real gap or overlap. In seconds.
  private let slack: Double
  private var resampler: Resampler?
  private var frames: ArraySlice<RawFrame> = []
  /// Decoded samples, and the number of the first one's sample frame, counted from time zero.
  private var buffer: [Float] = []
  private var bufferStart: Int = 0
  /// Whether `bufferStart` has been set by a timestamp since the last seek.
  private var isAnchored: Bool = false
  /// The number of the next sample frame to hand out.
  private var cursor: Int = 0
  private var hasReadAll: Bool = false

  /// `compresses` applies the gains that Dolby's packets state, as most players do.
  package init(_ reader: TrackReader, sampleRate: Int, layout: ChannelLayout, compresses: Bool = true) throws {
    self.sampleRate = sampleRate
    self.layout = layout
    self.reader = reader
    reading = (reader, .zero)
    slack = reader.track.hasWaveringTimes ? 0.03 : 0.008
    let format = try reader.source.format(of: reader.track)
    do {
      decoder = try PacketDecoder(format, outline: reader.outline, compresses: compresses)
    } catch {
      throw Failure(reader.source.file.path, "\(error)")
    }
  }

  /// Reads the file on its own, into the usual layout for so many channels.
  package convenience init(_ file: MediaFile, index: VideoIndex, track: Track, sampleRate: Int, channels: Int) throws {
    try self.init(
      TrackSource(file, index: index).reader(for: track), sampleRate: sampleRate,
      layout: ChannelLayout(usualFor: channels))
  }

  package var channels: Int { layout.count }

  /// Whether all of the track has been read, so that only silence can follow.
  package var isExhausted: Bool { hasReadAll && frames.isEmpty && buffer.isEmpty }

  package func seek(to heard: Time) throws {
    let time = heard - delay
    let first = time - Self.preRoll
    let isEarly = first < reader.outline?.parts.first?.span.lowerBound ?? .zero
    let own = Neighbour(shift: .zero) { [reader] in reader }
    upcoming = [isEarly ? neighbours.before : nil, own, neighbours.after].compactMap(\.self)[...]
    try readNextFile(from: first)
    decoder.flush()
    resampler = nil
    frames = []
    buffer = []
    isAnchored = false
    hasReadAll = false
    cursor = sampleFrame(at: time)
  }

  /// The next `count` sample frames.
  package func read(count: Int) throws -> [Float] {
    var samples: [Float] = []
    samples.reserveCapacity(count * channels)
    let end = cursor + count
    while cursor < end {
      let stale = min(buffer.count / channels, max(0, cursor - bufferStart))
      buffer.removeFirst(stale * channels)
      bufferStart += stale
      if buffer.isEmpty, try decodeMore(before: end) { continue }
      let silence = buffer.isEmpty ? end - cursor : min(end, bufferStart) - cursor
      let length = silence > 0 ? silence : min(end - cursor, buffer.count / channels)
      if silence > 0 {
        samples += repeatElement(0, count: length * channels)
      } else {
        samples += buffer[..<(length * channels)]
      }
      cursor += length
    }
    return samples
  }

  private func sampleFrame(at time: Time) -> Int { Int((time.seconds * Double(sampleRate)).rounded()) }

  /// Without a time, from its first packet.
  private func readNextFile(from time: Time? = nil) throws {
    guard let next = upcoming.popFirst() else { return }
    reading = (try next.open(), next.shift)
    reading.reader.seek(
      before: time.map { $0 - next.shift } ?? reading.reader.outline?.parts.first?.span.lowerBound ?? .zero)
  }

  /// Takes one step towards filling the empty buffer. False if there is no more sound before the sample frame `end`.
  private func decodeMore(before end: Int) throws -> Bool {
    if let frame = frames.popFirst() {
      fillBuffer(from: frame)
      return true
    }
    if hasReadAll, let last = resampler.take() {
      buffer = last.floats(from: nil)
      return true
    }
    guard !hasReadAll, reading.reader.silentUntil.map({ sampleFrame(at: $0 + reading.shift) }) ?? cursor < end else {
      return false
    }
    var item = try reading.reader.next()
    item?.time += reading.shift
    if item == nil, !upcoming.isEmpty {
      try readNextFile()
      return true
    }
    hasReadAll = item == nil
    if let item, item.duration > .zero, sampleFrame(at: item.time + item.duration + Self.preRoll) < cursor {
      return true
    }
    let errorsBefore = decoder.errorCount
    frames = decoder.decode(item)[...]
    if let item, decoder.errorCount > errorsBefore, sampleFrame(at: item.time + item.duration) > cursor {
      damagedLength += item.duration
    }
    return true
  }

  private func fillBuffer(from frame: RawFrame) {
    let decoded = frame.pointer.pointee
    let form = Resampler.Form(frame)
    if form != resampler?.input {
      resampler = Resampler(
        from: form, to: Resampler.Form(samples: AV_SAMPLE_FMT_FLT, rate: sampleRate, layout: layout),
        keepsLoudness: keepsLoudness)
      isAnchored = false
    }
    guard let resampler else { return }
    if decoded.pts != ff_no_timestamp {
      let stated = sampleFrame(at: Time(ticks: decoded.pts)) - resampler.delay
      if !isAnchored || abs(Double(stated - bufferStart)) > slack * Double(sampleRate) { bufferStart = stated }
      isAnchored = true
    }
    buffer = resampler.floats(from: frame)
    if bufferStart + buffer.count / channels > cursor { layoutsMet.insert(form.layout) }
  }
}
