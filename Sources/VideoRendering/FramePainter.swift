import EditModel
import Media
import Support

/// Carries out `FrameRecipe`s on decoded frames. Owned by one thread.
///
/// Boxes go on first, so that no scaler or deinterlacer spreads a hidden pixel. A crossfade and the fade come last, so
/// that they take subtitles and a watermark with them.
package final class FramePainter {
  /// The one picture that all sources of a cut share.
  package struct Target: Equatable, Sendable {
    /// A frame of the main source.
    let model: VideoFrame
    /// The part of its upright picture that the result keeps. Nil for all.
    package let window: PixelRect?
    /// The sources that are cropped and then fitted into that part, with the size that each is shown at.
    let foreign: [SourceID: PixelSize]

    package init(model: VideoFrame, window: PixelRect?, foreign: [SourceID: PixelSize]) {
      self.model = model
      self.window = window
      self.foreign = foreign
    }

    package static func == (left: Target, right: Target) -> Bool {
      PictureFormat(left.model) == PictureFormat(right.model) && left.window == right.window
        && left.foreign == right.foreign
    }
  }

  private struct MarkLook: Equatable {
    let marks: [ShownMark]
    let viewport: Viewport
    let kept: PixelRect?
    let format: PictureFormat
    let traits: PictureTraits
  }

  private let effects: PlacedEffects
  private let redactor: Retoucher = Retoucher()
  private let fader: Retoucher = Retoucher()
  private lazy var marker: MarkPainter = MarkPainter()
  /// The marks that were drawn last, and all that decides their look.
  private var marks: (look: MarkLook, overlay: (bitmap: Bitmap, area: PixelRect)?)?
  private var conformer: Conformer?
  /// It has scalers and marks of its own, which would otherwise be made anew for every frame.
  private var outgoingPainter: FramePainter?

  package init(_ effects: PlacedEffects) { self.effects = effects }

  /// For a picture that stands alone, which has the shape of its crop. `file` is the recipe's source.
  package func paint(_ recipe: FrameRecipe, from decoded: VideoFrame, of file: MediaFile) throws -> VideoFrame {
    let painted = try retouch(redactor.flatten(decoded), by: recipe)
    return try fader.fade(painted.cropped(to: recipe.crop, of: file.firstFrame.displaySize), to: recipe.level)
  }

  /// For a frame of a cut. `redraw` gets each side of it in the model's format, and makes the main source's crop.
  package func paint(
    _ recipe: FrameRecipe, from decoded: DecodedSides, into target: Target,
    redraw: (VideoFrame, FrameRecipe) throws -> VideoFrame = { frame, _ in frame }
  ) throws -> VideoFrame {
    var frame = try redraw(paintAlone(recipe, from: decoded.own, into: target), recipe)
    if case .incoming(let outgoing, let share) = recipe.role, let tail = decoded.outgoing {
      let painter = outgoingPainter ?? FramePainter(effects)
      outgoingPainter = painter
      var other = try redraw(painter.paintAlone(outgoing, from: tail, into: target), outgoing)
      // A source can change its size or its colours midway.
      if frame.hasPalette { frame = try fader.redact(frame, areas: []) }
      if PictureFormat(other) != PictureFormat(frame) { other = try Conformer(like: frame).conform(other) }
      frame = try fader.mix(frame, with: other, share: share)
    }
    return try fader.fade(frame, to: recipe.level)
  }

  /// One side of a crossfade, or a frame outside any, in the model's format and without the fade.
  package func paintAlone(_ recipe: FrameRecipe, from decoded: VideoFrame, into target: Target) throws -> VideoFrame {
    // Retouching turns a palette into RGB. The model keeps its palette only if no frame is painted on.
    var frame = target.model.hasPalette && !effects.paintsFrames ? decoded : try retouch(decoded, by: recipe)
    if let field = recipe.field { frame = try frame.repeatingField(isSecond: field == .second) }
    guard let size = target.foreign[recipe.source] else { return frame }
    let conformer = conformer ?? Conformer(like: target.model, inside: target.window)
    self.conformer = conformer
    return try conformer.conform(frame.cropped(to: recipe.crop, of: size))
  }

  /// The boxes, the zoom and the marks, in the frame's own samples.
  ///
  /// Where damage has destroyed the recipe's frame, another stands in, and its own boxes hold too.
  package func retouch(_ decoded: VideoFrame, by recipe: FrameRecipe) throws -> VideoFrame {
    let own = decoded.number == recipe.frame ? [] : effects.recipe(ofFrame: decoded.number, of: recipe.source).boxes
    var frame = try redactor.redact(decoded, areas: (recipe.boxes + own).map { $0.area(in: decoded.uprightSize) })
    if recipe.viewport != .whole { frame = try redactor.zoom(frame, to: recipe.viewport.part) }
    guard !recipe.marks.isEmpty else { return frame }
    let look = MarkLook(
      marks: recipe.marks, viewport: recipe.viewport, kept: recipe.kept, format: PictureFormat(frame),
      traits: frame.traits)
    if marks?.look != look {
      marks = (look, marker.overlay(of: recipe, size: frame.size, orientation: frame.traits.orientation))
    }
    return try marks?.overlay.map { try redactor.blend($0.bitmap, at: $0.area, into: frame) } ?? frame
  }
}

/// The frames that a recipe is made from.
package struct DecodedSides {
  let own: VideoFrame
  let outgoing: VideoFrame?

  package init(of recipe: FrameRecipe, decode: (FrameRecipe) throws -> VideoFrame) rethrows {
    own = try decode(recipe)
    outgoing = try recipe.outgoing.map(decode)
  }
}

extension Viewport {
  var part: ZoomedPart { (x, y, side) }
}
