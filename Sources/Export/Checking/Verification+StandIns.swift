import EditModel
import Media
import TimelineModel

/// An encoded frame may show a neighbour of the planned one only where damage has destroyed that.
extension Verification {
  /// Throws `SpliceRefusal` if the frame that was planned for one of these positions decodes after all.
  func checkStandIns(at positions: [Int], of schedule: FrameSchedule) throws {
    var damagedGOPs: [SourceID: Set<Int>] = [:]
    for position in positions.sorted() {
      let (id, frame) = schedule.sourceFrame(at: position)
      let keyframe = job.sources[id].index.frames.keyframe(atOrBefore: frame)
      guard damagedGOPs[id, default: []].insert(keyframe).inserted else { continue }
      if try decodesCleanly(keyframe...frame, of: job.sources[id]) {
        throw Self.refusal("frame \(position) shows a neighbour of the wanted frame")
      }
    }
  }

  /// Asks a decoder of its own, which starts a GOP earlier and skips nothing.
  private func decodesCleanly(_ frames: ClosedRange<Int>, of source: IndexedFile) throws -> Bool {
    let first = source.index.startingPacket(forFrame: max(0, frames.lowerBound - 1))
    // Far enough for all that is reordered.
    let limit = min(source.index.packets.count, source.index.packet(ofFrame: frames.upperBound) + 34)
    var missing = Set(frames)
    try VideoReader(source.file, index: source.index)
      .decode(excerpts: [first..<max(first, limit)], trustsOnlyHeader: false, cancellation: job.cancellation) {
        if !$0.isDamaged { missing.remove($0.number) }
      }
    return missing.isEmpty
  }
}
