import EditModel
import Media
import Support
import TimelineModel

/// Dissolves the outgoing side of a crossfade into a finished picture of an edit with one source. Owned by one thread.
package final class TailPainter {
  private let source: IndexedFile
  private let effects: PlacedEffects
  private let painter: FramePainter
  private let converter: PictureConverter = PictureConverter()
  private var pool: BitmapPool = BitmapPool()
  private var decoder: FrameDecoder?

  package init(_ source: IndexedFile, effects: PlacedEffects) {
    self.source = source
    self.effects = effects
    painter = FramePainter(effects)
  }

  /// `level` is what the fades leave of the light.
  package func paint(_ dissolve: Dissolve, level: Double, into picture: Bitmap) throws {
    let purpose: FrameDecoder.Purpose = source.file.hasSeparateAlpha ? .export : .oneOfMany
    let decoder = try decoder ?? FrameDecoder(source.file, index: source.index, purpose: purpose)
    self.decoder = decoder
    let recipe = effects.recipe(ofFrame: dissolve.frame, of: dissolve.source, at: dissolve.time, level: level)
    let tail = pool.take(size: picture.size)
    try converter.draw(painter.paint(recipe, from: decoder.frame(dissolve.frame), of: source.file), into: tail)
    let weight = UInt16(dissolve.share * 256)
    let own = picture.pixels.assumingMemoryBound(to: UInt8.self)
    let added = tail.pixels.assumingMemoryBound(to: UInt8.self)
    for byte in 0..<picture.stride * picture.size.height {
      own[byte] = UInt8(
        truncatingIfNeeded: (UInt16(own[byte]) &* (256 &- weight) &+ UInt16(added[byte]) &* weight &+ 128) &>> 8)
    }
  }
}
