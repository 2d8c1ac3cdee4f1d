import EditModel
import Media
import Support

/// All that is settled about a plan's video track before its first packet is made. Owned by one thread.
struct PictureSetup {
  let format: StreamFormat
  /// The first frame, as the cut should have it.
  let firstFrame: VideoFrame
  /// As it is shown.
  let size: PixelSize
  let orientation: Orientation
  let encoding: Encoding?
  /// The encoder that was opened to learn the track's headers, until a part uses it.
  var unusedEncoder: VideoEncoder?
  let notices: [String]

  /// `frame` is like the plan's first.
  init(_ job: CutJob, plan: CutPlan, frame: VideoFrame) throws {
    let original = job.videoFormat(for: plan.composition)
    original.describe(frame)
    if original.codec == .h264 {
      for source in plan.composition.sources where !job.isForeign(source) {
        original.raiseProfile(to: try job.source(source).contents.videoFormat())
      }
    }
    if job.options.rotation != 0 { original.setOrientation(job.orientation) }

    let choice = plan.encodedFrames > 0 ? try Encoding.choose(job, plan: plan, original: original, frame: frame) : nil
    encoding = choice?.encoding
    unusedEncoder = choice?.encoder
    firstFrame = choice?.frame ?? frame
    format = plan.copiedFrames > 0 ? original : StreamFormat(copying: choice?.encoder.format ?? original)
    format.dolbyVision = try job.dolbyVision(of: plan, encodedBy: choice)
    let reframer = encoding?.reframer
    size = reframer == nil ? job.plainSize : job.layout.size
    orientation = firstFrame.traits.orientation.turned(by: reframer == nil ? job.options.rotation : 0)
    let holder = job.isTooRare ? "the preset" : job.container.name
    let toneMapping = reframer?.toneMaps == true ? Self.toneMappingNotice(holder: holder) : nil
    notices =
      job.foreignNotices(for: plan.composition) + [plan.notice, choice?.notice].compactMap(\.self) + job.markNotices
      + [toneMapping].compactMap(\.self)
  }

  static let barsNotice: String = "the picture changes its shape, and the later frames are fitted between bars"

  static func toneMappingNotice(holder: String) -> String { "HDR is tone-mapped: \(holder) cannot hold it" }
}
