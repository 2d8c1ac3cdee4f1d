import AudioRendering
import EditModel
import Media
import Support

/// One sound track of a result that is brought to a loudness.
package struct LevelledAudio: Equatable, Sendable {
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

  /// Listens to all of the result, as an export does, to find its gain. Nil for silence.
  func levelling(in footage: Footage, until cancellation: Cancellation) throws -> Levelling? {
    let read = FootageAudio(footage.interruptible(by: cancellation), track: track)
    // The speaker plays on without music that does not open.
    let bed = try composition.effects.music.flatMap { music in
      try (try? MusicFile(opening: music.path, cancellation: cancellation)).map {
        try read.bed(of: music, from: $0, ducker: read.ducker(for: composition))
      }
    }
    return try Levelling(
      toReach: loudness, sampleRate: AudioOutput.sampleRate, layout: .stereo,
      frames: AudioOutput.frames(in: composition.length), cancellation: cancellation
    ) { read.render(PlayPath(through: composition), over: bed) }
  }
}
