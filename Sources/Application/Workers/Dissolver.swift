import Drawing
import EditModel
import Editor
import Playback
import Support
import VideoRendering

/// Supplies the other side of the crossfade at the playhead, from a `PictureEngine` of its own that waits at the nearest
/// one. Owned by the UI thread.
struct Dissolver {
  /// In play the engine is a frame ahead, so a few pictures are kept.
  private static let depth: Int = 3

  /// Whether the playhead rests in a crossfade, and its other side has yet to catch up.
  private(set) var isAwaitingPicture: Bool = false
  private var engine: PictureEngine?
  private var demand: PictureDemand?
  /// The newest comes first.
  private var others: [FramePicture] = []
  /// The last two. The earlier becomes the other side when the playhead crosses over.
  private var mains: [FramePicture] = []
  private var painted: (original: Bitmap, recipe: FrameRecipe, bitmap: Bitmap)?
  private let painter: BitmapPainter = BitmapPainter()
  private var pool: BitmapPool = BitmapPool()

  mutating func add(main picture: FramePicture) { mains = [picture] + mains.prefix(engine == nil ? 0 : 1) }

  mutating func add(other picture: FramePicture) {
    others = [picture] + others.filter { $0.frame != picture.frame }.prefix(Self.depth - 1)
  }

  /// `makeEngine` is called when the clip's first crossfade comes near.
  mutating func update(_ pictures: inout Pictures, for editor: Editor, makeEngine: (PictureDemand) -> PictureEngine) {
    let (trim, look) = (editor.trim, editor.context.look)
    guard let clip = trim.clip, !clip.joinedComposition.crossfades.isEmpty else {
      (engine, demand, others, painted, isAwaitingPicture) = (nil, nil, [], nil, false)
      pictures.dissolving = nil
      return
    }
    var resting = demand
    resting?.rate = 0
    resting?.isDragging = false
    if let wanted = PictureDemand(counterpartIn: trim, look: look) ?? resting, exchange(&demand, with: wanted) != wanted
    {
      if let engine { engine.want(wanted) } else { engine = makeEngine(wanted) }
    }

    let counterpart = mains.first.flatMap { trim.shownCounterpart(ofFrame: $0.frame) }
    let nearest = counterpart.flatMap { counterpart in
      (others + mains.dropFirst()).filter { counterpart.frames.contains($0.frame) }
        .min { abs($0.frame - counterpart.frame) < abs($1.frame - counterpart.frame) }
    }
    isAwaitingPicture = demand?.rate == 0 && demand?.frame == counterpart?.frame && nearest?.frame != counterpart?.frame
    guard let counterpart, let nearest else {
      pictures.dissolving = nil
      return
    }
    pictures.dissolving = Pictures.Dissolving(
      paint(nearest, by: clip.recipe(ofFrame: nearest.frame)), in: trim.place(ofFrame: nearest.frame, look: look),
      share: counterpart.share)
  }

  private mutating func paint(_ picture: FramePicture, by recipe: FrameRecipe) -> Bitmap {
    guard recipe.isPainted else { return picture.bitmap }
    if let painted, painted.original == picture.bitmap, painted.recipe == recipe { return painted.bitmap }
    let bitmap = pool.take(size: picture.bitmap.size)
    painter.paint(recipe, from: picture.bitmap, in: picture.area, into: bitmap)
    painted = (picture.bitmap, recipe, bitmap)
    return bitmap
  }
}

extension PictureDemand {
  fileprivate init?(counterpartIn trim: TrimEditor, look: Look) {
    guard !trim.showsRewindCard, let (frame, speed) = trim.wantedCounterpart else { return nil }
    let place = trim.place(ofFrame: frame, look: look)
    self.init(frame: frame, size: place == trim.layout.video ? trim.layout.pictureSize : place.pixelSize)
    // A crossfade that is only near gets its one frame, and nothing on a guess.
    yieldsToExport = speed == nil
    guard let speed else { return }
    isDragging = trim.pointer.holdsPlayhead
    if trim.player.transport.isPlaying, !isDragging { rate = trim.player.transport.rate * speed }
  }
}
