internal import CFFmpeg

/// Plays interleaved floats faster or slower at the same pitch. Owned by one thread.
package final class TempoChanger {
  private let channels: Int
  private let chain: AudioChain
  /// atempo lines its pieces up by whichever channel has the larger sample. Between equally loud channels in opposite
  /// phase that is chance, and the pitch goes astray. So each channel passes through at a level of its own.
  private let weights: [Float]

  /// `speed` is from 1/16 to 200.
  package init(speed: Double, sampleRate: Int, layout: ChannelLayout) throws {
    channels = layout.count
    weights = (0..<layout.count).map { 1 / (1 + 0.3 * Float($0 % 8)) }
    chain = try AudioChain(
      Self.stages(for: speed).map { ("atempo", "tempo=\($0)") }, sampleRate: sampleRate, layout: layout)
  }

  /// Returns what is ready; it lags the input by some tens of milliseconds, and by more if it gets long blocks.
  package func process(_ samples: [Float]) throws -> [Float] {
    var input = samples
    for index in input.indices { input[index] *= weights[index % channels] }
    var output: [Float] = []
    for frame in try chain.process(input) {
      let floats = UnsafeRawPointer(frame.pointer.pointee.data.0)?.assumingMemoryBound(to: Float.self)
      output += UnsafeBufferPointer(start: floats, count: Int(frame.pointer.pointee.nb_samples) * channels)
    }
    for index in output.indices { output[index] /= weights[index % channels] }
    return output
  }

  /// One atempo filter sounds well from half to double speed. Above that it skips sound, which is cheap, and no loss
  /// at speeds where no word can be made out.
  private static func stages(for speed: Double) -> [Double] {
    if speed > 4 { return [speed / 2, 2] }
    let roots = [speed, speed.squareRoot(), speed.squareRoot().squareRoot()]
    let depth = roots.firstIndex(where: (0.5...2).contains) ?? roots.count - 1
    return Array(repeating: roots[depth], count: 1 << depth)
  }
}
