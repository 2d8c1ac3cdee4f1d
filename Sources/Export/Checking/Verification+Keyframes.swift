import Media
import TimelineModel

/// FFmpeg's decoders remember every header that they have seen. Other readers, after a seek, have only the track's
/// header, or only what the keyframe brings, or whatever the last keyframe that they saw brought.
extension Verification {
  /// Throws `SpliceRefusal` unless each such reader gets the right headers, at the first two and the last keyframe
  /// of every part.
  func checkKeyframes(_ plan: CutPlan, reader: VideoReader, listsAllSets: Bool) throws {
    let syntax = NALSyntax(file.video.codec)
    guard syntax != nil || file.video.codec == .av1 else { return }
    let keyframes = index.frames.keyframes
    var verdicts: [(frame: Int, bringsHeaders: Bool)] = []
    for part in plan.parts {
      let first = keyframes.countLeading { $0 < part.positions.lowerBound }
      let inside = keyframes[first..<keyframes.countLeading { $0 < part.positions.upperBound }]
      for frame in Set(inside.prefix(2) + inside.suffix(1)).sorted() {
        try reader.seek(toPacket: index.packet(ofFrame: frame))
        guard let packet = try reader.next()?.packet else { throw Self.refusal("frame \(frame) cannot be read") }
        let bringsHeaders =
          try syntax.map { try checkSets(of: packet, frame: frame, syntax: $0, listsAllSets: listsAllSets) }
          ?? AV1Unit.units(in: Array(packet.bytes)).contains { $0.kind == .sequenceHeader }
        verdicts.append((frame, bringsHeaders))
      }
    }
    let canRelyOnHeader = listsAllSets && syntax.map { header(in: $0).sets.hasOneOfEachKind } == true
    if !canRelyOnHeader, let bare = verdicts.first(where: { !$0.bringsHeaders }) {
      throw Self.refusal("a seek to frame \(bare.frame) would find the wrong headers")
    }
  }

  /// Returns whether the keyframe brings the sets that it needs.
  private func checkSets(of packet: Packet, frame: Int, syntax: NALSyntax, listsAllSets: Bool) throws -> Bool {
    let header = header(in: syntax)
    let units = NALUnits(packet.bytes, framing: header.framing).map(Array.init)
    guard let id = units.lazy.compactMap({ Slice($0, syntax: syntax) }).first?.pictureSetID else {
      throw Self.refusal("frame \(frame) has no picture")
    }
    let brought = units.compactMap { ParameterSet($0, syntax: syntax) }
    if listsAllSets {
      let namesEachOnce = Set(header.sets.map(\.name)).count == header.sets.count
      guard namesEachOnce, SetsInForce(header.sets).chain(fromPictureSet: id) != nil,
        brought.allSatisfy(header.sets.contains)
      else { throw Self.refusal("the track's header lacks what frame \(frame) needs") }
    }
    return SetsInForce(brought).chain(fromPictureSet: id) != nil
  }

  private func header(in syntax: NALSyntax) -> ConfigurationRecord {
    ConfigurationRecord(file.video.configuration, syntax: syntax)
  }
}
