import Media
import Support

/// The one way in which all encoded frames of a cut are made.
struct Encoding {
  /// Those that have ten bits and can name their transfer function.
  private static let hdrCodecs: Set<Codec> = [.h264, .hevc, .vp9, .av1, .prores, .ffv1]
  private static let interlacedCodecs: Set<Codec> = [.h264, .mpeg2, .mpeg4]

  let reorderDepth: Int
  /// Nil if frames are encoded as they are.
  let reframer: Reframer?
  private let recipe: EncoderRecipe
  private let setup: VideoEncoder.Setup
  private let isEdge: Bool
  private let path: FilePath

  /// Returns an open encoder too, and `frame` as it gets it.
  static func choose(_ job: CutJob, plan: CutPlan, original: StreamFormat, frame: VideoFrame) throws -> (
    encoding: Encoding, encoder: VideoEncoder, frame: VideoFrame
  ) {
    let (container, isEdge) = (job.container, plan.isSpliced)
    var refusal: any Error = Failure(job.path, "this FFmpeg has no encoder for \(container.name)")
    for codec in codecs(for: job, own: original.codec, isEdge: isEdge)
    where true {
      let toneMaps = frame.traits.dynamicRange != .standard && !hdrCodecs.contains(codec)
      let deinterlaces = frame.traits.isInterlaced && codec != original.codec && !interlacedCodecs.contains(codec)
      let reframer =
        !isEdge && (job.redraws || job.losesRotation || toneMaps || deinterlaces)
        ? job.reframer(
          samples: codec == original.codec && job.squeeze == nil ? .likeSource : .common, toneMaps: toneMaps) : nil
      let picture = try naming(job.path) { try reframer?.redraw(frame) ?? frame }
      let model = reframer == nil ? original : original.redrawn(as: picture)
      let reorders = [.h264, .hevc].contains(codec) && !container.countsFrames
      let depth = !reorders ? 0 : isEdge ? min(2, job.index.reorderDepth) : 2
      let setup = VideoEncoder.Setup(
        original: model, frameStep: codec == .theora ? original.timeBase : job.contents.frameStep,
        separatesHeaders: !container.usesStartCodes || codec == .h264 || codec == .hevc)
      let recipes = VideoRecipes(
        original: model, frame: picture, isEdge: isEdge, squeeze: job.squeeze, reorderDepth: depth)
      for recipe in recipes.recipes(for: codec) {
        let encoding = Encoding(
          reorderDepth: depth, reframer: reframer, recipe: recipe, setup: setup, isEdge: isEdge, path: job.path)
        do {
          let encoder = try encoding.open(like: picture)
          if isEdge || container.holds(encoder.format) { return (encoding, encoder, picture) }
        } catch {
          refusal = error
        }
      }
    }
    throw refusal
  }

  /// For edges, the source's codec. For a whole range, that too if possible, and else the container's favourite. A
  /// file with a limit is for sending on, so it gets the favourite at once; but few players take HDR in H.264.
  private static func codecs(for job: CutJob, own: Codec, isEdge: Bool) -> [Codec] {
    if isEdge { return [own] }
    let (container, format) = (job.container, job.contents.videoFormat())
    guard job.squeeze != nil else { return (container.holds(format) ? [own] : []) + container.video.conversions }
    return (job.isHDR && container.video.conversions.first == .h264 ? [.hevc] : []) + container.video.conversions
  }

  func open(like frame: VideoFrame) throws -> VideoEncoder {
    let encoder: VideoEncoder
    do {
      encoder = try VideoEncoder(recipe, like: frame, setup: setup)
    } catch {
      throw isEdge ? SpliceRefusal(reason: "\(error)") : Failure(path, "\(error)")
    }
    guard encoder.isFaithful || !isEdge else {
      throw SpliceRefusal(reason: "\(recipe.name) cannot encode \(frame.pixelFormat) pictures of this size")
    }
    return encoder
  }
}
