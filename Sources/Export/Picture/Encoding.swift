import EditModel
import Media
import Support

/// The one way in which all encoded frames of a cut are made.
struct Encoding {
  /// An encoding that has been seen to work.
  struct Choice {
    let encoding: Encoding
    /// Open, and not yet used.
    let encoder: VideoEncoder
    /// The first frame, as that encoder gets it.
    let frame: VideoFrame
    /// Set if a better encoder is not installed.
    var notice: String?
  }

  /// Those that have ten bits and can name their transfer function.
  private static let hdrCodecs: Set<Codec> = [.h264, .hevc, .vp9, .av1, .prores, .ffv1, .dnxhd]
  private static let interlacedCodecs: Set<Codec> = [.h264, .mpeg2, .mpeg4, .dv]

  let reorderDepth: Int
  /// Nil if frames are encoded as they are.
  let reframer: Reframer?
  private let recipe: EncoderRecipe
  private let setup: VideoEncoder.Setup
  private let isEdge: Bool
  private let path: FilePath

  static func choose(_ job: CutJob, plan: CutPlan, original: StreamFormat, frame: VideoFrame) throws -> Choice {
    var missing: [EncoderRecipe] = []
    var firstRefusal: (any Error)?
    for codec in codecs(for: job, own: original, isEdge: plan.isSpliced) {
      let candidates = try candidates(for: codec, job: job, plan: plan, original: original, frame: frame)
      for encoding in candidates.encodings {
        guard job.isInstalled(encoding.recipe) else {
          missing.append(encoding.recipe)
          continue
        }
        do {
          let encoder = try encoding.open(like: candidates.frame)
          encoder.format.keepTag(of: original)
          guard plan.isSpliced || job.container.stores(encoder.format) else { continue }
          let notice = missing.first.map {
            encoding.recipe.notice(replacing: $0)
          }
          return Choice(encoding: encoding, encoder: encoder, frame: candidates.frame, notice: notice)
        } catch {
          firstRefusal = firstRefusal ?? error
        }
      }
    }
    if let firstRefusal { throw firstRefusal }
    let lack = "this FFmpeg has no \(missing.first?.title ?? "encoder for \(job.container.name)")"
    throw plan.isSpliced ? SpliceRefusal(reason: lack) : Failure(job.path, lack)
  }

  /// The most frames from one keyframe to the next. Codecs that are not told have only keyframes.
  var keyframeDistance: Int { recipe.options["g"].flatMap { Int($0) } ?? 1 }

  /// Nil for a whole range.
  var edgeSettings: EdgeSettings? {
    guard isEdge else { return nil }
    return EdgeSettings(
      recipe: recipe, tags: PictureTags(setup.original), frameStep: setup.frameStep,
      separatesHeaders: setup.separatesHeaders)
  }

  func open(like frame: VideoFrame) throws -> VideoEncoder {
    try edgeSettings?.openEncoder(like: frame) ?? naming(path) { try VideoEncoder(recipe, like: frame, setup: setup) }
  }

  /// For edges, the source's codec. For a whole range, that too if possible, and else the container's favourite. A
  /// file with a limit is for sending on, so it gets the favourite at once; but few players take HDR in H.264.
  private static func codecs(for job: CutJob, own: StreamFormat, isEdge: Bool) -> [Codec] {
    if isEdge { return [own.codec] }
    let usual = job.container.video.conversions
    if job.isTooRare { return usual }
    let preferred: Codec? =
      job.compression == nil
      ? (job.mayKeepCodec(of: own) ? own.codec : nil) : (job.isHDR && job.container.video.isPlayed(.hevc) ? .hevc : nil)
    return (preferred.map { [$0] } ?? []) + usual.filter { $0 != preferred }
  }

  /// The ways to encode one codec, best first, and `frame` as they would get it.
  private static func candidates(
    for codec: Codec, job: CutJob, plan: CutPlan, original: StreamFormat, frame: VideoFrame
  )
    throws -> (encodings: [Encoding], frame: VideoFrame)
  {
    let container = job.container
    let isEdge = plan.isSpliced
    let isLikeSource = codec == original.codec && job.compression == nil && !job.isTooRare
    let toneMaps = frame.traits.dynamicRange != .standard && (job.isTooRare || !hdrCodecs.contains(codec))
    let deinterlaces = frame.traits.isInterlaced && codec != original.codec && !interlacedCodecs.contains(codec)
    let isRedrawn = !isEdge && (job.redraws || job.losesRotation || toneMaps || deinterlaces)
    let reframer = isRedrawn ? job.reframer(samples: isLikeSource ? .likeSource : .common, toneMaps: toneMaps) : nil
    let picture = try naming(job.path) { try reframer?.redraw(frame) ?? frame }
    let model = isRedrawn ? original.redrawn(as: picture) : original

    let hasNALUnits = NALSyntax(codec) != nil
    let reorders = hasNALUnits && container.storesDisplayTimes(of: codec)
    let depth = !reorders ? 0 : isEdge ? min(2, job.reorderDepth) : 2
    let setup = VideoEncoder.Setup(
      original: model, frameStep: codec == .theora ? original.timeBase : job.contents.frameStep,
      separatesHeaders: hasNALUnits || container.family == .asf || !container.usesStartCodes,
      samples: !isLikeSource ? .playable : isRedrawn && !toneMaps ? .ofOriginal : .ofFrames)
    let recipes = VideoRecipes(
      original: model, frame: picture, isEdge: isEdge, isBrief: plan.hasBriefEdges, compression: job.compression,
      reorderDepth: depth)
    let encodings = recipes.recipes(for: codec).map {
      Encoding(reorderDepth: depth, reframer: reframer, recipe: $0, setup: setup, isEdge: isEdge, path: job.path)
    }
    return (encodings, picture)
  }
}

extension StreamFormat {
  /// Some players choose their decoder by the tag alone, as with XVID. Other codecs' tags name a profile, which is
  /// the encoder's to say, as do those of AVC-Intra.
  fileprivate func keepTag(of original: StreamFormat) {
    guard codec == original.codec, [.h264, .hevc, .mpeg4].contains(codec), !original.tag.hasPrefix("ai") else { return }
    tag = original.tag
  }
}
