import EditModel
import Media

/// Looks into a finished file for what it should have lost beside the frames themselves. It throws `SpliceRefusal`.
struct LeakCheck {
  let job: CutJob
  let composition: Composition

  /// `formats` are those of all tracks.
  func checkHeader(metadata: Metadata, formats: [StreamFormat]) throws {
    let ownPictures = job.container.content == .audio ? 0 : 1
    if job.options.removesArea(of: composition), formats.count(where: \.mayShowPicture) > ownPictures {
      throw Verification.refusal("another picture could show what is hidden")
    }
    if job.options.removesLocation(of: composition),
      metadata.hasLocation
        || formats.contains(where: { $0.metadata.hasLocation || $0.tag == Codec.goProTelemetry.name })
    {
      throw Verification.refusal("it still tells the location")
    }
  }

  /// Frames that were meant to stay transparent have not been laid over black.
  func checkAlpha(in cut: Verification, writtenBy writer: CutWriter) throws {
    if writer.picture.keepsAlpha, !cut.file.firstFrame.hasAlpha, !cut.file.hasSeparateAlpha {
      throw Verification.refusal("it has lost its transparency, and could show what was erased")
    }
  }

  func checkInvisiblePictures(in cut: Verification, plan: CutPlan) throws {
    let suspects = Dictionary(
      uniqueKeysWithValues: composition.sources.map { ($0, job.suspectFrames(of: $0, in: composition)) })
    guard suspects.values.contains(where: { !$0.isEmpty }) else { return }
    let reader = try VideoReader(cut.file, index: cut.index)
    for case .copy(let run, let position) in plan.parts {
      for frames in suspects[run.source, default: []].map({ $0.clamped(to: run.frames) }) where !frames.isEmpty {
        let first = position + frames.lowerBound - run.frames.lowerBound
        try reader.seek(toPacket: cut.index.packet(ofFrame: first))
        if let leak = try reader.firstInvisiblePicture(among: first..<first + frames.count, codec: cut.file.video.codec)
        {
          throw Verification.refusal("frame \(leak) brings an invisible picture that could show what is removed")
        }
      }
    }
  }
}
