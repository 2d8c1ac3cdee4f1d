internal import CFFmpeg

/// The pictures on a card that one decoder draws into. Owned by that decoder's thread.
///
/// FFmpeg's H.264 decoder asks for its format again after every seek, and would allocate them all anew each time.
final class SurfacePool {
  /// The card's own pixel format.
  private let format: AVPixelFormat
  private var frames: UnsafeMutablePointer<AVBufferRef>?

  init(format: AVPixelFormat) { self.format = format }

  deinit { av_buffer_unref(&frames) }

  /// The pool must outlive the decoding.
  func attach(to context: UnsafeMutablePointer<AVCodecContext>) {
    context.pointee.opaque = Unmanaged.passUnretained(self).toOpaque()
    context.pointee.get_format = { context, offered in
      guard let context, let offered, let owner = context.pointee.opaque else { return AV_PIX_FMT_NONE }
      return Unmanaged<SurfacePool>.fromOpaque(owner).takeUnretainedValue().chooseFormat(for: context, among: offered)
    }
  }

  /// Refusing them all fails the decoder, and so hands the file back to software.
  private func chooseFormat(
    for context: UnsafeMutablePointer<AVCodecContext>, among offered: UnsafePointer<AVPixelFormat>
  )
    -> AVPixelFormat
  {
    let formats = sequence(first: offered) { $0 + 1 }.lazy.map(\.pointee).prefix { $0 != AV_PIX_FMT_NONE }
    var wanted: UnsafeMutablePointer<AVBufferRef>?
    defer { av_buffer_unref(&wanted) }
    guard formats.contains(format),
      avcodec_get_hw_frames_parameters(context, context.pointee.hw_device_ctx, format, &wanted) >= 0, let fresh = wanted
    else { return AV_PIX_FMT_NONE }
    if frames.map(Self.shape) != Self.shape(of: fresh) {
      guard av_hwframe_ctx_init(fresh) >= 0 else { return AV_PIX_FMT_NONE }
      swap(&frames, &wanted)
    }
    av_buffer_unref(&context.pointee.hw_frames_ctx)
    context.pointee.hw_frames_ctx = av_buffer_ref(frames)
    return format
  }

  private static func shape(of frames: UnsafeMutablePointer<AVBufferRef>) -> [Int32] {
    let pool = UnsafeRawPointer(frames.pointee.data).load(as: AVHWFramesContext.self)
    return [pool.width, pool.height, pool.sw_format.rawValue, pool.initial_pool_size]
  }
}
