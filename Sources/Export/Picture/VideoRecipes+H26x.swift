import Media

/// The encoders of H.264 and HEVC. Builds of FFmpeg without GPL code, such as Fedora's, have only the second of each.
extension VideoRecipes {
  /// As FFmpeg numbers them.
  private enum H264Profile {
    static let baseline: Int = 66
    static let constrainedBaseline: Int = 578
    static let main: Int = 77
    static let high: Int = 100
  }

  var h264: [EncoderRecipe] {
    let staysRGB = frame.isRGB && isLikeSource(.h264)
    return [x264(named: staysRGB ? "libx264rgb" : "libx264")] + (isHDR ? [] : [openH264])
  }

  var hevc: [EncoderRecipe] { [x265] + (isHDR ? [] : [kvazaar]) }

  /// Eight bits, which is all that OpenH264 and Kvazaar make, would leave bands in it.
  private var isHDR: Bool { frame.traits.dynamicRange != .standard }
  /// Without the higher bits, which are constraints.
  private var keptH264Profile: Int? { isLikeSource(.h264) ? original.profile & 255 : nil }
  private var bFrames: String { reorderDepth == 0 ? "0" : "3" }

  /// For encoders that cannot keep a quality constant by themselves. It is about what x264 averages at that level.
  private var fixedQuantizer: Int { compression.map { min(51, Int($0.level.rounded()) + 2) } ?? 16 }

  private func x264(named name: String) -> EncoderRecipe {
    // An edge announces the reordering of the frames that follow, as a decoder that meets it late drops a frame.
    var settings = ["bframes": bFrames, "b-pyramid": reorderDepth > 1 ? "normal" : "none", "stitchable": "1"]
    settings["mastering-display"] = original.masteringDisplay
    settings["cll"] = original.lightLevels
    var options = ["g": keyframeDistance, "preset": isBrief ? "ultrafast" : compression == nil ? "veryfast" : "faster"]
    if frame.traits.isInterlaced { options["flags"] = "+ildct+ilme" }
    let profile = keptH264Profile
    if isEdge, original.level > 0 { options["level"] = "\(original.level)" }
    if isBrief {
      // x264 counts its quantizer from further down for each added bit.
      settings["qp"] = "\(16 + 6 * max(0, frame.bitDepth - 8))"
      settings["pbratio"] = "1"
      // x264 states the lowest profile that has the tools in use, so one tool of the source's profile is switched on.
      if profile ?? 0 >= H264Profile.high { settings["8x8dct"] = "1" }
      if profile == H264Profile.main, reorderDepth == 0 { settings["cabac"] = "1" }
    } else {
      options["crf"] = "\(compression?.level ?? 14)"
      // A device that made such a file may play no other.
      if profile == H264Profile.baseline, !frame.traits.isInterlaced {
        options["profile"] = "baseline"
        settings["bframes"] = "0"
      }
      if profile == H264Profile.main { options["profile"] = "main" }
    }
    options["x264-params"] = Self.list(settings)
    return EncoderRecipe(name, options)
  }

  private var openH264: EncoderRecipe {
    var recipe = EncoderRecipe.openH264(quantizer: fixedQuantizer)
    let profile = keptH264Profile ?? H264Profile.high
    recipe.options["g"] = keyframeDistance
    recipe.options["coder"] = profile == H264Profile.baseline ? "cavlc" : "cabac"
    recipe.options["profile"] =
      "\(profile == H264Profile.baseline ? H264Profile.constrainedBaseline : min(profile, H264Profile.high))"
    return recipe
  }

  private var x265: EncoderRecipe {
    var settings = [
      "log-level": "none", "info": "0", "open-gop": "0", "keyint": keyframeDistance, "bframes": bFrames,
      "b-pyramid": reorderDepth > 1 ? "1" : "0",
    ]
    if isEdge { settings["min-cu-size"] = smallestBlockOfEdges.map { "\($0)" } }
    if isBrief {
      settings["qp"] = "16"
      settings["pbratio"] = "1"
      // Without look-ahead x265 needs half the memory, and at a fixed quantizer it loses nothing.
      settings["bframes"] = "0"
      settings["rc-lookahead"] = "0"
    } else {
      settings["crf"] = "\(compression?.level ?? 14)"
    }
    if compression != nil {
      // The preset switches off what makes the size follow the level smoothly.
      settings["aq-mode"] = "2"
      settings["aq-strength"] = "1"
    }
    settings["master-display"] = original.masteringDisplay
    settings["max-cll"] = original.lightLevels
    return EncoderRecipe("libx265", ["preset": "ultrafast", "g": keyframeDistance, "x265-params": Self.list(settings)])
  }

  private var kvazaar: EncoderRecipe {
    let settings = "preset=ultrafast,gop=0,open-gop=0,info=0,qp=\(fixedQuantizer),period=\(keyframeDistance)"
    return EncoderRecipe("libkvazaar", ["b": "0", "g": keyframeDistance, "kvazaar-params": settings])
  }

  /// HEVC pads a picture to whole blocks. Decoders make their buffers once, so edges are padded as the source is.
  private var smallestBlockOfEdges: Int? {
    guard
      let grid = ConfigurationRecord(original.configuration, syntax: .hevc).sets.lazy.compactMap(\.hevcSequence).first
    else { return nil }
    func padsAlike(_ block: Int) -> Bool {
      func padded(_ side: Int) -> Int { (side + block - 1) / block * block }
      return padded(frame.size.width) == grid.codedSize.width && padded(frame.size.height) == grid.codedSize.height
    }
    // Larger blocks are quicker to encode.
    return [16, 8, 32].first(where: padsAlike) ?? min(32, grid.smallestBlock)
  }

  /// Every value is a constant or a number, so none can hold a separator.
  static func list(_ settings: [String: String]) -> String {
    settings.map { "\($0)=\($1)" }.sorted().joined(separator: ":")
  }
}
