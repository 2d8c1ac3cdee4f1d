import EditModel
import Media

/// Turns decoded frames into those that a cut shows. Owned by one thread.
///
/// Covers go on first, so that no scaler or deinterlacer spreads a hidden pixel. The fade comes last, so that it takes
/// a watermark with it.
final class ShotPainter {
  private let redactions: [SourceID: [PlacedEffects.Redaction]]
  private let model: VideoFrame
  private let conformer: Conformer
  private let redactor: Retoucher = Retoucher()
  private let fader: Retoucher = Retoucher()

  /// `model` has the format that foreign shots get.
  init(redactions: [PlacedEffects.Redaction], model: VideoFrame) {
    self.redactions = Dictionary(grouping: redactions, by: \.source)
    self.model = model
    conformer = Conformer(like: model)
  }

  func boxes(onFrame frame: Int, of source: SourceID) -> [RedactionBox] {
    redactions[source, default: []].filter { $0.frames.contains(frame) }.map(\.box)
  }

  /// `redraw` gets the frame in the model's format.
  func paint(_ shot: Shot, from decoded: VideoFrame, redraw: (VideoFrame) throws -> VideoFrame = { $0 }) throws
    -> VideoFrame
  {
    // Where damage has destroyed a frame, another stands in, and may have something to hide.
    let boxes = Set([shot.frame, decoded.number]).flatMap { self.boxes(onFrame: $0, of: shot.source) }
    let staysAsItIs = boxes.isEmpty && (!decoded.hasPalette || model.hasPalette)
    let covered = try staysAsItIs ? decoded : redactor.redact(decoded, with: boxes)
    return try fader.fade(redraw(shot.isForeign ? conformer.conform(covered) : covered), to: shot.level)
  }
}

extension Retoucher {
  func redact(_ frame: VideoFrame, with boxes: [RedactionBox]) throws -> VideoFrame {
    try redact(frame, areas: boxes.map { $0.area(in: frame.uprightSize) })
  }
}
