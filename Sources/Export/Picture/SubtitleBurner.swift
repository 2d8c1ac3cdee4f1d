import EditModel
import Media
import Support

/// Draws subtitles into the frames of a cut. Owned by one thread.
final class SubtitleBurner {
  private let job: CutJob
  private let schedule: FrameSchedule
  private let retoucher: Retoucher = Retoucher()
  private var open: (source: SourceID, renderer: SubtitleRenderer)?

  init(_ job: CutJob, schedule: FrameSchedule) {
    self.job = job
    self.schedule = schedule
  }

  /// `frame` has been redrawn, and so is upright and has square pixels.
  func burn(into frame: VideoFrame, at position: Int) throws -> VideoFrame {
    guard let overlay = try overlay(at: position, size: frame.size) else { return frame }
    return try retoucher.blend(overlay.bitmap, at: overlay.area, into: frame)
  }

  func overlay(at position: Int, size: PixelSize) throws -> SubtitleOverlay? {
    guard !job.burnedSubtitles.isEmpty else { return nil }
    let recipe = schedule.recipe(at: position)
    let source = recipe.source
    guard let script = job.burnedSubtitles[source] else { return nil }
    if open?.source != source { open = (source, try SubtitleRenderer(script, cancellation: job.cancellation)) }
    // Words stay upright, so they cannot follow a picture that is turned.
    let whole =
      job.options.rotation == 0 ? try job.place(.whole, of: recipe, layout: job.layout, hasOneShape: true) : nil
    return try open?.renderer.overlay(at: schedule.sourceTime(at: position), size: size, picture: whole?.area(in: size))
  }
}
