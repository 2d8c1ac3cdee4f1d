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
  /// A place among each file's sound tracks.
  package let track: Int

  package init(number: Int, path: PlayPath, epoch: Duration, track: Int) {
    self.number = number
    self.path = path
    self.epoch = epoch
    self.track = track
  }
}

/// A moment of sound for a drag or a step.
package struct SoundSnatch: Equatable, Sendable {
  let span: Range<Time>
  /// When it was asked for, on the monotonic clock.
  let moment: Duration
  let track: Int
  let silences: [Range<Time>]

  package init(span: Range<Time>, moment: Duration, track: Int, silences: [Range<Time>] = []) {
    self.silences = silences
    self.span = span
    self.moment = moment
    self.track = track
  }
}

/// What the window wants to hear. A run comes before a snatch, and each snatch is heard at most once.
package struct SoundDemand: Sendable {
  package var run: SoundRun?
  package var snatch: SoundSnatch?
  /// The result whose gain applies to all that is heard, once it has been measured.
  package var levelled: LevelledSound?
  let gain: Float

  package init(run: SoundRun? = nil, gain: Double) {
    self.run = run
    self.gain = Float(gain)
  }
}

package enum SoundEvent: Sendable {
  /// When the run began, going by what is being heard now. The picture follows this, and so cannot drift.
  case measured(run: Int, epoch: Duration)
  case failed(Failure)
}

/// Plays the sound of some footage on a thread of its own, which ends when the player is released.
///
/// It holds a stream only while it plays. If the server goes away, it keeps trying until the server is back.
package final class SoundPlayer: Sendable {
  struct Request {
    var run: SoundRun?
    /// The newest one that has yet to be heard.
    var snatch: SoundSnatch?
    var lastSnatchMoment: Duration?
    var gain: Float = 1
    var finder: LevellingFinder?
    /// The last one found. It is nearly right for a result that has been changed a little since.
    var levelling: Levelling?
    var isClosed: Bool = false

    func isStill(_ other: SoundRun) -> Bool { !isClosed && run?.number == other.number && run?.track == other.track }
  }

  private let footage: Footage
  private let request: Monitor<Request> = Monitor(Request())
  private let cancellation: Cancellation = Cancellation()

  /// `report` is called from the sound thread.
  package init(_ footage: Footage, report: @escaping @Sendable (SoundEvent) -> Void) {
    self.footage = footage
    let footage = footage.interruptible(by: cancellation)
    startThread(named: "sound") { [request] in
      SoundThread(footage, request: request, report: report).run()
    }
  }

  deinit {
    request.update { request in
      request.isClosed = true
      request.finder = nil
    }
    cancellation.cancel()
  }

  package func want(_ demand: SoundDemand) {
    let isNew = request.withLock { request in
      let isNewRun = demand.run.map { !request.isStill($0) } ?? false
      request.run = demand.run
      request.gain = demand.gain
      if demand.levelled != request.finder?.sound { request.finder = demand.levelled.map(findLevelling) }
      if demand.levelled == nil { request.levelling = nil }
      guard let snatch = demand.snatch, snatch.moment != request.lastSnatchMoment else { return isNewRun }
      request.lastSnatchMoment = snatch.moment
      request.snatch = demand.gain > 0 ? snatch : nil
      return true
    }
    if isNew { request.update { _ in } }
  }

  private func findLevelling(of sound: LevelledSound) -> LevellingFinder {
    LevellingFinder(sound, of: footage) { [request] levelling in
      request.withLock { if $0.finder?.sound == sound { $0.levelling = levelling } }
    }
  }
}
