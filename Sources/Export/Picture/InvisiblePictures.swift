import EditModel
import Media

/// VP8, VP9 and AV1 store invisible pictures of frames that are yet to come, and nothing tells of which. So a copy
/// ends ahead of any that may have been made from a hidden frame, or from one that is cut away.
extension CutJob {
  /// How many frames past a keyframe can have gone into an invisible picture before it. The encoders usually blend three
  /// on each side of the picture's own frame, and hardly any of what differs from that.
  private static let blendReach: Int = 4
  /// How many frames an encoder looks ahead, at the most. libvpx stops at 25, and libaom at 48.
  private static let lookAhead: [Codec: Int] = [.vp8: 32, .vp9: 32, .av1: 64]

  /// The frames of a source that must not be copied, sorted by their first: those that an effect touches, and the
  /// suspects that come with or after an invisible picture.
  func barredFrames(of id: SourceID, in composition: Composition) throws -> [Range<Int>] {
    var barred = Array(composition.effects.touchedFrames(of: id))
    for suspects in suspectFrames(of: id, in: composition) {
      let source = try source(id)
      let reader = try source.pictures.reader(atPacket: source.index.packet(ofFrame: suspects.lowerBound))
      if let leak = try reader.firstInvisiblePicture(among: suspects, codec: source.file.video.codec) {
        barred.append(leak..<suspects.upperBound)
      }
    }
    return barred.sorted { $0.lowerBound < $1.lowerBound }
  }

  /// The frames that lead up to a box or a cut, within an encoder's sight of it. Keyframe mode has none: it promises
  /// a copy of whole GOPs, whose pictures are all of their own frames.
  func suspectFrames(of id: SourceID, in composition: Composition) -> [Range<Int>] {
    guard options.mode != .keyframe, let lookAhead = Self.lookAhead[sources[id].file.video.codec] else { return [] }
    let frames = sources[id].index.frames
    let kept = composition.keptStretches.frames(of: id)
    let boxes = composition.effects.hiddenFrames(of: id).map(\.lowerBound)
    return Set(boxes + kept.map(\.upperBound)).filter { $0 < frames.frameCount }.sorted().flatMap { removed in
      let earliest = max(removed - lookAhead, frames.keyframe(atOrBefore: removed - Self.blendReach))
      let keyframe = max(earliest, frames.keyframe(atOrBefore: removed))
      return [earliest..<keyframe, keyframe..<removed].filter { kept.contains(where: $0.overlaps) }
    }
  }
}

extension VideoReader {
  /// Reads `frames`, which come next, and returns the first that brings a picture which none of them shows.
  func firstInvisiblePicture(among frames: Range<Int>, codec: Codec) throws -> Int? {
    // AV1 often shows such a picture as it is, the latest first.
    var unshown: [Int] = []
    // These codecs store frames in the order in which they are shown.
    for number in frames {
      guard let item = try next(), item.frame != nil else { return unshown.first ?? number }
      // The last byte marks a superframe, which has more pictures than the one that it shows.
      if codec == .vp9, (item.packet.bytes.last ?? 0) & 0xE0 == 0xC0 { return number }
      for unit in codec == .av1 ? AV1Unit.units(in: Array(item.packet.bytes)) : [] {
        if unit.isInvisibleFrame { unshown.append(number) }
        if unit.showsExistingFrame { _ = unshown.popLast() }
      }
    }
    return unshown.first
  }
}
