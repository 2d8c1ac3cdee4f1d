import EditModel
import FindModel
import Media
import Support
import TimelineModel

/// Decodes the sound of all sources that are not missing. `progress` gets the share that is done.
package func readLevels(
  of files: [IndexedFile?], join: Join, delays: [SourceID: Time] = [:], cancellation: Cancellation,
  progress: (Double) -> Void = { _ in }
) throws -> Levels {
  Levels(
    try zip(files, join.parts).compactMap { file, part in
      guard let file else { return nil }
      let track = try LevelTrack(reading: file, delay: delays[part.source] ?? .zero, cancellation: cancellation) {
        progress((part.start + $0) / join.index.duration)
      }
      return track.map { ($0, part.span) }
    })
}

extension LevelTrack {
  /// A week. Only a damaged clock makes a source longer, and its levels would not fit into memory.
  private static let mostSeconds: Double = 7 * 24 * 3600

  /// The level of the loudest track at each step, so that a pause is one in all of them. Nil without sound.
  fileprivate init?(reading source: IndexedFile, delay: Time, cancellation: Cancellation, progress: (Time) -> Void)
    throws
  {
    let tracks = TrackSource(source.file.interruptible(by: cancellation), index: source.index)
    let all = tracks.tracks.filter { $0.kind == .audio }
    // Phones store the same sound again in a spatial codec that FFmpeg lacks. Alone, such a track is a failure.
    let decodable = all.filter(\.codec.isDecodable)
    let readers = (decodable.isEmpty ? all : decodable).map(tracks.reader)
    guard !readers.isEmpty else { return nil }
    let seconds = source.index.frames.duration.seconds
    guard seconds <= Self.mostSeconds else {
      throw Failure(source.file.path, "is too long to be searched for silences")
    }
    // The track's own rate spares the resampling. Two channels, since opposite phases would cancel in one.
    let decoders = try readers.map { reader in
      let rate = reader.track.sampleRate.clamped(to: 8000...96_000)
      let decoder = try AudioDecoder(reader, sampleRate: rate, layout: ChannelLayout(usualFor: 2))
      decoder.delay = delay
      if delay != .zero { try decoder.seek(to: .zero) }
      return decoder
    }
    let stepCount = Int((seconds * Double(Self.stepsPerSecond)).rounded(.up))
    var levels: [UInt8] = []
    while levels.count < stepCount {
      try cancellation.check()
      let powers = try decoders.map { Self.powers(ofSecond: try $0.read(count: $0.sampleRate)) }
      levels += (0..<Self.stepsPerSecond).map { step in Self.level(ofPower: powers.map { $0[step] }.max() ?? 0) }
      progress(Time(seconds: min(seconds, Double(levels.count / Self.stepsPerSecond))))
    }
    self.init(levels: Array(levels.prefix(stepCount)))
  }

  /// For each step of a second of stereo, the variance of the louder channel. An offset from zero is not sound.
  private static func powers(ofSecond samples: [Float]) -> [Double] {
    let rate = samples.count / 2
    return samples.withUnsafeBufferPointer { samples in
      (0..<stepsPerSecond).map { step in
        let frames = step * rate / stepsPerSecond..<(step + 1) * rate / stepsPerSecond
        func variance(channel: Int) -> Double {
          var sum = 0.0
          var squares = 0.0
          var offset = 2 * frames.lowerBound + channel
          while offset < 2 * frames.upperBound {
            let sample = Double(samples[offset])
            sum += sample
            squares += sample * sample
            offset += 2
          }
          let mean = sum / Double(frames.count)
          return squares / Double(frames.count) - mean * mean
        }
        return max(variance(channel: 0), variance(channel: 1))
      }
    }
  }
}
