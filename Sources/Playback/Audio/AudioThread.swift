import AudioRendering
import EditModel
import Media
import Support
import TimelineModel

/// The thread of a `AudioPlayer`: it writes runs and scrubs to the server, and measures when they are heard.
final class AudioThread {
  enum Task: Equatable {
    case run(PlayRequest)
    case scrub(ScrubAudio)
  }

  private static let retryDelay: Duration = .seconds(1)
  private static let mostLateness: Duration = .milliseconds(250)
  /// An older scrub no longer belongs to what the hand does.
  private static let scrubLife: Duration = .milliseconds(500)
  /// The stream stays open this long after a scrub, so that the next one starts at once.
  private static let scrubLinger: Duration = .seconds(1)
  private static let scrubBufferSeconds: Double = 0.04
  private static let scrubFadeFrames: Float = Float(AudioOutput.sampleRate) * 0.004
  /// Five milliseconds of silence, which keeps the stream running between scrubs.
  private static let pause: [Float] = Array(repeating: 0, count: AudioOutput.sampleRate / 200 * AudioOutput.channels)

  private let footage: Footage
  private let volume: Monitor<AudioPlayer.Volume>
  private let report: @Sendable (AudioEvent) -> Void
  private var audio: FootageAudio?
  /// The stream for scrubs, and when it closes unless another comes.
  private var lingering: (output: AudioOutput, until: Duration)?
  /// A scrub that was asked for at this moment or earlier is not played.
  private var scrubbedUntil: Duration = .zero

  init(_ footage: Footage, volume: Monitor<AudioPlayer.Volume>, report: @escaping @Sendable (AudioEvent) -> Void) {
    self.footage = footage
    self.volume = volume
    self.report = report
  }

  func serve(_ task: Task, until cancellation: Cancellation) {
    switch task {
    case .run(let run):
      lingering = nil
      while !cancellation.isCancelled {
        do { try play(run, until: cancellation) } catch Failure.cancelled { return } catch {
          report(.failed(Failure(error)))
          try? cancellation.sleep(until: .now + Self.retryDelay)
        }
      }
    case .scrub(let scrub):
      do { try play(scrub, until: cancellation) } catch {
        // Nobody asked for playback, so a missing server is worth no notice.
        lingering = nil
        scrubbedUntil = .now + Self.retryDelay
      }
    }
  }

  /// Whole, but only the newest comes next, so that the sound never trails the hand.
  private func play(_ scrub: ScrubAudio, until cancellation: Cancellation) throws {
    let wanted = volume.withLock { $0 }
    let isNew = scrub.moment > scrubbedUntil && .now - scrub.moment < Self.scrubLife
    scrubbedUntil = max(scrubbedUntil, scrub.moment)
    if isNew, wanted.gain > 0 {
      let output = try lingering?.output ?? AudioOutput(bufferSeconds: Self.scrubBufferSeconds)
      try output.write(samples(of: scrub, gain: wanted.gain, levelling: wanted.levelling))
      lingering = (output, .now + Self.scrubLinger)
    }
    while let (output, closingTime) = lingering, !cancellation.isCancelled {
      if .now < closingTime { try output.write(Self.pause) } else { lingering = nil }
    }
  }

  /// Faded in and out, because a sound that is cut off clicks.
  private func samples(of scrub: ScrubAudio, gain: Float, levelling: Levelling?) throws -> [Float] {
    let path = PlayPath(
      through: Composition([Segment](), effects: scrub.effects), from: scrub.span.lowerBound,
      duration: scrub.span.upperBound, rate: 1,
      loops: false)
    let renderer = audio(of: scrub.track).render(path)
    let count = AudioOutput.frames(in: scrub.span.length)
    var samples = try renderer.levelled(by: levelling).read(count: count)
    for sample in samples.indices {
      let frame = sample / AudioOutput.channels
      samples[sample] *= gain * min(1, Float(min(frame, count - 1 - frame)) / Self.scrubFadeFrames)
    }
    return samples
  }

  private func play(_ run: PlayRequest, until cancellation: Cancellation) throws {
    let output = try AudioOutput()
    // Joining late, as after a change of track, it starts where the picture is.
    var skipped = max(.zero, .now - run.epoch)
    let source = PlayedAudio(audio(of: run.track), path: run.path, skipping: Time(seconds: skipped.seconds))
    var written = 0
    var gain = Float(0)
    var epoch = run.epoch
    var measurements = [Duration]()
    while !cancellation.isCancelled {
      let now = volume.withLock { $0 }
      let path = now.run == run ? now.run?.path : nil
      let isNamed = now.music?.sound.source.path == (path ?? run.path).composition.effects.music?.path
      var samples = try source.next(levelling: now.levelling, along: path, music: isNamed ? now.music : nil)
      // After a slow seek or disk the sound catches up with the picture, rather than hold the picture back.
      let lateness = .now - (epoch + skipped + .seconds(Double(written) / Double(AudioOutput.sampleRate)))
      if lateness > Self.mostLateness {
        try source.skip(Time(seconds: lateness.seconds))
        skipped += lateness
        continue
      }
      // A ramp, because a step in the level clicks.
      samples.amplify(from: gain, to: now.gain, channels: AudioOutput.channels)
      gain = now.gain
      try output.write(samples)
      written += samples.count / AudioOutput.channels

      guard let latency = output.latency else { continue }
      measurements.append(.now + latency - skipped - .seconds(Double(written) / Double(AudioOutput.sampleRate)))
      guard measurements.count == 7 else { continue }
      let median = measurements.sorted()[3]
      measurements = []
      if abs((median - epoch).seconds) > 0.002 {
        epoch = median
        report(.measured(run: run.number, epoch: median))
      }
    }
  }

  private func audio(of track: Int) -> FootageAudio {
    if let audio, audio.track == track { return audio }
    let opened = FootageAudio(footage, track: track)
    audio = opened
    return opened
  }
}
