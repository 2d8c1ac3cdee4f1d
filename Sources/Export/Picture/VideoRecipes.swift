import Media

/// Chooses the encoders and their settings.
///
/// Edges are short and sit beside untouched frames, so they get a fast preset and a fixed, fine quantizer, which
/// bounds the error whatever the picture shows. A whole range gets a constant quality, which keeps the file smaller.
struct VideoRecipes {
  /// Keyframes are costly in a small file.
  static let squeezedKeyframeDistance: Int = 250

  /// Frames from one keyframe to the next. Short for edges, since checking a join decodes back to the last one.
  private var keyframeDistance: String { isEdge ? "48" : level == nil ? "120" : "\(Self.squeezedKeyframeDistance)" }

  let original: StreamFormat
  let frame: VideoFrame
  let isEdge: Bool
  /// Nil asks for no visible loss.
  let squeeze: Squeeze?
  /// How many frames may be decoded before, but shown after, another: 0, 1 or 2.
  let reorderDepth: Int

  /// The ways to encode `codec`, best first. Empty for a codec that trimline does not write.
  func recipes(for codec: Codec) -> [EncoderRecipe] {
    if let squeeze {
      var recipe = squeezing(codec, level: squeeze.level)
      if !squeeze.keepsCaptions { recipe?.options["a53cc"] = "0" }
      return recipe.map { [$0] } ?? []
    }
    return switch codec {
    case .h264: [x264]
    case .hevc: [x265]
    // Faster settings skip blocks that barely change, which costs up to 10 dB on slow, smooth pictures.
    case .vp9: [vpx("libvpx-vp9", quantizer: isEdge ? 8 : 14, ["b": "0", "row-mt": "1", "cpu-used": "4"])]
    // VP8 has no mode without a target rate, so it gets one that it never reaches.
    case .vp8: [vpx("libvpx", quantizer: isEdge ? 4 : 8, ["b": "200M", "cpu-used": "-6"])]
    case .av1:
      [
        EncoderRecipe(
          "libaom-av1",
          [
            "usage": "realtime", "cpu-used": "7", "crf": "14", "b": "0", "row-mt": "1", "g": keyframeDistance,
            "lag-in-frames": "0",
          ]),
        EncoderRecipe("libsvtav1", ["preset": "10", "crf": "16", "g": keyframeDistance]),
      ]
    case .mpeg2: [mpeg2]
    case .mpeg4: [mpeg(codec, isInterlaced: frame.traits.isInterlaced)]
    case .h263: [h263]
    case .ffv1: [EncoderRecipe(codec.name, ["level": "3", "g": "1"])]
    case .theora:
      [EncoderRecipe("libtheora", ["flags": "+qscale", "global_quality": "\(10 * Self.lambda)", "g": "64"])]
    case .prores: [EncoderRecipe("prores_aw", frame.traits.isInterlaced ? ["flags": "+ildct"] : [:])]
    default: []
    }
  }

  /// Slower settings than elsewhere, as every saved byte shows in the picture.
  private func squeezing(_ codec: Codec, level: Double) -> EncoderRecipe? {
    // From 0 for the finest to 1 for the coarsest.
    let share = (level - 1) / 50
    let quantizer = "\(Int((63 * share).rounded()))"
    switch codec {
    case .h264: return x264
    case .hevc: return x265
    case .vp9:
      return EncoderRecipe(
        "libvpx-vp9",
        ["deadline": "good", "cpu-used": "5", "row-mt": "1", "b": "0", "crf": quantizer, "g": keyframeDistance])
    case .vp8: return vpx("libvpx", quantizer: Int((63 * share).rounded()), ["b": "200M", "cpu-used": "-6"])
    case .theora:
      let quality = Int(10 * (1 - share) * Double(Self.lambda))
      return EncoderRecipe("libtheora", ["flags": "+qscale", "global_quality": "\(quality)", "g": "64"])
    case .mpeg4, .mpeg2:
      var recipe = mpeg(codec, isInterlaced: false)
      recipe.options["global_quality"] = "\(Int((1 + 30 * share * share) * Double(Self.lambda)))"
      return recipe
    default: return nil
    }
  }

  /// FFmpeg's unit of `global_quality`, for each step of the quantizer.
  private static let lambda: Int = 118

