import Media

/// Chooses the encoders and their settings.
///
/// Edges are short and sit beside untouched frames, so they get a fast preset and a fixed, fine quantizer, which
/// bounds the error whatever the picture shows. A whole range, and a long effect, get a constant quality, which keeps the file smaller.
struct VideoRecipes {
  /// Keyframes are costly in a small file.
  static let compressedKeyframeDistance: Int = 250
  /// FFmpeg's unit of `global_quality`, for each step of the quantizer.
  private static let lambda: Int = 118

  let original: StreamFormat
  let frame: VideoFrame
  /// Whether the frames go between copied ones, and so must keep to their profile and level.
  let isEdge: Bool
  /// Whether they are edges, and few.
  let isBrief: Bool
  /// Nil asks for no visible loss.
  let compression: Compression?
  /// How many frames may be decoded before, but shown after, another: 0, 1 or 2.
  let reorderDepth: Int

  /// Frames from one keyframe to the next. Short for edges, since checking a join decodes back to the last one.
  var keyframeDistance: String { isBrief ? "48" : compression == nil ? "120" : "\(Self.compressedKeyframeDistance)" }

  /// Whether the result is to keep the source's profile.
  func isLikeSource(_ codec: Codec) -> Bool { compression == nil && original.codec == codec }

  /// The ways to encode `codec`, best first. Empty for a codec that trimline does not write.
  func recipes(for codec: Codec) -> [EncoderRecipe] {
    guard let compression else { return faithful(codec) }
    return compressing(codec, level: compression.level).map { recipe in
      var recipe = recipe
      if !compression.keepsCaptions { recipe.options["a53cc"] = "0" }
      return recipe
    }
  }

  private func faithful(_ codec: Codec) -> [EncoderRecipe] {
    switch codec {
    case .h264: h264
    case .hevc: hevc
    // Faster settings skip blocks that barely change, which costs up to 10 dB on slow, smooth pictures.
    case .vp9: [vpx("libvpx-vp9", quantizer: isBrief ? 8 : 14, ["b": "0", "row-mt": "1", "cpu-used": "4"])]
    case .vp8: [vp8(quantizer: isBrief ? 4 : 8)]
    case .av1: av1(quantizer: isBrief ? 8 : 14)
    case .mpeg2: [mpeg2]
    case .mpeg4: [mpeg4]
    case .mpeg1, .msMPEG4v2, .msMPEG4v3, .wmv7, .wmv8: [mpeg(codec, isInterlaced: false)]
    case .h263, .sorensonSpark: [h263(codec)]
    case .theora: [theora(quality: 10)]
    case .prores: [prores]
    case .dnxhd: [dnxhr]
    // Video cameras store limited range, which JPEG does not officially have.
    case .mjpeg: [EncoderRecipe("mjpeg", ["flags": "+qscale", "global_quality": "\(2 * Self.lambda)", "strict": "-1"])]
    case .ffv1: [EncoderRecipe("ffv1", ["level": "3", "g": "1"])]
    case .dv, .cineForm, .huffYUV, .ffvHuff, .utVideo, .png, .quickTimeAnimation, .v210, .rawVideo:
      [EncoderRecipe(codec.name)]
    default: []
    }
  }

  /// Slower settings than elsewhere, as every saved byte shows in the picture.
  private func compressing(_ codec: Codec, level: Double) -> [EncoderRecipe] {
    // From 0 for the finest to 1 for the coarsest.
    let share = (level - 1) / 50
    let quantizer = Int((63 * share).rounded())
    switch codec {
    case .h264: return h264
    case .hevc: return hevc
    case .vp9:
      let options = ["deadline": "good", "cpu-used": "5", "row-mt": "1", "b": "0", "crf": "\(quantizer)"]
      return [EncoderRecipe("libvpx-vp9", options.merging(["g": keyframeDistance]) { $1 })]
    case .vp8: return [vp8(quantizer: quantizer)]
    case .av1: return av1(quantizer: max(1, quantizer))
    case .theora: return [theora(quality: 10 * (1 - share))]
    case .mpeg4, .mpeg2, .wmv8, .sorensonSpark:
      var recipe = mpeg(codec, isInterlaced: false)
      recipe.options["global_quality"] = "\(Int((1 + 30 * share * share) * Double(Self.lambda)))"
      return [recipe]
    default: return []
    }
  }

