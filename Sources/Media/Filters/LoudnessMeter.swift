internal import CFFmpeg

/// Measures sound as EBU R 128 does. Owned by one thread.
package final class LoudnessMeter {
  /// In LUFS. Quieter sound does not count.
  private static let gate: Double = -70

  /// Of all sound so far, in LUFS. Nil if it is silent, or shorter than 0.4 s.
  package private(set) var loudness: Double?
  private let channels: Int
  private let chain: AudioChain
  private var peaks: TruePeakMeter

  package init(sampleRate: Int, layout: ChannelLayout) throws {
    channels = layout.count
    chain = try AudioChain([("ebur128", "metadata=1")], sampleRate: sampleRate, layout: layout.assumed)
    peaks = TruePeakMeter(channels: channels)
  }

  /// The greatest height of the wave so far, also between samples, in dB of full scale.
  package var truePeak: Double { peaks.ended.decibels }

  /// Takes interleaved floats.
  package func add(_ samples: [Float]) throws {
    var samples = samples
    samples.amplify(from: 1, to: 1, channels: channels)
    peaks.add(samples)
    for frame in try chain.process(samples) {
      guard let stated = Metadata(frame.pointer.pointee.metadata)["lavfi.r128.i"].flatMap({ Double($0) }) else {
        continue
      }
      loudness = stated > Self.gate ? stated : nil
    }
  }

  /// Takes the next `frames` sample frames of a reader, or fewer once `isEnough`.
  package func add(_ reader: any SampleReader, frames: Int, until isEnough: () throws -> Bool) throws {
    let blockLength = 8192
    for first in stride(from: 0, to: frames, by: blockLength) {
      if try isEnough() { return }
      try add(reader.read(count: min(blockLength, frames - first)))
    }
  }
}
