import Support

/// How one frame is made from its source's: the boxes, then the crop, then any subtitles, then the fade.
///
/// Whatever shows or writes a frame asks for this, with the number of the frame that it has really decoded.
package struct FrameRecipe: Hashable, Sendable {
  /// Of an interlaced frame, in the order in which they are shown.
  package enum Field: Sendable {
    case first
    case second
  }

  package let source: SourceID
  package let frame: Int
  package let boxes: [RedactionBox]
  /// In the source's picture as it is shown.
  package let crop: PixelRect?
  /// What the fades leave of its light.
  package let level: Double
  /// Slow motion shows one field at a time. A repeated frame with both would step back and forth.
  package var field: Field?

  /// Whether the source's frame is used as it is, and so can be copied.
  package var isIdentity: Bool { boxes.isEmpty && crop == nil && level == 1 && field == nil }
}

/// One frame to write as a picture. It has its boxes and its crop, but no fade.
package struct Still: Equatable, Sendable {
  package let source: SourceID
  package let frame: Int
  package let effects: PlacedEffects

  package init(frame: Int, of source: SourceID = .first, effects: PlacedEffects = PlacedEffects()) {
    self.source = source
    self.frame = frame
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
    Set(redactions.filter { $0.source == source }.map(\.frames))
  }

  /// The fade's `level` depends on where in the result the frame is.
  package func recipe(ofFrame frame: Int, of source: SourceID, level: Double = 1) -> FrameRecipe {
    let boxes = redactions.filter { $0.source == source && $0.frames.contains(frame) }.map(\.box)
    return FrameRecipe(source: source, frame: frame, boxes: boxes, crop: crops[source], level: level)
  }
}
