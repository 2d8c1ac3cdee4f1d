import Media
import Support

/// The one way in which all encoded frames of a cut are made.
struct Encoding {
  let reorderDepth: Int
  private let recipe: EncoderRecipe
  private let setup: VideoEncoder.Setup
  private let isEdge: Bool
  private let path: FilePath

  /// For edges, the source's codec. For a whole range, that too if possible, and else the container's favourite.
  static func choose(_ job: CutJob, plan: CutPlan, original: StreamFormat, frame: VideoFrame) throws -> (
    encoding: Encoding, encoder: VideoEncoder
  ) {
    let (container, isEdge) = (job.container, plan.isSpliced)
    let codecs = isEdge ? [original.codec] : [original.codec] + container.videoCodecs
    var refusal: any Error = Failure(job.path, "this FFmpeg has no encoder for \(container.name)")
    for codec in codecs where container.playableCodecs?.contains(codec) != false {
      let reorders = ["h264", "hevc"].contains(codec) && !container.countsFrames
      let depth = !reorders ? 0 : isEdge ? min(2, job.index.reorderDepth) : 2
      let setup = VideoEncoder.Setup(
        original: original, frameStep: codec == "theora" ? original.timeBase : job.contents.frameStep,
        separatesHeaders: !container.usesStartCodes || codec == "h264" || codec == "hevc",
        turnsUpright: !isEdge && job.losesRotation)
      for recipe in VideoRecipes(original: original, frame: frame, isEdge: isEdge, reorderDepth: depth).recipes(
        for: codec)
      {
        let encoding = Encoding(reorderDepth: depth, recipe: recipe, setup: setup, isEdge: isEdge, path: job.path)
        do {
          let encoder = try encoding.open(like: frame)
          if isEdge || container.holds(encoder.format) { return (encoding, encoder) }
        } catch {
          refusal = error
        }
      }
    }
    throw refusal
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
