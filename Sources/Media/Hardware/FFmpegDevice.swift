internal import CFFmpeg

/// A VA-API or CUDA device as FFmpeg opens it: the system's default one.
final class FFmpegDevice: DecodingDevice {
  private let type: AVHWDeviceType
  /// FFmpeg counts references atomically, and its devices may be used from several threads.
  nonisolated(unsafe) private let reference: UnsafeMutablePointer<AVBufferRef>

  init?(type name: String) {
    _ = silenceFFmpeg
    var created: UnsafeMutablePointer<AVBufferRef>?
    type = av_hwdevice_find_type_by_name(name)
    guard av_hwdevice_ctx_create(&created, type, nil, nil, 0) >= 0, let created else { return nil }
    reference = created
  }

  deinit { release(reference, with: av_buffer_unref) }

  func decoder(for demuxer: Demuxer, track: Int) -> Decoder? {
    guard let id = try? demuxer.stream(track).pointee.codecpar.pointee.codec_id, let (name, format) = decoder(for: id)
    else { return nil }
    let pool = SurfacePool(format: format)
    let decoder = try? Decoder(demuxer, track: track, preferred: name) { context in
      context.pointee.hw_device_ctx = av_buffer_ref(reference)
      context.pointee.thread_count = 1
      pool.attach(to: context)
    }
    decoder?.surfacePool = pool
    return decoder
  }

  func fetch(_ frame: RawFrame) -> RawFrame? {
    // Where the driver lacks the profile, FFmpeg decodes in software by itself, but on a single thread.
    guard frame.pointer.pointee.hw_frames_ctx != nil else { return nil }
    let fetched = RawFrame()
    let succeeded =
      av_hwframe_transfer_data(fetched.pointer, frame.pointer, 0) >= 0
      && av_frame_copy_props(fetched.pointer, frame.pointer) >= 0
    return succeeded ? fetched.cropped() : nil
  }

  /// The usual decoder of a codec need not be the one that can use a device: for AV1 it is dav1d.
  private func decoder(for id: AVCodecID) -> (name: String, format: AVPixelFormat)? {
    var cursor: UnsafeMutableRawPointer?
    while let codec = av_codec_iterate(&cursor) {
      guard codec.pointee.id == id, av_codec_is_decoder(codec) != 0, codec.pointee.wrapper_name == nil else { continue }
      var number: Int32 = 0
      while let setup = avcodec_get_hw_config(codec, number)?.pointee {
        let takesDevice = setup.methods & Int32(AV_CODEC_HW_CONFIG_METHOD_HW_DEVICE_CTX) != 0
        if takesDevice, setup.device_type == type { return (String(cString: codec.pointee.name), setup.pix_fmt) }
        number += 1
      }
    }
    return nil
  }
}
