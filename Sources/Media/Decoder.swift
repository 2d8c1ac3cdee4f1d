internal import CFFmpeg
import Support

/// An open FFmpeg decoder. Owned by one thread.
final class Decoder {
  enum Output {
    case frame(RawFrame)
    case needsInput
    case ended
  }

  let context: UnsafeMutablePointer<AVCodecContext>
  /// The context points to it without owning it.
  var surfacePool: SurfacePool?
  /// Whether a packet has failed to decode.
  private(set) var hasFailed: Bool = false

  /// `preferred` names a decoder to use if it is installed. `configure` runs just before the decoder opens.
  init(
    codec id: AVCodecID, preferred: String? = nil, configure: (UnsafeMutablePointer<AVCodecContext>) -> Void = { _ in }
  ) throws {
    let name = String(cString: avcodec_get_name(id))
    guard let codec = preferred.flatMap({ avcodec_find_decoder_by_name($0) }) ?? avcodec_find_decoder(id) else {
      throw Failure("this FFmpeg has no decoder for \(name)")
    }
    context = allocated(avcodec_alloc_context3(codec))
    configure(context)
    let status = avcodec_open2(context, codec, nil)
    guard status >= 0 else { throw Failure("cannot decode \(name): \(errorText(status))") }
  }

  convenience init(
    _ demuxer: Demuxer, track: Int, decodesAlpha: Bool = false, preferred: String? = nil,
    configure: (UnsafeMutablePointer<AVCodecContext>) -> Void = { _ in }
  ) throws {
    let stream = try demuxer.stream(track)
    let id = stream.pointee.codecpar.pointee.codec_id
    let needsLibvpx = decodesAlpha && stream.hasSeparateAlpha
    let preferred = needsLibvpx ? [Codec.vp8: "libvpx", .vp9: "libvpx-vp9"][Codec(id)] : preferred
    do {
      try self.init(codec: id, preferred: preferred) { context in
        avcodec_parameters_to_context(context, stream.pointee.codecpar)
        context.pointee.pkt_timebase = stream.pointee.time_base
        context.pointee.max_pixels = Int64(MediaLimits.pictureSide * MediaLimits.pictureSide)
        // FFmpeg would leave a left margin on, to keep the rows aligned.
        context.pointee.apply_cropping = 0
        configure(context)
      }
    } catch {
      throw Failure(demuxer.source.path, "\(error)")
    }
  }

  deinit { release(context, with: avcodec_free_context) }

  /// Call only after `receive` asked for input; nil asks for the frames still held back. Damaged packets are skipped.
  func send(_ packet: Packet?) {
    // To FFmpeg an empty packet means the end of the stream.
    if packet?.bytes.isEmpty == true { return }
    let status = avcodec_send_packet(context, packet?.pointer)
    if status < 0, status != ff_error_end { hasFailed = true }
  }

  func receive() -> Output {
    let frame = RawFrame()
    // Each damaged packet still in the decoder's threads reports one error.
    for _ in 0..<256 {
      switch avcodec_receive_frame(context, frame.pointer) {
      case 0...:
        // A frame on a graphics card is cropped once it has been fetched.
        if let shown = frame.pointer.pointee.hw_frames_ctx == nil ? frame.cropped() : frame { return .frame(shown) }
        hasFailed = true
      case ff_error_again: return .needsInput
      case ff_error_end: return .ended
      default: hasFailed = true
      }
    }
    return .ended
  }

  func flush() { avcodec_flush_buffers(context) }
}

/// Owns one `AVFrame`.
final class RawFrame {
  let pointer: UnsafeMutablePointer<AVFrame> = allocated(av_frame_alloc())

  deinit { release(pointer, with: av_frame_free) }

  /// Without the margins that its bitstream crops. Nil if they leave no picture, or memory runs out.
  func cropped() -> RawFrame? {
    let frame = pointer.pointee
    guard frame.crop_left | frame.crop_right | frame.crop_top | frame.crop_bottom != 0 else { return self }
    guard av_frame_apply_cropping(pointer, Int32(AV_FRAME_CROP_UNALIGNED)) >= 0 else { return nil }
    guard frame.crop_left != 0 else { return self }
    // Vectorised code in encoders and filters needs aligned rows.
    guard let copy = try? RawFrame(size: Planes(pointer).size, format: AVPixelFormat(frame.format)),
      av_frame_copy(copy.pointer, pointer) >= 0, av_frame_copy_props(copy.pointer, pointer) >= 0
    else { return nil }
    return copy
  }
}

extension UnsafeMutablePointer<AVStream> {
  /// WebM keeps alpha in a second stream beside the first, which only libvpx looks at.
  var hasSeparateAlpha: Bool {
    [.vp8, .vp9].contains(Codec(pointee.codecpar.pointee.codec_id)) && Metadata(pointee.metadata)["alpha_mode"] == "1"
  }
}
