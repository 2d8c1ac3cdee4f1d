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
    /// Later frames may refer to what came before it.
    case unsafe
  }

  /// Packets that decode without anything before them, and show consecutive frames.
  struct Run: Equatable {
    /// Numbers in `VideoIndex.packets`. The first is a keyframe.
    let packets: Range<Int>
    /// The leading frames among them that are not written.
    let dropped: Range<Int>
    let frames: Range<Int>
  }

  enum Part: Equatable {
    /// The run's first frame goes to this position of the composition.
    case copy(Run, position: Int)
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

  let composition: Composition
  let parts: [Part]
  /// Why more is encoded than the user would expect.
  var notice: String?
  var survey: Survey = .firstPacketOfEachRun
  /// Whether room may be left for an MP4's index, which spares moving the whole file to make it.
  var mayReserveIndex: Bool = true

  var runs: [Run] { parts.compactMap { if case .copy(let run, _) = $0 { run } else { nil } } }
  var copiedFrames: Int { runs.reduce(0) { $0 + $1.frames.count } }
  var encodedFrames: Int { composition.frameCount - copiedFrames }
  var isSpliced: Bool { copiedFrames > 0 && encodedFrames > 0 }

  func copiedBytes(in index: VideoIndex) -> Int {
    runs.reduce(0) { total, run in
      run.packets.reduce(total) { $0 + (run.dropped.contains($1) ? 0 : Int(index.packets[$1].size)) }
    }
  }
}

extension CutPlan {
  /// `reason` is why it cannot be spliced, if that was wanted.
  init(encoding composition: Composition, because reason: String? = nil) {
    let what = composition.hasJoins ? "all ranges are" : "the whole range is"
    self.init(
      composition: composition, parts: [.encode(0..<composition.frameCount)],
      notice: reason.map { "\(what) encoded: \($0)" })
  }

  /// Copies all that can be copied. `entry` judges the keyframe with a number in the index's packets.
  ///
  /// A packet never depends on later ones, so a copy need not end at a keyframe: it runs into the last GOP for as
  /// long as it leaves no hole in display order.
  init(
    splicing composition: Composition, index: VideoIndex,
    entry: (_ packet: Int, _ isInFirstStretch: Bool) throws -> Entry
  ) rethrows {
    let keyframes = index.frames.keyframes
    var parts: [Part] = []
    var planned: Int = 0
    for stretch in composition.stretches {
      var next = stretch.frames.lowerBound
      let limit = stretch.frames.upperBound
      for keyframe in keyframes[keyframes.countLeading { $0 < next }..<keyframes.countLeading { $0 < limit }] {
        let packet = index.packet(ofFrame: keyframe)
        guard keyframe >= next, index.packets[packet].isKeyframe,
          let run = Run(
            from: packet, entry: try entry(packet, stretch.position == 0), within: next..<limit, packets: index.packets)
        else { continue }
        let position = stretch.position + run.frames.lowerBound - stretch.frames.lowerBound
        if planned < position { parts.append(.encode(planned..<position)) }
        parts.append(.copy(run, position: position))
        next = run.frames.upperBound
        planned = position + run.frames.count
      }
    }
    if planned < composition.frameCount { parts.append(.encode(planned..<composition.frameCount)) }
    self.init(composition: composition, parts: parts)
  }

  /// The fewest whole GOPs that show all of the ranges. Those that only now overlap become one.
  static func widenedToKeyframes(_ ranges: [Selection], index: VideoIndex) -> [Selection] {
    var widened: [Range<Int>] = []
    for (number, range) in ranges.enumerated() {
      var frames = wholeGOPs(around: range.frames, index: index)
      if let last = widened.last, ranges[number - 1].end <= range.start, frames.lowerBound < last.upperBound {
        frames = widened.removeLast().lowerBound..<max(last.upperBound, frames.upperBound)
      }
      widened.append(frames)
    }
    return widened.map(index.frames.selection(of:))
  }

  private static func wholeGOPs(around frames: Range<Int>, index: VideoIndex) -> Range<Int> {
    let first = index.frames.keyframe(atOrBefore: frames.lowerBound)
    var limit = frames.upperBound
    let lastNeeded = frames.suffix(64).map(index.packet(ofFrame:)).max() ?? 0
    for packet in index.packet(ofFrame: first)..<index.packets.count {
      if packet > lastNeeded, index.packets[packet].isKeyframe { break }
      limit = max(limit, (index.packets[packet].frame ?? 0) + 1)
    }
    return first..<limit
  }
}

extension CutPlan.Run {
  /// The longest run from the keyframe at `start` that shows only frames inside `bounds`.
  fileprivate init?(from start: Int, entry: CutPlan.Entry, within bounds: Range<Int>, packets: [PacketRecord]) {
    guard entry != .unsafe, let keyframe = packets[start].frame else { return nil }
    // A keyframe's own second field comes before its leading frames.
    let afterKeyframe = packets[(start + 1)...].prefix(while: \.isAuxiliary).endIndex
    let leading = packets[afterKeyframe...].prefix { !$0.isKeyframe && ($0.frame ?? -1) < keyframe }
    let dropped = entry == .open ? leading.indices : start..<start
    let first = entry == .open ? keyframe : leading.compactMap(\.frame).min() ?? keyframe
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
    self.init(packets: start..<end.packet, dropped: dropped, frames: first..<end.frame)
  }
}
