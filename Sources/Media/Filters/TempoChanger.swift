internal import CFFmpeg

/// Plays interleaved stereo floats faster or slower at the same pitch. Owned by one thread.
package final class TempoChanger {
  private let sampleRate: Int
  private let chain: FilterChain

  /// `speed` is in 0.25...4.
  package init(speed: Double, sampleRate: Int) throws {
    // One atempo filter sounds well from half to double speed.
    let stages = (0.5...2).contains(speed) ? [speed] : [speed.squareRoot(), speed.squareRoot()]
    self.sampleRate = sampleRate
    chain = try FilterChain(
      [("abuffer", "sample_rate=\(sampleRate):sample_fmt=flt:channel_layout=stereo")]
        + stages.map { ("atempo", "tempo=\($0)") } + [("abuffersink", "")])
  }

  /// Returns what is ready; it lags the input by some tens of milliseconds.
  package func process(_ samples: [Float]) -> [Float] {
    let frame = RawFrame()
    frame.pointer.pointee.format = AV_SAMPLE_FMT_FLT.rawValue
    frame.pointer.pointee.sample_rate = Int32(sampleRate)
    frame.pointer.pointee.nb_samples = Int32(samples.count / 2)
    av_channel_layout_default(&frame.pointer.pointee.ch_layout, 2)
    guard av_frame_get_buffer(frame.pointer, 0) >= 0, let data = frame.pointer.pointee.data.0 else { return [] }
    UnsafeMutableRawPointer(data).copyMemory(from: samples, byteCount: samples.count * 4)
    chain.push(frame)
    var output: [Float] = []
    while let result = chain.pull() {
      let floats = UnsafeRawPointer(result.pointer.pointee.data.0)?.assumingMemoryBound(to: Float.self)
      output += UnsafeBufferPointer(start: floats, count: Int(result.pointer.pointee.nb_samples) * 2)
    }
    return output
  }
}
