internal import CFFmpeg
import Support

/// Encodes frames like the first one that it is shown: same size, samples, aspect and colours. Owned by one thread.
///
/// Frames go in labelled with a count instead of a time, so repeated and erratic timestamps cannot upset an encoder.
package final class VideoEncoder {
  /// Which pixel format to aim for.
  package enum Samples {
    /// That of the frames, for the source's own codec.
    case ofFrames
    /// That of the original track, for frames that were redrawn in another.
    case ofOriginal
    /// That of the frames, but never RGB, which few players take in another codec.
    case playable
  }

  package struct Setup {
    /// Supplies what frames do not say themselves.
    package let original: StreamFormat
    package let frameStep: TimeBase
    /// Puts the stream's headers in the configuration record, and not in its keyframes.
    package let separatesHeaders: Bool
    package let samples: Samples
    /// Encodes what the container crops too, as the copied frames of the same track have it.
    package var keepsMargins: Bool = false

    package init(original: StreamFormat, frameStep: TimeBase, separatesHeaders: Bool, samples: Samples = .playable) {
      self.original = original
      self.frameStep = frameStep
      self.separatesHeaders = separatesHeaders
      self.samples = samples
    }
  }

  /// The track that this encoder makes.
  package let format: StreamFormat
  private let encoder: Encoder
  private let fitter: PictureFitter
  private let inputSize: PixelSize
  private let inputFormat: AVPixelFormat
  private let inputAspect: Double
  private let keepsMargins: Bool

  package init(_ recipe: EncoderRecipe, like given: VideoFrame, setup: Setup) throws {
    let frame = try setup.keepsMargins ? given.uncropped() : given
    let original = setup.original.parameters.pointee
    let originalFormat = AVPixelFormat(original.format)
    let restoresFormat =
      setup.samples == .ofOriginal && !originalFormat.hasPalette && sws_isSupportedOutput(originalFormat) != 0
    let fitter = PictureFitter(
      frame, encoder: recipe, wanted: restoresFormat ? originalFormat : frame.format,
      keepsRGB: setup.samples != .playable)
    encoder = try Encoder(recipe) { context, _ in
      context.pointee.width = Int32(fitter.size.width)
      context.pointee.height = Int32(fitter.size.height)
      context.pointee.pix_fmt = fitter.format
      context.pointee.thread_count = Machine.encoderThreads
      context.pointee.time_base = setup.frameStep.rational
      context.pointee.framerate = av_inv_q(setup.frameStep.rational)
      if setup.separatesHeaders { context.pointee.flags |= AV_CODEC_FLAG_GLOBAL_HEADER }
      context.pointee.sample_aspect_ratio = frame.pixelAspect(stated: original.sample_aspect_ratio)
      if let field = frame.traits.field { context.pointee.field_order = field == .top ? AV_FIELD_TT : AV_FIELD_BB }
      Self.setColours(of: context, like: frame, original: original)
    }
    self.fitter = fitter
    inputSize = frame.size
    inputFormat = frame.format
    inputAspect = given.traits.aspect
    keepsMargins = setup.keepsMargins
    format = StreamFormat(encoder, replacing: setup.original)
    format.removeCrop()
  }

  /// Whether pictures are encoded as they are, neither scaled nor converted. RGB may be stored in another order.
  package var isFaithful: Bool {
    let isRepacked = fitter.format.isRGB && inputFormat.isRGB && fitter.format.bitDepth == inputFormat.bitDepth
    return fitter.size == inputSize && (fitter.format == inputFormat.withoutRange || isRepacked)
  }

  /// Whether `frame` has the size, the shape and the samples of the first. Others are scaled to match it.
  package func isMade(for frame: VideoFrame) -> Bool {
    (keepsMargins ? frame.storedSize : frame.size) == inputSize && frame.format == inputFormat
      && abs(frame.traits.aspect / inputAspect - 1) < 0.01
  }

  /// Call only after `receive` returned nil. `label` must ascend, and comes back as a packet's `pts`.
  package func send(_ frame: VideoFrame, label: Int) throws {
    let picture = try fitter.fit(keepsMargins ? frame.uncropped() : frame)
    picture.pointer.pointee.pts = Int64(label)
    picture.pointer.pointee.pict_type = AV_PICTURE_TYPE_NONE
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

extension VideoFrame {
  /// The shape of a pixel as a fraction. What a track's header states is passed over once the stream has changed.
  func pixelAspect(stated: AVRational) -> AVRational {
    let shown = traits.orientation.isTransposed ? 1 / traits.aspect : traits.aspect
    let isStillTrue = stated.positiveValue.map { abs($0 * size.aspect / shown - 1) < 0.005 } ?? false
    return isStillTrue ? stated : raw.pointer.pointee.sample_aspect_ratio
  }
}
