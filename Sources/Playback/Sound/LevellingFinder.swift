import EditModel
import Media
import Support

/// One sound track of a result that is brought to a loudness.
package struct LevelledSound: Equatable, Sendable {
  let composition: Composition
  let track: Int
  /// In LUFS.
  let loudness: Double

  /// `composition` is on the joined clock. Nil if it asks for no loudness.
  package init?(_ composition: Composition, track: Int) {
    guard let loudness = composition.effects.loudness else { return nil }
    self.composition = composition
    self.track = track
    self.loudness = loudness
  }
}

/// Listens to all of a result in the background, as an export does, to find its gain. Releasing it stops that.
final class LevellingFinder: Sendable {
  /// A drag changes the result many times a second, and only the last is worth listening to.
  private static let delay: Duration = .milliseconds(200)

  let sound: LevelledSound
  private let cancellation: Cancellation = Cancellation()
  private let isClosed: Monitor<Bool> = Monitor(false)

  /// `report` is called at most once, from the finder's thread. It gets nil for silence and for what cannot be read.
  init(_ sound: LevelledSound, of footage: Footage, report: @escaping @Sendable (Levelling?) -> Void) {
    self.sound = sound
    startThread(named: "loudness-report") { [cancellation, isClosed] in
      guard isClosed.wait(until: .now + Self.delay, for: { $0 ? true : nil }) == nil else { return }
      let levelling = try? BackgroundThread(named: "loudness").run {
        let read = FootageSound(footage.interruptible(by: cancellation), track: sound.track)
        return try Levelling(
          toReach: sound.loudness, sampleRate: SoundOutput.sampleRate, layout: .stereo,
          frames: SoundOutput.frames(in: sound.composition.length), cancellation: cancellation
        ) { PathFeed(SoundSource(read, path: PlayPath(through: sound.composition))) }
      }
      if !cancellation.isCancelled { report(levelling) }
    }
  }

  deinit {
    cancellation.cancel()
    isClosed.update { $0 = true }
  }
}

/// Hands a source's samples out in blocks of any length.
private final class PathFeed: SoundFeed {
  private let source: SoundSource
  private var ready: [Float] = []

  init(_ source: SoundSource) { self.source = source }

  var isExhausted: Bool { ready.isEmpty && source.isOver }

  func read(count: Int) throws -> [Float] {
    let length = count * SoundOutput.channels
    while ready.count < length { ready += try source.next() }
    defer { ready.removeFirst(length) }
    return Array(ready.prefix(length))
  }
}
