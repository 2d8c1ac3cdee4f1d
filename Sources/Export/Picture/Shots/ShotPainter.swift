import EditModel
import Media

/// Turns decoded frames into those that a cut shows. Owned by one thread.
///
/// Covers go on first, so that no scaler or deinterlacer spreads a hidden pixel. The fade comes last, so that it takes
/// a watermark with it.
final class ShotPainter {
  private let covers: [SourceID: [PlacedEffects.Cover]]
  private let model: VideoFrame
  private let conformer: Conformer
  private let coverer: Retoucher = Retoucher()
  private let fader: Retoucher = Retoucher()

  /// `model` has the format that foreign shots get.
  init(covers: [PlacedEffects.Cover], model: VideoFrame) {
    self.covers = Dictionary(grouping: covers, by: \.source)
    self.model = model
    conformer = Conformer(like: model)
  }

  func boxes(onFrame frame: Int, of source: SourceID) -> [HiddenBox] {
    covers[source, default: []].filter { $0.frames.contains(frame) }.map(\.box)
  }

  /// `redraw` gets the frame in the model's format.
  func paint(_ shot: Shot, from decoded: VideoFrame, redraw: (VideoFrame) throws -> VideoFrame = { $0 }) throws
    -> VideoFrame
  {
    // Where damage has destroyed a frame, another stands in, and may have something to hide.
    let boxes = Set([shot.frame, decoded.number]).flatMap { self.boxes(onFrame: $0, of: shot.source) }
    let staysAsItIs = boxes.isEmpty && (!decoded.hasPalette || model.hasPalette)
    let covered = try staysAsItIs ? decoded : coverer.cover(decoded, with: boxes)
    return try fader.fade(redraw(shot.isForeign ? conformer.conform(covered) : covered), to: shot.level)
  }
}

extension Retoucher {
  func cover(_ frame: VideoFrame, with boxes: [HiddenBox]) throws -> VideoFrame {
    try cover(frame, areas: boxes.map { $0.area(in: frame.uprightSize) })
  }
}
