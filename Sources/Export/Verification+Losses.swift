import Media
import Support

extension Verification {
  /// Names what the source has and the cut does not. The cut is asked, since what survives depends on FFmpeg's version.
  func losses(job: CutJob, writer: CutWriter, plan: CutPlan) throws -> [String] {
    let contents = try FileContents(file, index: index)
    let (before, after) = (writer.picture.setup.firstFrame, file.firstFrame)
    let (original, result) = (job.contents.videoFormat(), contents.videoFormat())
    original.describe(before)
    result.describe(after)

    let isRedrawn = writer.picture.setup.encoding?.reframer != nil
    let isToneMapped = job.isHDR && before.traits.dynamicRange == .standard
    var lost = original.pictureProperties.filter { !result.pictureProperties.contains($0) && !isToneMapped }
    let aspect = !isRedrawn && job.options.rotation % 180 != 0 ? 1 / before.traits.aspect : before.traits.aspect
    if writer.picture.setup.orientation != after.traits.orientation {
      lost.append("the rotation")
    } else if abs(aspect / after.traits.aspect - 1) > 0.01 {
      lost.append("the pixel aspect")
    }
    if before.traits.dynamicRange != after.traits.dynamicRange { lost.append("the HDR signalling") }
    if before.hasCaptions, !after.hasCaptions { lost.append("the closed captions") }
    if before.isFullRange, !after.isFullRange { lost.append("the full-range flag") }
    if before.traits.isInterlaced, !after.traits.isInterlaced { lost.append("the interlacing flag") }
    if original.metadata["alpha_mode"] == "1", plan.encodedFrames > 0 {
      lost.append("transparency in the encoded frames")
    }
    if contents.chapters.count < writer.chapters.count { lost.append("the chapters") }
    if job.contents.timecode != nil, contents.timecode == nil { lost.append("the timecode") }
    let kinds: [Track.Kind] = job.options.sound == .keep ? [.audio, .subtitle] : [.subtitle]
    if lacks(\.language, of: kinds, in: job.file) { lost.append("the languages of the tracks") }
    // MP4 stores track titles, but older FFmpeg does not read them back.
    if job.container.family != .quickTime, lacks(\.title, of: kinds, in: job.file) {
      lost.append("the titles of the tracks")
    }
    let tags = Self.missingTags(job.contents.metadata, in: contents.metadata.keys + result.metadata.keys)
    if !tags.isEmpty {
      lost.append("the \(tags.count == 1 ? "tag" : "tags") \(tags.joined(separator: ", ").printable)")
    }

    var notices = lost.map { "not kept: \($0)" }
    if result.codec != original.codec { notices.append("the video is converted to \(file.video.codecName)") }
    let model = isRedrawn ? job.file.firstFrame : before
    if Self.samples(of: model) != Self.samples(of: after), !isToneMapped {
      notices.append("the pixel format changed from \(model.pixelFormat) to \(after.pixelFormat)")
    }
    if isRedrawn, job.file.firstFrame.traits.isInterlaced { notices.append("the picture is deinterlaced") }
    return notices
  }

  /// The pixel format without the "j" that only restates the range.
  private static func samples(of frame: VideoFrame) -> String { frame.pixelFormat.filter { $0 != "j" } }

  /// Whether the cut's tracks of these kinds lack a label that those of `source` have.
  private func lacks(_ label: (Track) -> String?, of kinds: [Track.Kind], in source: MediaFile) -> Bool {
    kinds.contains { kind in
      let (before, after) = (source.tracks.filter { $0.kind == kind }, file.tracks.filter { $0.kind == kind })
      return before.count == after.count && before.compactMap(label).count > after.compactMap(label).count
    }
  }

  private static func missingTags(_ original: Metadata, in kept: [String]) -> [String] {
    var original = original
    original.removeStaleTags()
    // The encoder is now another, and the timecode has a notice of its own.
    return original.keys.filter { !(kept + ["encoder", "software", "timecode"]).contains($0) }
  }
}
