internal import CFFmpeg
import Support

/// Encodes frames like the first one that it is shown: same size, samples, aspect and colours. Owned by one thread.
///
/// Frames go in labelled with a count instead of a time, so repeated and erratic timestamps cannot upset an encoder.
package final class VideoEncoder {
  package struct Setup {
    /// Supplies what frames do not say themselves.
    package let original: StreamFormat
    package let frameStep: TimeBase
    /// Puts the stream's headers in the configuration record, and not in its keyframes.
    package let separatesHeaders: Bool

    package init(original: StreamFormat, frameStep: TimeBase, separatesHeaders: Bool) {
      (self.original, self.frameStep, self.separatesHeaders) = (original, frameStep, separatesHeaders)
    }
  }

  /// The track that this encoder makes.
  package let format: StreamFormat
  private let encoder: Encoder
  private let fitter: PictureFitter
  private let input: (size: PixelSize, format: AVPixelFormat)

  package init(_ recipe: EncoderRecipe, like frame: VideoFrame, setup: Setup) throws {
    let fitter = PictureFitter(frame, encoder: recipe.name)
    encoder = try Encoder(recipe) { context, _ in
      (context.pointee.width, context.pointee.height) = (Int32(fitter.size.width), Int32(fitter.size.height))
      (context.pointee.pix_fmt, context.pointee.thread_count) = (fitter.format, 0)
      context.pointee.time_base = setup.frameStep.rational
      context.pointee.framerate = av_inv_q(setup.frameStep.rational)
      if setup.separatesHeaders { context.pointee.flags |= AV_CODEC_FLAG_GLOBAL_HEADER }
      let stated = setup.original.parameters.pointee.sample_aspect_ratio
      let aspect = stated.positiveValue == nil ? frame.raw.pointer.pointee.sample_aspect_ratio : stated
      context.pointee.sample_aspect_ratio =
        aspect
      if let field = frame.traits.field { context.pointee.field_order = field == .top ? AV_FIELD_TT : AV_FIELD_BB }
      Self.setColours(of: context, like: frame, original: setup.original.parameters.pointee)
    }
    (self.fitter, input) = (fitter, (frame.size, frame.format))
    format = StreamFormat(encoder, replacing: setup.original)

  }

  /// Whether pictures are encoded as they are, neither scaled nor converted.
  package var isFaithful: Bool { fitter.size == input.size && fitter.format == input.format.withoutRange }

  /// Whether `frame` has the size and samples of the first. Others are scaled to match it.
  package func isMade(for frame: VideoFrame) -> Bool { input == (frame.size, frame.format) }

  /// Call only after `receive` returned nil. `label` must ascend, and comes back as a packet's `pts`.
  package func send(_ frame: VideoFrame, label: Int) throws {
    let picture = try fitter.fit(frame)
    (picture.pointer.pointee.pts, picture.pointer.pointee.pict_type) = (Int64(label), AV_PICTURE_TYPE_NONE)
    picture.pointer.pointee.quality = encoder.context.pointee.global_quality
    ff_frame_clear_duration(picture.pointer)
    ff_frame_clear_tag(picture.pointer)
    try encoder.send(picture)
  }

  /// Makes `receive` give the packets still held back.
  package func finish() throws { try encoder.send(nil) }

  package func receive() throws -> Packet? { try encoder.receive() }

  private static func setColours(
    of context: UnsafeMutablePointer<AVCodecContext>, like frame: VideoFrame, original: AVCodecParameters
  ) {
    let own = frame.raw.pointer.pointee
    context.pointee.color_primaries =
      own.color_primaries == AVCOL_PRI_UNSPECIFIED ? original.color_primaries : own.color_primaries
    context.pointee.color_trc = own.color_trc == AVCOL_TRC_UNSPECIFIED ? original.color_trc : own.color_trc
    context.pointee.chroma_sample_location = own.chroma_location
    if frame.format.isRGB, !context.pointee.pix_fmt.isRGB {
      context.pointee.colorspace = frame.traits.matrix == SWS_CS_ITU601 ? AVCOL_SPC_SMPTE170M : AVCOL_SPC_BT709
      context.pointee.color_range = AVCOL_RANGE_MPEG
    } else {
      context.pointee.colorspace = own.colorspace == AVCOL_SPC_UNSPECIFIED ? original.color_space : own.colorspace
      context.pointee.color_range = frame.traits.isFullRange ? AVCOL_RANGE_JPEG : own.color_range
    }
  }
}
