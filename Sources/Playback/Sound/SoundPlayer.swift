import EditModel
import Media
import Support
import TimelineModel

/// A run of playback to be heard.
package struct SoundRun: Sendable {
  package let number: Int
  package let path: PlayPath
  /// When the path's origin is due on the monotonic clock.
  package let epoch: Duration
  /// An index into `MediaFile.soundTracks`.
  package let track: Int

  package init(number: Int, path: PlayPath, epoch: Duration, track: Int) {
    self.number = number
    self.path = path
    self.epoch = epoch
    self.track = track
  }
}

package enum SoundEvent: Sendable {
  /// When the run began, going by what is being heard now. The picture follows this, and so cannot drift.
  case measured(run: Int, epoch: Duration)
  case failed(Failure)
}

/// Plays one file's sound on a thread of its own, which ends when the player is released.
///
/// It holds a stream only while it plays. If the server goes away, it keeps trying until the server is back.
package final class SoundPlayer: Sendable {
  fileprivate struct Request {
    var run: SoundRun?
    var gain: Float = 1
    var isClosed: Bool = false

    func isStill(_ other: SoundRun) -> Bool { !isClosed && run?.number == other.number && run?.track == other.track }
  }

  private let request: Monitor<Request> = Monitor(Request())
  private let cancellation: Cancellation = Cancellation()

  /// `report` is called from the sound thread.
  package init(file: MediaFile, index: VideoIndex, report: @escaping @Sendable (SoundEvent) -> Void) {
    let file = file.interruptible(by: cancellation)
    startThread(named: "sound") { [request] in
      SoundThread(file: file, index: index, request: request, report: report).run()
    }
  }

  deinit {
    request.update { $0.isClosed = true }
    cancellation.cancel()
  }

  /// Nil for silence. Sound plays only forwards.
  package func want(_ run: SoundRun?, gain: Double) {
    let isNew = request.withLock { request in
      defer {
        request.run = run
        request.gain = Float(gain)
      }
      return run.map { !request.isStill($0) } ?? false
    }
    if isNew { request.update { _ in } }
  }
}

private final class SoundThread {
  private static let retryDelay: Duration = .seconds(1)
  private static let mostLateness: Duration = .milliseconds(250)

  private let file: MediaFile
  private let index: VideoIndex
  private let request: Monitor<SoundPlayer.Request>
  private let report: (SoundEvent) -> Void
  private var decoder: (track: Int, decoder: SoundDecoder)?

  init(
    file: MediaFile, index: VideoIndex, request: Monitor<SoundPlayer.Request>, report: @escaping (SoundEvent) -> Void
  ) {
    self.file = file
    self.index = index
    self.request = request
    self.report = report
  }

  func run() {
    while request.wait(for: { $0.isClosed ? false : $0.run == nil ? nil : true }) == true {
      guard let run = request.withLock({ $0.run }) else { continue }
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

  private func play(_ run: SoundRun) throws {
    let output = try SoundOutput()
    let decoder = try decoder(for: run.track)
    // Joining late, as after a change of track, it starts where the picture is.
    var skipped = max(.zero, .now - run.epoch)
    let source = try SoundSource(decoder: decoder, path: run.path, skipping: Time(seconds: skipped.seconds))
    var written = 0
    var gain = Float(0)
    var epoch = run.epoch
    var measurements = [Duration]()
    while let wanted = request.withLock({ $0.isStill(run) ? $0.gain : nil }) {
      var samples = try source.next()
      guard !samples.isEmpty else { continue }
      // After a slow seek or disk the sound catches up with the picture, rather than hold the picture back.
      let lateness = .now - (epoch + skipped + .seconds(Double(written) / Double(SoundOutput.sampleRate)))
      if lateness > Self.mostLateness {
        source.skip(Time(seconds: lateness.seconds))
        skipped += lateness
        continue
      }
      // A ramp, because a step in the level clicks.
      let slope = (wanted - gain) / Float(samples.count)
      if slope != 0 || gain != 1 {
        for sample in samples.indices { samples[sample] *= gain + slope * Float(sample) }
      }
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

  private func decoder(for track: Int) throws -> SoundDecoder {
    if let decoder, decoder.track == track { return decoder.decoder }
    guard file.soundTracks.indices.contains(track) else { throw Failure(file.path, "has no sound track \(track + 1)") }
    let opened = try SoundDecoder(
      file, index: index, track: file.soundTracks[track], sampleRate: SoundOutput.sampleRate,
      channels: SoundOutput.channels)
    decoder = (track, opened)
    return opened
  }
}
