import EditModel
import Media
import Support

extension Verification {
  /// Names what the source has and the cut does not. The cut is asked, since what survives depends on FFmpeg's version.
  func losses(contents: FileContents, writer: CutWriter, plan: CutPlan) throws -> [String] {
    let before = writer.picture.setup.firstFrame
    // Only a decoder that is asked for it gives WebM's alpha.
    let after = before.hasAlpha ? try FrameDecoder(file, index: index, purpose: .export).frame(0) : file.firstFrame
    let original = job.contents.videoFormat()
    let result = contents.videoFormat()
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
    let opening = try job.source(plan.schedule.sourceFrame(at: 0).source)
    if before.hasCaptions, opening === job.main, !after.hasCaptions { lost.append("the closed captions") }
    if before.isFullRange, !after.isFullRange { lost.append("the full-range flag") }
    if before.traits.isInterlaced, !after.traits.isInterlaced { lost.append("the interlacing flag") }
    // FFmpeg decodes every GIF with alpha, though few use it.
    if before.hasAlpha || job.model.hasAlpha, !after.hasAlpha, job.file.format != "gif" { lost.append("transparency") }
    lost += try SideTrackCheck(writer.sides, composition: plan.composition, cut: self, job: job)
      .losses(job: job, formats: contents.formats, chapterCount: contents.chapters.count)
    if opening.contents.timecode != nil, contents.timecode == nil { lost.append("the timecode") }
    if !job.options.removesLocation(of: plan.composition), try !CameraBoxes(of: job.file).isEmpty,
      try CameraBoxes(of: file).isEmpty
    {
      lost.append("the camera's lens and settings")
    }
    // The encoder is now another.
    let kept = contents.metadata.keys + result.metadata.keys + ["encoder", "software"]
    let tags = job.tags(for: plan.composition).keys.filter { !kept.contains($0) }
    if !tags.isEmpty {
      lost.append("the \(tags.count == 1 ? "tag" : "tags") \(tags.joined(separator: ", ").printable)")
    }

    var notices = lost.map { "not kept: \($0)" }
    if result.codec != original.codec { notices.append("the video is converted to \(file.video.codec.title)") }
    let model = isRedrawn ? job.model : before
    if Self.samples(of: model) != Self.samples(of: after), !isToneMapped {
      notices.append("the pixel format changed from \(model.pixelFormat) to \(after.pixelFormat)")
    } else if result.codec == original.codec, plan.copiedFrames == 0, job.compression == nil,
      let old = original.profileName, let new = result.profileName, old != new, new != "Constrained " + old
    {
      notices.append("the profile changed from \(old) to \(new)")
    }
    if isRedrawn, job.model.traits.isInterlaced { notices.append("the picture is deinterlaced") }
    return notices
  }

  /// The pixel format without the "j" that only restates the range, and without alpha, which has its own notice.
  private static func samples(of frame: VideoFrame) -> String {
    let name = frame.pixelFormat
    return name.hasPrefix("yuv") ? name.filter { $0 != "j" && $0 != "a" } : name
  }
}
