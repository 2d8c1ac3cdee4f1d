import EditModel
import Media
import TimelineModel

/// Which frames of a cut are copied and which are encoded, in the order in which they are written.
struct CutPlan {
  /// What a keyframe offers to a copy that starts at it. Its leading frames are stored after it but shown before it.
  enum Entry {
    /// Its leading frames, if any, refer to nothing earlier, and later frames may need them.
    case closed
    /// Its leading frames may refer to earlier ones, and nothing else needs them, so they are dropped.
    case open
    /// Like `open`, but the slice headers after it must be rewritten. Only H.264 has these.
    case recoveryPoint
    /// Later frames may refer to what came before it.
    case unsafe
  }

  /// Packets that decode without anything before them, and show consecutive frames.
  struct CopiedGOPs: Equatable {
    let source: SourceID
    /// Numbers in `VideoIndex.packets`. The first is a keyframe.
    let packets: Range<Int>
    /// The leading frames among them that are not written.
    let dropped: Range<Int>
    let frames: Range<Int>
    /// Set if it starts at a recovery point: the packets before it, which tell what a decoder holds there.
    var leadIn: Range<Int>?

    func writes(packet: Int) -> Bool { packets.contains(packet) && !dropped.contains(packet) }
  }

  enum Part: Equatable {
    /// The run's first frame goes to this position of the schedule.
    case copy(CopiedGOPs, position: Int)
    /// One encoder makes the frames at these positions, across any joins.
    case encode(Range<Int>)

    var positions: Range<Int> {
      switch self {
      case .copy(let run, let position): position..<position + run.frames.count
      case .encode(let positions): positions
      }
    }
  }

  /// How much of the source is looked at, before writing, for the parameter sets that the header must list.
  enum Survey {
    /// Enough for nearly every file.
    case firstPacketOfEachRun
    case everyPacket
    /// The sets are left to the stream.
    case abandoned
  }

  let schedule: FrameSchedule
  let parts: [Part]
  /// The frames that effects and foreign sources keep from being copied, wherever the keyframes are.
  var touchedFrames: Int = 0
  /// Why more is encoded than the user would expect.
  var notice: String?
  var survey: Survey = .firstPacketOfEachRun
  /// Whether room may be left for an MP4's index, which spares moving the whole file to make it.
  var mayReserveIndex: Bool = true

  var composition: Composition { schedule.composition }
  var runs: [CopiedGOPs] { parts.compactMap { if case .copy(let run, _) = $0 { run } else { nil } } }
  var copiedFrames: Int { runs.reduce(0) { $0 + $1.frames.count } }
  var encodedFrames: Int { schedule.frameCount - copiedFrames }
  var rewritesSlices: Bool { runs.contains { $0.leadIn != nil } }
  var isSpliced: Bool { copiedFrames > 0 && encodedFrames > 0 }

  /// Whether the encoded frames are so few that speed matters more than their bytes.
  var hasBriefEdges: Bool { isSpliced && touchedFrames <= 300 }

  func copiedBytes(in sources: CutSources) -> Int {
    runs.reduce(0) { total, run in
      let packets = sources[run.source].index.packets
      return run.packets.reduce(total) { $0 + (run.dropped.contains($1) ? 0 : Int(packets[$1].size)) }
    }
  }
}

extension CutPlan {
  /// `reason` is why it cannot be spliced, if that was wanted.
  init(encoding schedule: FrameSchedule, because reason: String? = nil) {
    let what = schedule.composition.hasJoins ? "all ranges are" : "the whole range is"
    self.init(
      schedule: schedule, parts: [.encode(0..<schedule.frameCount)],
      notice: reason.map { "\(what) encoded: \($0)" })
  }

  /// Copies all of the passages that can be copied. `entry` judges the keyframe with a number in its index's packets.
  ///
  /// A packet never depends on later ones, so a copy need not end at a keyframe: it runs into the last GOP for as
  /// long as it leaves no hole in display order.
  init(
    splicing schedule: FrameSchedule, passages: [FrameSchedule.Passage], sources: CutSources,
    entry: (_ packet: Int, FrameSchedule.Passage) throws -> Entry
  ) rethrows {
    var parts: [Part] = []
    var planned: Int = 0
    for passage in passages {
      let index = sources[passage.source].index
      let keyframes = index.frames.keyframes
      var next = passage.frames.lowerBound
      let limit = passage.frames.upperBound
      for keyframe in keyframes[keyframes.countLeading { $0 < next }..<keyframes.countLeading { $0 < limit }] {
        let packet = index.packet(ofFrame: keyframe)
        guard keyframe >= next, index.packets[packet].isKeyframe,
          let run = CopiedGOPs(
            from: packet, of: passage.source, entry: try entry(packet, passage), within: next..<limit,
            packets: index.packets)
        else { continue }
        let position = passage.position + run.frames.lowerBound - passage.frames.lowerBound
        if planned < position { parts.append(.encode(planned..<position)) }
        parts.append(.copy(run, position: position))
        next = run.frames.upperBound
        planned = position + run.frames.count
      }
    }
    if planned < schedule.frameCount { parts.append(.encode(planned..<schedule.frameCount)) }
    self.init(
      schedule: schedule, parts: parts,
      touchedFrames: passages.reduce(schedule.frameCount) { $0 - $1.frames.count })
  }
}

extension CutPlan.CopiedGOPs {
  /// The longest run from the keyframe at `start` that shows only frames inside `bounds`.
  fileprivate init?(
    from start: Int, of source: SourceID, entry: CutPlan.Entry, within bounds: Range<Int>, packets: [PacketRecord]
  ) {
    guard entry != .unsafe, let keyframe = packets[start].frame else { return nil }
    // A keyframe's own second field comes before its leading frames.
    let afterKeyframe = packets[(start + 1)...].prefix(while: \.isAuxiliary).endIndex
    let leading = packets[afterKeyframe...].prefix { !$0.isKeyframe && ($0.frame ?? -1) < keyframe }
    let dropped = entry != .closed ? leading.indices : start..<start
    let first = entry != .closed ? keyframe : leading.compactMap(\.frame).min() ?? keyframe
    guard first >= bounds.lowerBound else { return nil }

    var count = 0
    var highest = first
    var end: (packet: Int, frame: Int)?
    for packet in start..<packets.count where !dropped.contains(packet) {
      if packets[packet].isAuxiliary {
        if end?.packet == packet { end?.packet += 1 }
        continue
      }
      // A packet that an edit list masks would come to light.
      guard let frame = packets[packet].frame, (first..<bounds.upperBound).contains(frame) else { break }
      count = count + 1
      highest = max(highest, frame)
      if highest - first + 1 == count { end = (packet + 1, highest + 1) }
    }
    guard let end else { return nil }
    self.init(source: source, packets: start..<end.packet, dropped: dropped, frames: first..<end.frame)
    guard entry == .recoveryPoint else { return }
    // From a keyframe, which brings the parameter sets, and far enough for older references to have gone.
    let earlier = packets[..<max(0, start - 32)].lastIndex(where: \.isKeyframe)
    leadIn = (earlier ?? packets.firstIndex(where: \.isKeyframe) ?? start)..<start
  }
}
