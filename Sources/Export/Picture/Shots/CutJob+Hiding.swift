import EditModel
import Media

extension CutJob {
  /// How many frames on each side of its own an encoder blends into an invisible picture, at the most.
  private static let blendReach: Int = 8
  /// How far an encoder looks ahead, at the most.
  private static let lookAhead: Int = 64

  /// The frames of a source whose packets may hold a hidden pixel, sorted by their first.
  ///
  /// Beside the covered frames, these are the ones that come with or after an invisible picture. VP8, VP9 and AV1
  /// store such a picture ahead of its time, and nothing tells which frame of its GOP it was made from.
  func framesToHide(of source: SourceID, in composition: Composition) throws -> [Range<Int>] {
    let covered = Set(composition.effects.covers.filter { $0.source == source }.map(\.frames))
    let frames = sources[source].index.frames
    let kept = composition.stretches.filter { $0.source == source }.map(\.frames)
    var barred = Array(covered)
    if [.vp8, .vp9, .av1].contains(sources[source].file.video.codec) {
      for first in Set(covered.map(\.lowerBound)).sorted() {
        let keyframe = frames.keyframe(atOrBefore: first)
        let earlier = frames.keyframe(atOrBefore: first - Self.blendReach)
        for suspects in [min(keyframe, max(earlier, first - Self.lookAhead))..<keyframe, keyframe..<first]
        where kept.contains(where: suspects.overlaps) {
          if let leak = try firstFrameWithInvisiblePicture(among: suspects, of: source) {
            barred.append(leak..<suspects.upperBound)
          }
        }
      }
    }
    return barred.sorted { $0.lowerBound < $1.lowerBound }
  }

  /// These codecs store frames in the order in which they are shown.
  private func firstFrameWithInvisiblePicture(among frames: Range<Int>, of id: SourceID) throws -> Int? {
    let source = try source(id)
    let reader = try source.pictures.reader(atPacket: source.index.packet(ofFrame: frames.lowerBound))
    var next = frames.lowerBound
    while next < frames.upperBound {
      try cancellation.check()
      guard let item = try reader.next() else { return next }
      if item.frame == nil || item.packet.bundlesInvisiblePicture(codec: source.file.video.codec) { return next }
      next += 1
    }
    return nil
  }
}

extension Packet {
  /// Whether it holds an invisible picture beside the one that it shows.
  func bundlesInvisiblePicture(codec: Codec) -> Bool {
    switch codec {
    // The last byte marks a superframe.
    case .vp9: bytes.last.map { $0 & 0xE0 == 0xC0 } ?? false
    case .av1: AV1Unit.units(in: Array(bytes)).contains(where: \.isInvisibleFrame)
    default: false
    }
  }
}
