internal import CFFmpeg
import Glibc
import Support
import TimelineModel

/// Reads the pictures of one of libavdevice's inputs. Owned by one thread.
package final class InputDevice {
  /// FFmpeg's reason for not opening or reading a device. The caller knows what it means for its kind of device.
  package struct Refusal: Error {
    /// An `errno`, or one of FFmpeg's own codes.
    package let code: Int32

    package init(code: Int32) { self.code = code }

    package var text: String { errorText(-code) }
  }

  package enum Reading {
    /// Always 8-bit 4:2:0 of the first picture's size, rounded down to even. `stamp` is on the device's own clock.
    case picture(VideoFrame, stamp: Time?)
    case nothingYet
    case ended
  }

  /// libavdevice is loaded on first use, as linking it slows every start. It shares libavformat's major version.
  private static let libraryFailure: Failure? = {
    guard let library = dlopen("libavdevice.so.\(LIBAVFORMAT_VERSION_MAJOR)", RTLD_LAZY),
      let register = dlsym(library, "avdevice_register_all")
    else { return Failure("cannot load libavdevice: \(String(optional: dlerror()) ?? "it is not installed")") }
    unsafeBitCast(register, to: (@convention(c) () -> Void).self)()
    return nil
  }()

  /// The distance between two pictures, as the device states it.
  package let frameStep: TimeBase
  private let input: OpenInput
  private let stream: UnsafeMutablePointer<AVStream>
  private let decoder: Decoder
  private let scaler: Scaler = Scaler()
  private var size: PixelSize?

  /// `format` is FFmpeg's name for the kind of device. Unless it `waits`, reading returns at once.
  package init(format: String, address: FilePath, options: [String: String], waits: Bool = true) throws {
    _ = silenceFFmpeg
    if let failure = Self.libraryFailure { throw failure }
    input = try OpenInput(format: format, address: address, options: options, waits: waits)
    let context = input.context.pointee
    let streams = (0..<Int(context.nb_streams)).compactMap { context.streams[$0] }
    guard let stream = streams.first(where: { $0.pointee.codecpar.pointee.codec_type == AVMEDIA_TYPE_VIDEO }) else {
      throw Failure("it has no picture")
    }
    self.stream = stream
    let rates = [stream.pointee.avg_frame_rate, av_inv_q(stream.pointee.time_base)]
    let rate = rates.first { (0.1...240).contains($0.positiveValue ?? 0) }
    frameStep = rate.map { TimeBase(av_inv_q($0)) } ?? TimeBase(perSecond: 30)
    decoder = try Decoder(codec: stream.pointee.codecpar.pointee.codec_id) {
      avcodec_parameters_to_context($0, stream.pointee.codecpar)
      $0.pointee.max_pixels = Int64(MediaLimits.pictureSide * MediaLimits.pictureSide)
    }
  }

  deinit {
    // The decoder may hold buffers that belong to the device.
    decoder.flush()
  }

  /// Takes in one packet at most.
  package func read() throws -> Reading {
    if let picture = try decoded() { return picture }
    let packet = Packet()
    switch av_read_frame(input.context, packet.pointer) {
    case 0...: if packet.track == Int(stream.pointee.index) { decoder.send(packet) }
    case ff_error_again: return .nothingYet
    case ff_error_end: return .ended
    case let status: throw Refusal(code: -status)
    }
    return try decoded() ?? .nothingYet
  }

  private func decoded() throws -> Reading? {
    guard case .frame(let raw) = decoder.receive() else { return nil }
    let stamp = raw.pointer.pointee.pts
    return .picture(
      try copy(VideoFrame(raw, number: 0, container: ContainerTraits(stream))),
      stamp: stamp == ff_no_timestamp ? nil : TimeBase(stream.pointee.time_base).time(stamp))
  }

  /// Copies even what needs no converting, because a camera's few buffers must go back to it at once.
  private func copy(_ frame: VideoFrame) throws -> VideoFrame {
    var source = Planes(frame.raw.pointer)
    guard min(source.size.width, source.size.height) >= 2 else { throw Failure("its picture is too small") }
    source.size = PixelSize(width: source.size.width & ~1, height: source.size.height & ~1)
    let copy = try RawFrame(size: size ?? source.size, format: AV_PIX_FMT_YUV420P)
    size = Planes(copy.pointer).size
    var traits = frame.traits
    if frame.format.isRGB {
      traits.matrix = SWS_CS_ITU709
      traits.isFullRange = false
    }
    try scaler.convert(source, to: Planes(copy.pointer), traits: traits, flags: ff_scale_bilinear)

    let from = frame.raw.pointer.pointee
    let to = copy.pointer
    to.pointee.color_primaries = from.color_primaries
    to.pointee.color_trc = from.color_trc
    to.pointee.color_range = traits.isFullRange ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG
    to.pointee.colorspace =
      switch traits.matrix {
      case SWS_CS_ITU709: AVCOL_SPC_BT709
      case SWS_CS_ITU601: AVCOL_SPC_SMPTE170M
      default: from.colorspace
      }
    to.pointee.sample_aspect_ratio = av_guess_sample_aspect_ratio(input.context, stream, frame.raw.pointer)
    return VideoFrame(copy, number: 0, container: ContainerTraits(stream))
  }
}

private final class OpenInput {
  let context: UnsafeMutablePointer<AVFormatContext>

  init(format: String, address: FilePath, options: [String: String], waits: Bool) throws {
    guard let kind = av_find_input_format(format) else { throw Failure("this FFmpeg has no \(format) input") }
    var opening = avformat_alloc_context()
    if !waits { opening?.pointee.flags |= AVFMT_FLAG_NONBLOCK }
    let status = withOptions(options) { options in
      address.withCString { avformat_open_input(&opening, $0, kind, &options) }
    }
    guard status >= 0, let opened = opening else { throw InputDevice.Refusal(code: -status) }
    context = opened
  }

  deinit { release(context, with: avformat_close_input) }
}
