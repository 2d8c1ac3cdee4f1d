internal import CFFmpeg

/// Passes interleaved floats through some of FFmpeg's filters. Owned by one thread.
final class AudioChain {
  private let sampleRate: Int
  private let layout: ChannelLayout
  private let chain: FilterChain

  init(_ stages: [FilterChain.Stage], sampleRate: Int, layout: ChannelLayout) throws {
    _ = silenceFFmpeg
    self.sampleRate = sampleRate
    self.layout = layout.namesSpeakers ? layout : ChannelLayout(standingInFor: layout.count)
    let channels = "channel_layout=0x\(String(self.layout.speakers, radix: 16))"
    chain = try FilterChain(
      [("abuffer", "sample_rate=\(sampleRate):sample_fmt=flt:\(channels)")] + stages + [("abuffersink", "")])
  }

  /// Returns the frames that are ready.
  func process(_ samples: [Float]) throws -> [RawFrame] {
    let frame = RawFrame()
    let count = samples.count / layout.count
    frame.pointer.pointee.format = AV_SAMPLE_FMT_FLT.rawValue
    frame.pointer.pointee.sample_rate = Int32(clamping: sampleRate)
    frame.pointer.pointee.nb_samples = Int32(clamping: count)
    frame.pointer.pointee.ch_layout = layout.raw
    guard count > 0 else { return [] }
    try chain.check(av_frame_get_buffer(frame.pointer, 0))
    UnsafeMutableRawPointer(frame.pointer.pointee.data.0)?
      .copyMemory(from: samples, byteCount: count * layout.count * MemoryLayout<Float>.size)
    return try chain.process(frame)
  }
}
