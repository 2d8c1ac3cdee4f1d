import EditModel
import Media
import Support

/// The opening of each part is decoded straight after the opening of the part before. A copy may end wherever it leaves
/// no hole, so to a decoder that is the same join.
extension Verification {
  /// The first frames of a part, as many as leave no hole in display order.
  private struct Opening {
    let part: CutPlan.Part
    let positions: Range<Int>
    let packets: Range<Int>
  }

  /// Throws `SpliceRefusal` unless every opening decodes, and the copied ones show the source's very samples.
  ///
  /// `doubtfulFrames` says, by a part's first position, how many of its frames must be looked at.
  func checkJoins(_ plan: CutPlan, reader: VideoReader, listsAllSets: Bool, doubtfulFrames: [Int: Int]) throws {
    let openings = plan.parts.map {
      opening(of: $0, atLeast: max(Self.framesAfterJoin, doubtfulFrames[$0.positions.lowerBound] ?? 0))
    }
    var digests: [Int] = []
    var needed: Set<Int> = []
    for (number, opening) in openings.enumerated() {
      if let prepared = job.prepared {
        let digest = try digest(of: opening, in: plan, reader: reader, listsAllSets: listsAllSets)
        if prepared.hasChecked(join: digest) { continue }
        digests.append(digest)
      }
      needed.formUnion([max(0, number - 1), number])
    }
    let chosen = needed.sorted().map { openings[$0] }
    var due = chosen.flatMap { opening in opening.positions.map { (position: $0, part: opening.part) } }[...]
    try reader.decode(excerpts: chosen.map(\.packets), trustsOnlyHeader: listsAllSets, cancellation: job.cancellation) {
      picture in
      guard let next = due.first, picture.number >= next.position else { return }
      guard picture.number == next.position else { throw Self.refusal("frame \(next.position) does not decode") }
      due.removeFirst()
      try check(picture, of: next.part, in: plan)
    }
    if let missing = due.first { throw Self.refusal("frame \(missing.position) does not decode") }
    for digest in digests { job.prepared?.markChecked(join: digest) }
  }

  private func opening(of part: CutPlan.Part, atLeast wanted: Int) -> Opening {
    let first = part.positions.lowerBound
    var packets = index.packet(ofFrame: first)..<index.packet(ofFrame: first) + 1
    var limit = first
    while limit < part.positions.upperBound {
      let packet = index.packet(ofFrame: limit)
      packets = min(packets.lowerBound, packet)..<max(packets.upperBound, packet + 1)
      limit += 1
      let count = limit - first
      if count >= wanted, index.packets[packets].count(where: { !$0.isAuxiliary }) <= count { break }
    }
    // A second field is a packet of its own.
    let end = index.packets[packets.upperBound...].prefix(while: \.isAuxiliary).endIndex
    return Opening(part: part, positions: first..<limit, packets: packets.lowerBound..<end)
  }

  private func check(_ picture: VideoFrame, of part: CutPlan.Part, in plan: CutPlan) throws {
    guard case .copy(let run, let first) = part else {
      if picture.isDamaged { throw Self.refusal("frame \(picture.number) decodes with errors") }
      return
    }
    // After a seek to a recovery point the source would lack the same references as the cut, so it starts earlier.
    if picture.number == first, run.leadIn != nil, run.frames.lowerBound > 0 {
      _ = try job.source(run.source).pictures.frame(run.frames.lowerBound - 1)
    }
    let wanted = plan.schedule.sourceFrame(at: picture.number)
    let original = try job.frame(wanted.frame, of: wanted.source)
    guard picture.hasSameSamples(as: original) else {
      throw Self.refusal("frame \(picture.number) differs from the source")
    }
  }

  /// Of all that decoding an opening reads from the file, of the source's frames that it should show, and of the one
  /// that it follows. The same bytes decode in the same way, so a digest that has passed need not be decoded again.
  private func digest(of opening: Opening, in plan: CutPlan, reader: VideoReader, listsAllSets: Bool) throws -> Int {
    let first = opening.positions.lowerBound
    var hasher = Hasher()
    hasher.combine(listsAllSets)
    hasher.combine(file.video.configuration)
    for shown in (max(0, first - 1)..<opening.positions.upperBound).map(plan.schedule.sourceFrame) {
      hasher.combine(try job.sources.identity(of: shown.source))
      hasher.combine(shown.frame)
    }
    try reader.seek(toPacket: opening.packets.lowerBound)
    for _ in opening.packets {
      guard let item = try reader.next() else { throw Self.refusal("frame \(first) cannot be read") }
      hasher.combine(item.frame.map { $0 - first })
      hasher.combine(item.packet.bytes.count)
      hasher.combine(bytes: UnsafeRawBufferPointer(item.packet.bytes))
    }
    return hasher.finalize()
  }
}