  private var level: Double? { squeeze?.level }
  private var bFrames: String { reorderDepth == 0 ? "0" : "3" }

  private var x264: EncoderRecipe {
    // An edge announces the reordering of the frames that follow, as a decoder that meets it late drops a frame.
    var settings = ["bframes": bFrames, "b-pyramid": reorderDepth > 1 ? "normal" : "none", "stitchable": "1"]
    (settings["mastering-display"], settings["cll"]) = (original.masteringDisplay, original.lightLevels)
    var options = ["g": keyframeDistance, "preset": isEdge ? "ultrafast" : level == nil ? "veryfast" : "faster"]
    if frame.traits.isInterlaced { options["flags"] = "+ildct+ilme" }
    if isEdge {
      settings["sps-id"] = "\(ParameterSets(configuration: original.configuration, isHEVC: false).unusedID)"
      // x264 counts its quantizer from further down for each added bit.
      (settings["qp"], settings["pbratio"]) = ("\(16 + 6 * max(0, frame.bitDepth - 8))", "1")
      // x264 states the lowest profile that has the tools in use, so one tool of the source's profile is switched on.
      let profile = original.profile & 255
      if profile >= 100 { settings["8x8dct"] = "1" }
      if profile == 77, reorderDepth == 0 { settings["cabac"] = "1" }
      if original.level > 0 { options["level"] = "\(original.level)" }
    } else {
      options["crf"] = "\(level ?? 14)"
    }
    options["x264-params"] = Self.list(settings)
    return EncoderRecipe("libx264", options)
  }

  private var x265: EncoderRecipe {
    var settings = [
      "log-level": "none", "info": "0", "open-gop": "0", "keyint": keyframeDistance, "bframes": bFrames,
      "b-pyramid": reorderDepth > 1 ? "1" : "0",
    ]
    settings.merge(isEdge ? ["qp": "16", "pbratio": "1"] : ["crf": "\(level ?? 14)"]) { $1 }
    // The preset switches off what makes the size follow the level smoothly.
    if level != nil { (settings["aq-mode"], settings["aq-strength"]) = ("2", "1") }
    (settings["master-display"], settings["max-cll"]) = (original.masteringDisplay, original.lightLevels)
    return EncoderRecipe("libx265", ["preset": "ultrafast", "x265-params": Self.list(settings)])
  }

  /// Without look-ahead, so that no invisible frames are made.
  private func vpx(_ name: String, quantizer: Int, _ own: [String: String]) -> EncoderRecipe {
    let shared = [
      "deadline": "realtime", "lag-in-frames": "0", "auto-alt-ref": "0", "g": keyframeDistance, "crf": "\(quantizer)",
      "qmin": "\(quantizer)", "qmax": "\(quantizer)",
    ]
    return EncoderRecipe(name, shared.merging(own) { $1 })
  }

  private var mpeg2: EncoderRecipe {
    let isInterlaced = isEdge && MPEG2Splicer.isInterlaced(sequenceHeader: original.configuration)
    var recipe = mpeg(.mpeg2, isInterlaced: isInterlaced || frame.traits.isInterlaced)
    if isEdge, original.profile >= 0, original.level > 0 {
      (recipe.options["profile"], recipe.options["level"]) = ("\(original.profile)", "\(original.level)")
    }
    return recipe
  }

  /// H.263 clips large coefficients at a fine quantizer, so each block is left to find the one that suits it.
  private var h263: EncoderRecipe {
    EncoderRecipe(
      "h263",
      ["flags": "+qscale", "global_quality": "\(2 * Self.lambda)", "mbd": "rd", "mpv_flags": "+qp_rd", "g": "15"])
  }

  private func mpeg(_ codec: Codec, isInterlaced: Bool) -> EncoderRecipe {
    let flags = isInterlaced ? "+qscale+ildct+ilme" : "+qscale"
    return EncoderRecipe(
      codec.name,
      ["flags": flags, "global_quality": "\((isEdge ? 1 : 2) * Self.lambda)", "qmin": "1", "g": "15", "bf": "0"])
  }

  /// Every value is a constant or a number, so none can hold a separator.
  private static func list(_ settings: [String: String]) -> String {
    settings.map { "\($0)=\($1)" }.sorted().joined(separator: ":")
  }
}
