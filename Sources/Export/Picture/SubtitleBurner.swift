import EditModel
import Media
import Support

/// Draws subtitles into the frames of a cut. Owned by one thread.
final class SubtitleBurner {
  private let job: CutJob
  private let schedule: FrameSchedule
  private let retoucher: Retoucher = Retoucher()
  private var leading: (source: SourceID, renderer: SubtitleRenderer)?
  /// For the other side of a crossfade.
  private var outgoing: (source: SourceID, renderer: SubtitleRenderer)?

  init(_ job: CutJob, schedule: FrameSchedule) {
    self.job = job
    self.schedule = schedule
  }

  /// `frame` has been redrawn, and so is upright and has square pixels.
  func burn(into frame: VideoFrame, of recipe: FrameRecipe, at position: Int) throws -> VideoFrame {
    guard let overlay = try overlay(of: recipe, at: position, size: frame.size) else { return frame }
    return try retoucher.blend(overlay.bitmap, at: overlay.area, into: frame)
  }

  func overlay(of recipe: FrameRecipe, at position: Int, size: PixelSize) throws -> SubtitleOverlay? {
    guard let script = job.burnedSubtitles[recipe.source] else { return nil }
    let isOutgoing = recipe.role == .outgoing
    var open = isOutgoing ? outgoing : leading
    if open?.source != recipe.source {
      open = (recipe.source, try SubtitleRenderer(script, cancellation: job.cancellation))
      if isOutgoing { outgoing = open } else { leading = open }
    }
    let time = (isOutgoing ? schedule.dissolve(at: position)?.time : nil) ?? schedule.sourceTime(at: position)
    // Words stay upright, so they cannot follow a picture that is turned.
    let whole =
      job.options.rotation == 0 ? try job.place(.whole, of: recipe, layout: job.layout, hasOneShape: true) : nil
    return try open?.renderer.overlay(at: time, size: size, picture: whole?.area(in: size))
  }
}