  /// Without look-ahead, so that no invisible frames are made.
  private func vpx(_ name: String, quantizer: Int, _ own: [String: String]) -> EncoderRecipe {
    let shared = [
      "deadline": "realtime", "lag-in-frames": "0", "auto-alt-ref": "0", "g": keyframeDistance, "crf": "\(quantizer)",
      "qmin": "\(quantizer)", "qmax": "\(quantizer)",
    ]
    return EncoderRecipe(name, shared.merging(own) { $1 })
  }

  /// VP8 has no mode without a target rate, so it gets one that it never reaches.
  private func vp8(quantizer: Int) -> EncoderRecipe {
    vpx("libvpx", quantizer: quantizer, ["b": "200M", "cpu-used": "-6"])
  }

  private func av1(quantizer: Int) -> [EncoderRecipe] {
    var aom = ["usage": "realtime", "cpu-used": "7", "b": "0", "row-mt": "1", "lag-in-frames": "0"]
    // With the source's tools, an edge can share its sequence header. At this speed libaom refuses a few of them.
    if isEdge, let source = AV1Unit.sequenceHeader(inConfiguration: original.configuration).flatMap(AV1Sequence.init) {
      var settings = source.tools.mapValues { $0 ? "1" : "0" }
      settings["sb-size"] = source.hasLargeSuperblocks ? "128" : "64"
      aom["aom-params"] = Self.list(settings)
    }
    let shared = ["crf": "\(quantizer)", "g": keyframeDistance]
    return [
      EncoderRecipe("libaom-av1", aom.merging(shared) { $1 }),
      EncoderRecipe("libsvtav1", shared.merging(["preset": "10"]) { $1 }),
      EncoderRecipe("librav1e", ["speed": "10", "qp": "\(quantizer * 4)", "g": keyframeDistance]),
    ]
  }

  /// `quality` is in 0...10.
  private func theora(quality: Double) -> EncoderRecipe {
    EncoderRecipe(
      "libtheora", ["flags": "+qscale", "global_quality": "\(Int(quality * Double(Self.lambda)))", "g": "64"])
  }

  private var prores: EncoderRecipe {
    var options = frame.traits.isInterlaced ? ["flags": "+ildct"] : [:]
    if (0...5).contains(original.profile) { options["profile"] = "\(original.profile)" }
    return EncoderRecipe("prores_aw", options)
  }

  /// The older DNxHD exists only at a few sizes and rates, so it becomes the DNxHR profile with the same samples.
  private var dnxhr: EncoderRecipe {
    let nearest = frame.bitDepth == 8 ? 3 : frame.pixelFormat.contains("422") ? 4 : 5
    return EncoderRecipe("dnxhd", ["profile": "\((1...5).contains(original.profile) ? original.profile : nearest)"])
  }

  private var mpeg2: EncoderRecipe {
    let isInterlaced = isEdge && MPEG2Splicer.isInterlaced(sequenceHeader: original.configuration)
    var recipe = mpeg(.mpeg2, isInterlaced: isInterlaced || frame.traits.isInterlaced)
    if isEdge, original.profile >= 0, original.level > 0 {
      recipe.options["profile"] = "\(original.profile)"
      recipe.options["level"] = "\(original.level)"
    }
    return recipe
  }

  private var mpeg4: EncoderRecipe {
    var recipe = mpeg(.mpeg4, isInterlaced: frame.traits.isInterlaced)
    if isLikeSource(.mpeg4), original.profile >= 0 { recipe.options["profile"] = "\(original.profile)" }
    return recipe
  }

  /// These clip large coefficients at a fine quantizer, so each block is left to find the one that suits it.
  private func h263(_ codec: Codec) -> EncoderRecipe {
    EncoderRecipe(
      Self.encoderName(of: codec),
      ["flags": "+qscale", "global_quality": "\(2 * Self.lambda)", "mbd": "rd", "mpv_flags": "+qp_rd", "g": "15"])
  }

  private func mpeg(_ codec: Codec, isInterlaced: Bool) -> EncoderRecipe {
    let isFinest = isBrief && (codec == .mpeg1 || codec == .mpeg2)
    // Without the last, a frame rate that the standard does not list is refused. The container has the true times.
    return EncoderRecipe(
      Self.encoderName(of: codec),
      [
        "flags": isInterlaced ? "+qscale+ildct+ilme" : "+qscale",
        "global_quality": "\((isFinest ? 1 : 2) * Self.lambda)",
        "qmin": "1", "g": "15", "bf": "0", "strict": "experimental",
      ])
  }

  private static func encoderName(of codec: Codec) -> String {
    [.sorensonSpark: "flv", .msMPEG4v3: "msmpeg4"][codec] ?? codec.name
  }
}
