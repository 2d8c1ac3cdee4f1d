import EditModel
import Media
import Support
import TimelineModel

/// Writes one plan, with all its tracks, through one muxer. Owned by one thread.
final class CutWriter {
  /// The index needs more room than was left for it.
  struct IndexOverflow: Error {}

  let picture: PictureTrack
  let stamps: FrameStamps
  let notices: [String]
  private let job: CutJob
  private let muxer: Muxer
  let sides: Interleaver
  private let videoTrack: Int
  /// Where the first picture is on the file's clock, in containers that have no negative times.
  private let lead: Time
  private(set) var pictureBytes: Int = 0
  /// The bytes left for an MP4's index. Nil where the muxer makes room for it at the end.
  private let indexRoom: Int?
  private let camera: CameraBoxes?
  private let descriptor: Int32
  private var framesWritten: Int = 0

  /// Writes the header.
  init(_ job: CutJob, plan: CutPlan, descriptor: Int32) throws {
    let container = job.container
    let composition = plan.composition
    let picture = try PictureTrack(job, plan: plan)
    func makeStamps(_ timeBase: TimeBase) -> FrameStamps {
      // Reordered frames can be told apart only by their times.
      FrameStamps(
        plan.schedule, timeBase: timeBase, reorderDepth: picture.reorderDepth,
        allowsEqual: container.allowsEqualTimes && picture.reorderDepth == 0)
    }
    let needsDecodeLead = !container.hasNegativeDecodeTimes
    let decodeLead =
      needsDecodeLead ? picture.format.timeBase.time(makeStamps(picture.format.timeBase).decodeDelay) : .zero
    let audioStart = container.family == .avi ? .zero - decodeLead : .zero
    if plan.encodedFrames > plan.copiedFrames { try job.rehearseLevels(of: composition, audioStart: audioStart) }
    let others = try SideTracks(job, composition: composition, audioStart: audioStart)

    let metadata = job.tags(for: composition)
    let opening = try job.source(composition.stretches[0].source).contents
    picture.format.metadata["timecode"] = opening.timecode
    picture.format.metadata.advanceTimecode(
      by: composition.stretches[0].sourceSpan.lowerBound, frameStep: opening.frameStep)
    picture.format.metadata.removeStaleTags()
    if job.options.removesLocation(of: composition) { picture.format.metadata.removeLocation() }

    muxer = try Muxer(format: container.muxer, descriptor: descriptor, path: job.path, cancellation: job.cancellation)
    videoTrack = muxer.add(picture.format)
    sides = try Interleaver(others.tracks, muxer: muxer, container: container)
    // Whole milliseconds, which every such container can state exactly.
    let audioLead = Time.tolerance * (sides.audibleLead / .tolerance).rounded(.up)
    lead = container.family == .avi ? decodeLead : max(decodeLead, audioLead)
    let chapters = try job.chapters(in: composition, lead: lead)
    // MP4 has two forms of tags. One holds the keys of phones and cameras; the other, cover art.
    let keepsCustomTags = !others.hasCoverArt && metadata.keys.contains { $0.hasPrefix("com.") }
    camera = try job.cameraBoxes(for: composition)
    indexRoom = others.hasCoverArt ? nil : job.indexRoom(for: plan, sideTracks: others.tracks.count, camera: camera)
    let options = container.muxerOptions(keepsCustomTags: keepsCustomTags, indexRoom: indexRoom)
    try muxer.start(metadata: metadata, chapters: chapters, options: options)
    stamps = makeStamps(muxer.timeBase(of: videoTrack))
    self.job = job
    self.descriptor = descriptor
    self.picture = picture
    notices = others.notices
  }

  /// Writes the packets and the index. `progress` gets the share done.
  func write(progress: (Double) throws -> Void) throws {
    try picture.write { packet, position in
      pictureBytes += packet.bytes.count
      try write(packet, position: position)
      try progress(picture.shareDone)
    }
    try sides.write(through: nil, lead: lead)
    do {
      try muxer.finish()
    } catch is Muxer.Rejection where indexRoom != nil {
      throw IndexOverflow()
    }
    if indexRoom != nil, try camera?.add(toFile: descriptor, named: job.path) == false { throw IndexOverflow() }
  }

  private func write(_ packet: Packet, position: Int?) throws {
    let offset = stamps.timeBase.timestamp(lead)
    let decodeStamp = stamps[framesWritten] - stamps.decodeDelay
    try writeSideTracks(before: stamps.timeBase.time(decodeStamp))
    // An invisible frame takes the time of the next frame, which it serves.
    let shown = position ?? framesWritten
    // MP4 takes the length of the track from the packet stored last, whichever frame that is.
    let isLastSample = job.container.family == .quickTime && framesWritten == stamps.count - 1
    packet.pts = stamps[shown] + offset
    packet.dts = decodeStamp + offset
    packet.duration = job.container.family == .ogg ? 1 : stamps.duration(of: isLastSample ? framesWritten : shown)
    try muxer.write(packet, to: videoTrack)
    guard let position else { return }
    if job.container.family == .ogg { try repeatFrame(at: position) }
    framesWritten += 1
  }

  /// Writes what goes before the picture that is decoded at `time`.
  private func writeSideTracks(before time: Time) throws {
    switch job.container.family {
    case .mxf:
      // It stores each frame with the sound that is heard while a frame of that number is shown, the picture first.
      if framesWritten > 0 { try sides.write(through: stamps.time(of: framesWritten) - .tolerance, lead: lead) }
    case .flash:
      // All its tracks are in one order of decoding.
      try sides.write(through: time, lead: lead)
    default:
      // Pre-roll goes first: some players take the first packet's time for the start of the file.
      try sides.write(through: max(.zero, time), lead: lead)
    }
  }

  /// Theora holds a picture by following it with empty packets.
  private func repeatFrame(at position: Int) throws {
    for stamp in (stamps[position]..<stamps[position + 1]).dropFirst() {
      let packet = Packet(bytes: [], isKeyframe: false)
      packet.pts = stamp
      packet.dts = stamp
      packet.duration = 1
      try muxer.write(packet, to: videoTrack)
    }
  }
}

extension CutJob {
  /// Nil if there are none, or they would be false of a redrawn picture. They name the very camera, so they go with
  /// the location.
  fileprivate func cameraBoxes(for composition: Composition) throws -> CameraBoxes? {
    guard !redraws, !options.removesLocation(of: composition) else { return nil }
    let isWhole =
      composition.stretches.count == 1 && !composition.isRetimed && !cutsAway(from: main.id, in: composition)
    let boxes = try CameraBoxes(of: file, keepsHighlights: isWhole)
    return boxes.isEmpty ? nil : boxes
  }

  /// Generous room for an MP4's index. Nil unless a camera's boxes need it, or what may stay unused is a trifle beside
  /// the file.
  fileprivate func indexRoom(for plan: CutPlan, sideTracks: Int, camera: CameraBoxes?) -> Int? {
    guard container.family == .quickTime, plan.mayReserveIndex, options.byteLimit == nil else { return nil }
    let bytesPerSample = 32
    let sidePacketsPerSecond = 50.0
    let samples =
      plan.schedule.frameCount + sideTracks * Int(plan.composition.length.seconds * sidePacketsPerSecond)
    let room = (16 << 10) + samples * bytesPerSample
    if let camera { return room + camera.room }
    return room * 100 < plan.copiedBytes(in: sources) ? room : nil
  }
}
