import AudioRendering
import EditModel
import Media
import Support
import TimelineModel

/// A run of playback to be heard.
package struct PlayRequest: Equatable, Sendable {
  package let number: Int
  package let path: PlayPath
  /// When the path's origin is due on the monotonic clock.
  package let epoch: Duration
  /// A place among each file's sound tracks.
  package let track: Int

  package init(number: Int, path: PlayPath, epoch: Duration, track: Int) {
    self.number = number
    self.path = path
    self.epoch = epoch
    self.track = track
  }

  /// The epoch is corrected as a run plays, the effects on its sound may change, and it stays the same run.
  package static func == (a: PlayRequest, b: PlayRequest) -> Bool { a.number == b.number && a.track == b.track }
}

/// A moment of sound for a drag or a step.
package struct ScrubAudio: Equatable, Sendable {
  let span: Range<Time>
  /// When it was asked for, on the monotonic clock.
  let moment: Duration
  let track: Int
  /// Only those that belong to the sources' own sound.
  private(set) var effects: PlacedEffects = PlacedEffects()

  /// `effects` are on the joined clock.
  package init(span: Range<Time>, moment: Duration, track: Int, effects: PlacedEffects) {
    self.effects.silences = effects.silences
    self.effects.gains = effects.gains
    self.effects.audioDelays = effects.audioDelays
    self.span = span
    self.moment = moment
    self.track = track
  }
}

/// What the window wants to hear. A run comes before a scrub, and each scrub is heard at most once.
package struct AudioDemand: Sendable {
  package var run: PlayRequest?
  package var scrub: ScrubAudio?
  /// The result whose gain applies to all that is heard, once it has been measured.
  package var levelled: LevelledAudio?
  let gain: Float

  package init(run: PlayRequest? = nil, gain: Double) {
    self.run = run
    self.gain = Float(gain)
  }
}

package enum AudioEvent: Sendable {
  /// When the run began, going by what is being heard now. The picture follows this, and so cannot drift.
  case measured(run: Int, epoch: Duration)
  case failed(Failure)
  /// The sound plays on at its own level.
  case levellingFailed(Failure)
}

/// Plays the sound of some footage on a thread of its own, which ends when the player is released.
///
/// It holds a stream only while it plays. If the server goes away, it keeps trying until the server is back.
package final class AudioPlayer: Sendable {
  /// What can change without starting the sound anew.
  struct Volume {
    var gain: Float = 1
    /// The last one found. It is nearly right for a result that has been changed a little since.
    var levelling: Levelling?
    /// With the effects that it has now.
    var run: PlayRequest?
    /// The last that was opened. It may be another than the run's.
    var music: MusicFile?
  }

  /// Each run opens its music anew, which is quick unless the file has changed or has come back.
  private struct MusicDemand: Equatable {
    let path: FilePath
    let run: Int
  }

  /// A drag changes the result many times a second, and only the last is worth listening to.
  private static let levellingDelay: Duration = .milliseconds(200)

  private let player: LatestWorker<AudioThread.Task>
  private let leveller: LatestWorker<LevelledAudio>
  private let musicOpener: LatestWorker<MusicDemand>
  private let volume: Monitor<Volume> = Monitor(Volume())
  private let lastScrub: Monitor<ScrubAudio?> = Monitor(nil)
  private let reading: Cancellation = Cancellation()

  /// `report` is called from the player's threads.
  package init(_ footage: Footage, report: @escaping @Sendable (AudioEvent) -> Void) {
    let thread = AudioThread(footage.interruptible(by: reading), volume: volume, report: report)
    player = LatestWorker(named: "sound", serve: thread.serve)
    // Whoever shows the music tells the user if it does not open. Listening to it goes on through later runs.
    musicOpener = LatestWorker(named: "music", priority: .bulk) { [volume, reading] demand, _ in
      let file = try? MusicFile(opening: demand.path, cancellation: reading)
      volume.withLock { $0.music = file }
    }
    leveller = LatestWorker(named: "loudness", priority: .bulk) { [volume] audio, cancellation in
      var found: Levelling?
      do {
        try cancellation.sleep(until: .now + Self.levellingDelay)
        found = try audio.levelling(in: footage, until: cancellation)
      } catch {
        if !cancellation.isCancelled { report(.levellingFailed(Failure(error))) }
      }
      volume.withLock { if !cancellation.isCancelled { $0.levelling = found } }
    }
  }

  deinit { reading.cancel() }

  package func want(_ demand: AudioDemand) {
    leveller.want(demand.levelled)
    if let run = demand.run, let music = run.path.composition.effects.music {
      musicOpener.want(MusicDemand(path: music.path, run: run.number))
    }
    volume.withLock {
      $0 = Volume(
        gain: demand.gain, levelling: demand.levelled == nil ? nil : $0.levelling, run: demand.run, music: $0.music)
    }
    let scrub = lastScrub.withLock { last in
      last = demand.scrub ?? last
      return last
    }
    player.want(demand.run.map { .run($0) } ?? scrub.map { .scrub($0) })
  }
}
