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
    /// Places in `VideoIndex.packets`. The first is a keyframe.
    let packets: Range<Int>
    /// The leading frames among them that are not written.
    let dropped: Range<Int>
    let frames: Range<Int>
  }

  enum Part: Equatable {
    case copy(Run)
    case encode(Range<Int>)

    var frames: Range<Int> {
      switch self {
      case .copy(let run): run.frames
      case .encode(let frames): frames
      }
    }
  }

  let selection: Selection
  let parts: [Part]

  var runs: [Run] { parts.compactMap { if case .copy(let run) = $0 { run } else { nil } } }
  var copiedFrames: Int { runs.reduce(0) { $0 + $1.frames.count } }
  var encodedFrames: Int { selection.frames.count - copiedFrames }
  var isSpliced: Bool { copiedFrames > 0 && encodedFrames > 0 }
}

extension CutPlan {
  init(encoding selection: Selection) { self.init(selection: selection, parts: [.encode(selection.frames)]) }

  /// Copies all that can be copied. `entry` judges the keyframe at a place in the index's packets.
  ///
  /// A packet never depends on later ones, so a copy need not end at a keyframe: it runs into the last GOP for as
  /// long as it leaves no hole in display order.
  init(splicing selection: Selection, index: VideoIndex, entry: (Int) throws -> Entry) rethrows {
    let (wanted, keyframes) = (selection.frames, index.frames.keyframes)
    var (parts, next): ([Part], Int) = ([], wanted.lowerBound)
    for keyframe in keyframes[keyframes.countLeading { $0 < next }..<keyframes.countLeading { $0 < wanted.upperBound }]
    {
      let place = index.packet(ofFrame: keyframe)
      guard keyframe >= next, index.packets[place].isKeyframe,
        let run = Run(from: place, entry: try entry(place), within: next..<wanted.upperBound, packets: index.packets)
      else { continue }
      if next < run.frames.lowerBound { parts.append(.encode(next..<run.frames.lowerBound)) }
      parts.append(.copy(run))
      next = run.frames.upperBound
    }
    if next < wanted.upperBound { parts.append(.encode(next..<wanted.upperBound)) }
    self.init(selection: selection, parts: parts)
  }

  /// The fewest whole GOPs that show all of `selection`.
  static func widenedToKeyframes(_ selection: Selection, index: VideoIndex) -> Selection {
    let first = index.frames.keyframe(atOrBefore: selection.frames.lowerBound)
    var limit = selection.frames.upperBound
    let lastNeeded = selection.frames.suffix(64).map(index.packet(ofFrame:)).max() ?? 0
    for place in index.packet(ofFrame: first)..<index.packets.count {
      if place > lastNeeded, index.packets[place].isKeyframe { break }
      limit = max(limit, (index.packets[place].frame ?? 0) + 1)
    }
    return index.frames.selection(of: first..<limit)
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

    var (count, highest) = (0, first)
    var end: (place: Int, frame: Int)?
    for place in start..<packets.count where !dropped.contains(place) {
      if packets[place].isAuxiliary {
        if end?.place == place { end?.place += 1 }
        continue
      }
      // A packet that an edit list masks would come to light.
      guard let frame = packets[place].frame, (first..<bounds.upperBound).contains(frame) else { break }
      (count, highest) = (count + 1, max(highest, frame))
      if highest - first + 1 == count { end = (place + 1, highest + 1) }
    }
    guard let end else { return nil }
    self.init(packets: start..<end.place, dropped: dropped, frames: first..<end.frame)
  }
}
