internal import CFFmpeg
import Support
import TimelineModel

/// The tracks of one file beside its picture, and the few demuxers that all their readers share. Owned by one thread.
///
/// Readers that move in step are served by one pass over the file, however many they are.
package final class TrackSource {
  /// A point that a reader wants to go to.
  struct Goal {
    let time: Time
    /// A packet of the track at or after that time is known to be stored here, so reading must not begin later.
    let offset: Int64
    /// Whether the first packet found is early enough.
    let accepts: (TrackReader.Item) -> Bool
  }

  /// Each holds all of an MP4's tables.
  private static let mostPasses: Int = 3
  /// Containers miss when they seek, so each further try begins this many seconds earlier.
  private static let retreats: [Double] = [0, 1, 4, 16, 64]
  /// Reading this far is quicker than seeking.
  private static let shortestSeek: Time = Time(seconds: 2)

  /// Those of the header, and then the late ones.
  package let tracks: [Track]
  package let index: SideIndex
  let file: SourceFile
  let clock: ClockMap
  let cancellation: Cancellation?
  private let picture: (file: MediaFile, index: VideoIndex)?
  /// The tracks that have had a reader, or expect one.
  private var carried: [Int: Track] = [:]
  /// The one used last comes last.
  private var passes: [DemuxPass] = []

  package init(_ file: MediaFile, index: VideoIndex, cancellation: Cancellation? = nil) {
    tracks = file.tracks + index.sides.lateTracks
    self.index = index.sides
    self.file = file.source
    clock = index.clock
    self.cancellation = cancellation
    picture = (file, index)
  }

  /// Scans a file that has no picture. Its clip times are its timestamps.
  package init(scanningAudio file: SourceFile, cancellation: Cancellation) throws {
    let demuxer = try Demuxer(file, probing: .audio)
    tracks = demuxer.streams.map(Track.init)
    if demuxer.format == "mov" {
      demuxer.context.pointee.flags |= AVFMT_FLAG_NOPARSE
      demuxer.input.isHollow = true
    }
    let scan = SideScan(tracks, readsBytes: !demuxer.input.isHollow)
    while let packet = try demuxer.read() {
      try cancellation.check()
      // What a hollow read finds beyond the end of a cut-short file.
      if packet.pointer.pointee.flags & AV_PKT_FLAG_CORRUPT == 0 { try scan.add(packet, from: demuxer) }
    }
    clock = ClockMap(origin: .zero)
    index = scan.index(clock: clock)
    self.file = file
    self.cancellation = cancellation
    picture = nil
  }

  init(_ sound: SoundFile) {
    tracks = sound.tracks
    index = sound.index
    file = sound.source
    clock = ClockMap(origin: .zero)
    cancellation = nil
    picture = nil
  }

  /// Says that a track will get a reader, so that passes which begin before then can serve it too.
  package func expect(_ track: Track) { carried[track.number] = track }

  /// Reads nothing until a packet is asked for. Make or expect all readers before that, so that one pass can serve them.
  package func reader(for track: Track) -> TrackReader {
    expect(track)
    return TrackReader(track, source: self)
  }

  /// What the file's header says about a track.
  package func format(of track: Track) throws -> StreamFormat {
    if index.lateTracks.contains(where: { $0.number == track.number }) { return StreamFormat(late: track) }
    return StreamFormat(try (passes.last ?? idlePass()).demuxer.stream(track.number))
  }

  /// A pass whose next packet of `track` is one that `goal` accepts, or the track's first.
  func pass(for track: Track, goal: Goal) throws -> DemuxPass {
    let nearEnough = min(
      goal.time - Self.shortestSeek, keyframe(before: goal.time, offset: goal.offset)?.time ?? goal.time)
    for pass in passes.reversed() where pass.reached >= nearEnough && pass.hasYetToPass(goal, of: track) {
      if try pass.peek(track).map(goal.accepts) == true { return use(pass) }
    }
    let pass = use(try idlePass())
    for seconds in Self.retreats where goal.time.seconds > seconds {
      guard jump(pass, to: goal.time - Time(seconds: seconds), offset: goal.offset, track: track) else { break }
      if let item = try pass.peek(track), item.packet.pts != nil, goal.accepts(item) { return pass }
    }
    if pass.hasMoved { pass.demuxer = try openDemuxer() }
    pass.restart(carrying: carried, at: nil, offset: -1)
    return pass
  }

  private func use(_ pass: DemuxPass) -> DemuxPass {
    passes = passes.filter { $0 !== pass } + [pass]
    return pass
  }

  /// One that no reader is on, or a new one, or else the one that was used longest ago.
  private func idlePass() throws -> DemuxPass {
    if let idle = passes.first(where: \.isIdle) { return idle }
    guard passes.count < Self.mostPasses else { return passes[0] }
    return use(DemuxPass(try openDemuxer(), index: index, clock: clock, cancellation: cancellation))
  }

  private func openDemuxer() throws -> Demuxer { try Demuxer(file, probing: picture == nil ? .audio : .quick) }

  private func jump(_ pass: DemuxPass, to time: Time, offset: Int64, track: Track) -> Bool {
    guard let video = picture?.file.video, let keyframe = keyframe(before: time, offset: offset) else {
      pass.restart(carrying: carried, at: time, offset: -1)
      return pass.demuxer.seek(to: time, of: track, clock: clock)
    }
    // Most containers index only their video keyframes, and need that track to be read while they seek.
    pass.demuxer.keepOnly(Set(carried.keys).union([video.number]))
    defer { pass.restart(carrying: carried, at: keyframe.time, offset: keyframe.record.position) }
    return keyframe.record.position <= offset && pass.demuxer.seek(to: keyframe.record, of: video)
  }

  /// The last one that is shown by `time` and stored by `offset`. Nil where a track is sought by its own times.
  private func keyframe(before time: Time, offset: Int64) -> (record: PacketRecord, time: Time)? {
    guard let (file, index) = picture, !index.isEstimate, file.format != "mov" else { return nil }
    var number = index.startingPacket(forFrame: index.frames.frame(at: time))
    // In a program stream, a frame that shares its pack with the one before has no offset to seek to.
    let usableOffsets = (file.format == "mpeg" ? 0 : Int64.min)...max(0, offset)
    while number > 0, !index.packets[number].isKeyframe || !usableOffsets.contains(index.packets[number].position) {
      number -= 1
    }
    let record = index.packets[number]
    return (record, index.frames.start(of: record.frame ?? 0))
  }
}
