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
    lost += SideTrackCheck(writer.sides, composition: plan.composition, cut: self, job: job)
      .losses(job: job, formats: contents.formats, chapterCount: contents.chapters.count)
    if job.contents.timecode != nil, contents.timecode == nil { lost.append("the timecode") }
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

  private static func missingTags(_ original: Metadata, in kept: [String]) -> [String] {
    var original = original
    original.removeStaleTags()
    // The encoder is now another, and the timecode has a notice of its own.
    return original.keys.filter { !(kept + ["encoder", "software", "timecode"]).contains($0) }
  }
}
