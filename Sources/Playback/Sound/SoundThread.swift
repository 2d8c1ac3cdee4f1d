import EditModel
import Media
import Support
import TimelineModel

/// The thread of a `SoundPlayer`: it writes runs and snatches to the server, and measures when they are heard.
final class SoundThread {
  private static let retryDelay: Duration = .seconds(1)
  private static let mostLateness: Duration = .milliseconds(250)
  /// An older snatch no longer belongs to what the hand does.
  private static let snatchLife: Duration = .milliseconds(500)
  /// The stream stays open this long after a snatch, so that the next one starts at once.
  private static let snatchLinger: Duration = .seconds(1)
  private static let snatchBufferSeconds: Double = 0.04
  private static let snatchFadeFrames: Float = Float(SoundOutput.sampleRate) * 0.004
  /// Five milliseconds of silence, which keeps the stream running between snatches.
  private static let pause: [Float] = Array(repeating: 0, count: SoundOutput.sampleRate / 200 * SoundOutput.channels)

  private let footage: Footage
  private let request: Monitor<SoundPlayer.Request>
  private let report: (SoundEvent) -> Void
  private var sound: FootageSound?

  init(_ footage: Footage, request: Monitor<SoundPlayer.Request>, report: @escaping (SoundEvent) -> Void) {
    self.footage = footage
    self.request = request
    self.report = report
  }

  func run() {
    while request.wait(for: { $0.isClosed ? false : $0.run == nil && $0.snatch == nil ? nil : true }) == true {
      guard let run = request.withLock({ $0.run }) else {
        // Nobody asked for playback, so a missing server is worth no notice.
        if (try? playSnatches()) == nil {
          _ = request.wait(until: .now + Self.retryDelay) { $0.isClosed || $0.run != nil ? true : nil }
        }
        continue
      }
      do {
        try play(run)
      } catch Failure.cancelled {
        return
      } catch {
        report(.failed(Failure(error)))
        _ = request.wait(until: .now + Self.retryDelay) { $0.isStill(run) ? nil : true }
      }
    }
  }

  /// One after the other, and always the newest, so that the sound never trails the hand.
  private func playSnatches() throws {
    var output: SoundOutput?
    var closingTime = Duration.zero
    while let wanted = request.withLock({
      $0.isClosed || $0.run != nil ? nil : (snatch: $0.snatch.take(), gain: $0.gain, levelling: $0.levelling)
    }) {
      if let snatch = wanted.snatch, .now - snatch.moment < Self.snatchLife {
        output = try output ?? SoundOutput(bufferSeconds: Self.snatchBufferSeconds)
        try output?.write(samples(of: snatch, gain: wanted.gain, levelling: wanted.levelling))
        closingTime = .now + Self.snatchLinger
      } else if .now < closingTime {
        try output?.write(Self.pause)
      } else {
        return
      }
    }
  }

  /// Faded in and out, because a sound that is cut off clicks.
  private func samples(of snatch: SoundSnatch, gain: Float, levelling: Levelling?) throws -> [Float] {
    let sound = sound(of: snatch.track)
    let count = SoundOutput.frames(in: snatch.span.length)
    sound.seek(to: snatch.span.lowerBound)
    var samples = try sound.read(count: count, silencing: snatch.silences)
    if let levelling {
      let limiter = Limiter(levelling, sampleRate: SoundOutput.sampleRate, channels: SoundOutput.channels)
      // The silence pushes out what the limiter holds back.
      samples = Array(limiter.process(samples + repeatElement(Self.pause, count: 3).joined()).prefix(samples.count))
    }
    for sample in samples.indices {
      let frame = sample / SoundOutput.channels
      samples[sample] *= gain * min(1, Float(min(frame, count - 1 - frame)) / Self.snatchFadeFrames)
    }
    return samples
  }

  private func play(_ run: SoundRun) throws {
    let output = try SoundOutput()
    // Joining late, as after a change of track, it starts where the picture is.
    var skipped = max(.zero, .now - run.epoch)
    let source = SoundSource(sound(of: run.track), path: run.path, skipping: Time(seconds: skipped.seconds))
    var written = 0
    var gain = Float(0)
    var epoch = run.epoch
    var measurements = [Duration]()
    while let (wanted, levelling) = request.withLock({ $0.isStill(run) ? ($0.gain, $0.levelling) : nil }) {
      source.level(with: levelling)
      var samples = try source.next()
      // After a slow seek or disk the sound catches up with the picture, rather than hold the picture back.
      let lateness = .now - (epoch + skipped + .seconds(Double(written) / Double(SoundOutput.sampleRate)))
      if lateness > Self.mostLateness {
        source.skip(Time(seconds: lateness.seconds))
        skipped += lateness
        continue
      }
      // A ramp, because a step in the level clicks.
      samples.amplify(from: gain, to: wanted, channels: SoundOutput.channels)
      gain = wanted
      try output.write(samples)
      written += samples.count / SoundOutput.channels

      guard let latency = output.latency else { continue }
      measurements.append(.now + latency - skipped - .seconds(Double(written) / Double(SoundOutput.sampleRate)))
      guard measurements.count == 7 else { continue }
      let median = measurements.sorted()[3]
      measurements = []
      if abs((median - epoch).seconds) > 0.002 {
        epoch = median
        report(.measured(run: run.number, epoch: median))
      }
    }
  }

  private func sound(of track: Int) -> FootageSound {
    if let sound, sound.track == track { return sound }
    let opened = FootageSound(footage, track: track)
    sound = opened
    return opened
  }
}
