import Support
import TimelineModel

/// Reads the packets of a sound, subtitle or data track, with their clip times. Owned by one thread.
package final class TrackReader {
  package struct Item {
    package let packet: Packet
    /// Negative for what comes before the first picture.
    package internal(set) var time: Time
    package internal(set) var duration: Time
    /// See `AudioOutline`.
    package let setup: Int
    let offset: Int64
  }

  private enum State {
    /// It will go to this time when a packet is next asked for.
    case seeking(Time)
    case reading(DemuxPass, DemuxPass.Lane)
    case ended
  }

  /// Sound that follows a gap may begin with packets that only prepare the decoder.
  private static let leadIn: Time = Time(seconds: 0.4)
  private static let longestOverlap: Time = Time(seconds: 1)
  /// A longer gap in the sound is sought across instead of being read through.
  private static let longestGapRead: Time = Time(seconds: 5)
  private static let grainSamples: [Codec: Int64] = [
    .aac: 1024, .ac3: 1536, .eac3: 256, .mp2: 1152, .mp3: 576, .dts: 256, .opus: 120, .alac: 4096,
  ]

  package let track: Track
  /// Nil for any track but sound, and until the file has been scanned.
  package let outline: AudioOutline?
  let source: TrackSource
  /// What each packet's length is a multiple of, where the container rounds times to milliseconds. It puts packets
  /// back on their very samples, so that a decoder and a copy agree on where they lie.
  private let grain: Time?
  private var state: State = .ended
  /// The part of the sound that is being read, or is next.
  private var part: AudioOutline.Part?
  /// The time of the last packet since the last seek.
  private var latest: Time?

  init(_ track: Track, source: TrackSource) {
    self.track = track
    self.source = source
    outline = source.index.audioTracks[track.number]
    let rate = track.codec == .opus ? 48_000 : track.sampleRate
    let isRounded = rate > 0 && track.timeBase.time(1) == .tolerance && outline?.hasSeveralSetups == false
    // FLAC's header begins with its shortest and its longest block.
    let block = track.codec == .flac ? Int64(track.configuration.twoByteNumber(at: 2)) : Self.grainSamples[track.codec]
    grain = isRounded ? block.map(TimeBase(perSecond: rate).time) : nil
    seek(before: .zero)
  }

  /// No packet comes before this time, as is known without reading. Nil if that is not known.
  package var silentUntil: Time? {
    guard case .seeking = state, let part else { return nil }
    return part.span.lowerBound - Self.leadIn
  }

  /// Makes `next` go on from a packet of sound at or before `time`, or from the first after it. It may be well before.
  package func seek(before time: Time) {
    leavePass()
    latest = nil
    part = outline?.part(from: time)
    state = outline != nil && part == nil ? .ended : .seeking(time)
  }

  /// The next packet of sound; nil at the end.
  package func next() throws -> Item? {
    let start = part?.span.lowerBound
    guard var item = try nextAsStored() else { return nil }
    if let start, let grain {
      func exact(_ length: Time) -> Time {
        let nearest = grain * (length / grain).rounded()
        return abs((nearest - length).ticks) <= Time.tolerance.ticks ? nearest : length
      }
      item.time = start + exact(item.time - start)
      item.duration = exact(item.duration)
    }
    return item
  }

  private func nextAsStored() throws -> Item? {
    if case .reading(_, let lane) = state, !lane.isOpen || lane.reader !== self { return try resume() }
    if case .seeking(let time) = state {
      let start = part?.span.lowerBound ?? time
      let latestAccepted = max(time, start + .tolerance)
      try enter(
        TrackSource.Goal(time: max(time, start - Self.leadIn), offset: part?.lastOffset ?? .max) {
          $0.time <= latestAccepted
        })
    }
    guard case .reading(let pass, _) = state, var item = try pass.take(track) else { return nil }
    while isMistimed(item, in: pass) {
      guard let following = try pass.take(track) else { return nil }
      item = following
    }
    latest = item.time
    if let part, item.time >= part.lastStart, item.offset >= part.lastOffset { moveOn(from: part, at: item.time) }
    return item
  }

  /// The packets of one cue; none if they cannot be found.
  package func packets(of cue: CueList.Cue) throws -> [Packet] {
    // A cue is sought by its offset, since several can have one time.
    try enter(TrackSource.Goal(time: cue.time, offset: cue.offset) { $0.offset <= cue.offset })
    defer { leavePass() }
    guard case .reading(let pass, _) = state else { return [] }
    var packets: [Packet] = []
    while packets.count < cue.packetCount, let item = try pass.take(track) {
      if !packets.isEmpty || (item.offset == cue.offset && item.packet.bytes.count == cue.size) {
        packets.append(item.packet)
      } else if item.offset > cue.offset, item.time > cue.time {
        break
      }
    }
    return packets
  }

  private func enter(_ goal: TrackSource.Goal) throws {
    let pass = try source.pass(for: track, goal: goal)
    guard let lane = pass.lane(of: track) else { return }
    lane.reader = self
    state = .reading(pass, lane)
  }

  /// A packet that is stored before a part but timed well inside or after it would silence all up to its time.
  private func isMistimed(_ item: Item, in pass: DemuxPass) -> Bool {
    guard let part, item.offset < part.firstOffset, item.time > part.span.lowerBound + Self.longestOverlap else {
      return false
    }
    // An edit list can play what is stored in any order.
    return pass.demuxer.format != "mov"
  }

  private func leavePass() {
    if case .reading(_, let lane) = state, lane.reader === self { lane.reader = nil }
    state = .ended
  }

  /// Moves on from a part whose last packet has been read, without searching the file for sound that is not there.
  private func moveOn(from finished: AudioOutline.Part, at time: Time) {
    part = outline?.part(from: max(finished.span.upperBound, finished.span.lowerBound + Time(ticks: 1)))
    guard let part else { return leavePass() }
    if part.span.lowerBound - max(time, finished.span.upperBound) > Self.longestGapRead {
      seek(before: part.span.lowerBound - Self.leadIn)
    }
  }

  /// Finds its way back after the pass went elsewhere.
  private func resume() throws -> Item? {
    let last = latest ?? .zero
    seek(before: last)
    while let item = try nextAsStored() {
      if item.time > last { return item }
    }
    return nil
  }
}
