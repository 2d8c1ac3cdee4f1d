import EditModel
import GestureModel
import Support
import TimelineModel

/// The pictures that a scene is drawn with.
package struct Pictures: Equatable, Sendable {
  /// The other side of a crossfade, and its share of the mixed picture.
  package struct Dissolving: Equatable, Sendable {
    let bitmap: Bitmap
    let place: Rect
    let share: Double

    package init(_ bitmap: Bitmap, in place: Rect, share: Double) {
      self.bitmap = bitmap
      self.place = place
      self.share = share
    }
  }

  /// The frame on the stage, which during a rewind is the card.
  package var main: Bitmap?
  package var dissolving: Dissolving?
  /// The second video's, in a comparison.
  package var compared: Bitmap?
  /// The frame that the pointer is over in the strip.
  package var skim: Bitmap?
  package var thumbnails: Thumbnails = Thumbnails()
  /// The theme's own pictures of the handles.
  package var handles: [SelectionEdge: Bitmap] = [:]
  /// Pictures of the files in the browser.
  package var posters: [FilePath: Bitmap] = [:]
  /// The board's live picture, and those of its filled cells.
  package var live: Bitmap?
  package var cells: [Int: Bitmap] = [:]
  package var watermark: Bitmap?
  package var subtitles: SubtitlePicture?
  package var waveform: Waveform?
  /// The spans whose every frame can be shown at once, in order.
  package var prepared: [Range<Time>] = []

  package init() {}
}

/// The filmstrip's pictures by frame, bounded in number.
package struct Thumbnails: Equatable, Sendable {
  private static let capacity: Int = 240

  private var bitmaps: [Int: Bitmap] = [:]
  /// Oldest first.
  private var order: [Int] = []
  private var provisional: Set<Int> = []

  package init() {}

  package func has(_ frame: Int) -> Bool { bitmaps[frame] != nil && !provisional.contains(frame) }

  /// They are still drawn, but only until they have been made again.
  package mutating func markAllProvisional() { provisional = Set(order) }

  /// The oldest one that is not `inUse` makes room. Returns its frame.
  @discardableResult
  package mutating func insert(_ bitmap: Bitmap, frame: Int, inUse: [Int]) -> Int? {
    provisional.remove(frame)
    if bitmaps.updateValue(bitmap, forKey: frame) == nil { order.append(frame) }
    guard order.count > Self.capacity, let index = order.firstIndex(where: { !inUse.contains($0) }) else { return nil }
    bitmaps[order[index]] = nil
    return order.remove(at: index)
  }

  package mutating func replace(_ frame: Int, with bitmap: Bitmap) {
    if bitmaps[frame] != nil { bitmaps[frame] = bitmap }
  }

  /// The picture of `frame` or, until that is made, of the nearest of `standIns` within `tolerance`.
  func bitmap(for frame: Int, within tolerance: Int, among standIns: Range<Int> = 0..<Int.max) -> Bitmap? {
    bitmaps[frame]
      ?? order.lazy.filter(standIns.contains).min { abs($0 - frame) < abs($1 - frame) }.flatMap {
        abs($0 - frame) <= tolerance ? bitmaps[$0] : nil
      }
  }
}
