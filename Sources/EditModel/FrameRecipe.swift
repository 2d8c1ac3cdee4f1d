import Support
import TimelineModel

/// How one frame is made from its source's: the boxes, then zoom and crop, the marks, any subtitles, the
/// crossfade, and the fade.
///
/// Whatever shows or writes a frame asks for this, with the number of the frame that it has really decoded.
package struct FrameRecipe: Hashable, Sendable {
  /// Of an interlaced frame, in the order in which they are shown.
  package enum Field: Sendable {
    case first
    case second
  }

  /// What a frame is to a crossfade.
  package indirect enum Role: Hashable, Sendable {
    case alone
    /// The outgoing frame has this share of the mixed picture, from 0 to 1.
    case incoming(over: FrameRecipe, share: Double)
    case outgoing
  }

  package let source: SourceID
  package let frame: Int
  package let boxes: [RedactionBox]
  /// In the source's picture as it is shown.
  package let crop: PixelRect?
  package var viewport: Viewport = .whole
  /// Later ones lie on top.
  package var marks: [ShownMark] = []
  /// The part of the picture that reaches the result. A zoom fills it, and marks are sized by it.
  package var kept: PixelRect?
  /// What the fades leave of its light.
  package let level: Double
  /// Slow motion shows one field at a time. A repeated frame with both would step back and forth.
  package var field: Field?
  package var role: Role = .alone

  /// The frame that it is mixed with.
  package var outgoing: FrameRecipe? { if case .incoming(let other, _) = role { other } else { nil } }

  /// Whether the source's frame is used as it is, and so can be copied.
  package var isIdentity: Bool { !isPainted && crop == nil && level == 1 && field == nil && role == .alone }

  /// Whether it has boxes, a zoom or marks.
  package var isPainted: Bool { !boxes.isEmpty || viewport != .whole || !marks.isEmpty }
}

/// One frame to write as a picture. It has all of its recipe but the fade.
package struct Still: Equatable, Sendable {
  package let source: SourceID
  package let frame: Int
  /// On its source's clock, for a frame that is held. Nil is its start.
  package let time: Time?
  package let effects: PlacedEffects

  package init(frame: Int, of source: SourceID = .first, at time: Time? = nil, effects: PlacedEffects = PlacedEffects())
  {
    self.source = source
    self.frame = frame
    self.time = time
    self.effects = effects
  }
}

extension Bitmap {
  /// Covers the boxes of a picture that lies in `area`. Only for the thread that is making it.
  package func blacken(_ boxes: [RedactionBox], ofPictureIn area: PixelRect) {
    for part in boxes.map({ $0.area(in: area.size) }) {
      for y in part.y..<part.y + part.size.height {
        (row(area.y + y) + area.x + part.x).update(repeating: 0xFF00_0000, count: part.size.width)
      }
    }
  }
}

extension PlacedEffects {
  /// The frames of a source whose recipe differs from that of the rest. They may overlap.
  package func touchedFrames(of source: SourceID) -> Set<Range<Int>> {
    Set(hiddenFrames(of: source) + pointings.filter { $0.source == source }.map(\.frames))
  }

  /// The fade's `level` depends on where in the result the frame is. `time` is on the source's clock, and nil for the
  /// frame's start. `resultCrop` is that of an export, which takes the place of the source's own.
  package func recipe(
    ofFrame frame: Int, of source: SourceID, at time: Time? = nil, level: Double = 1, resultCrop: PixelRect? = nil
  ) -> FrameRecipe {
    let boxes =
      redactions.filter { $0.source == source && $0.frames.contains(frame) }.map(\.box)
      + followed.filter { $0.source == source }.flatMap { $0.boxes(on: frame) }
    var recipe = FrameRecipe(source: source, frame: frame, boxes: boxes, crop: crops[source], level: level)
    for pointing in pointings where pointing.source == source {
      guard let strength = pointing.strength(onFrame: frame, at: time) else { continue }
      recipe.kept = resultCrop ?? crops[source]
      if let mark = pointing.effect.kind.mark {
        recipe.marks.append(ShownMark(id: pointing.effect.id, mark: mark, opacity: strength))
      } else if let area = pointing.effect.kind.box {
        let target = Viewport(showing: area, within: recipe.kept.map { RedactionBox($0, in: area.picture) })
        recipe.viewport = recipe.viewport.moved(towards: target, by: strength)
      }
    }
    return recipe
  }
}
