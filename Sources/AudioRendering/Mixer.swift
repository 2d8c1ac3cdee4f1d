import EditModel
import Media
import TimelineModel

/// The last step for the speaker and the encoder alike: it adds up tracks and music, and holds their true peak under a
/// ceiling wherever the edit could have lifted it. Elsewhere no sample is changed, so that patches fit their copies.
package struct Mixer {
  /// The limiter works this far beyond `Composition.levelledSpans`, and has let go again within `reach` of them.
  package static let margin: Time = Time(seconds: 0.04)
  package static let reach: Time = Time(seconds: 0.12)

  /// In dB of full scale. Nil leaves a lossy codec room to overshoot.
  package var ceiling: Double?
  package var music: MusicBed?
  private let path: PlayPath
  private let sampleRate: Int
  private let channels: Int
  private let limitedSpans: [Range<Time>]

  package init(_ path: PlayPath, sampleRate: Int, channels: Int) {
    self.path = path
    self.sampleRate = sampleRate
    self.channels = channels
    limitedSpans = path.composition.levelledSpans.map { $0.widened(by: Self.margin) }.merged
  }

  /// All tracks begin `start` into the path. `isMixedDown` says that surround sound has become fewer channels, which can
  /// pass full scale anywhere.
  package func mix(_ tracks: [any SampleReader], from start: Time, isMixedDown: Bool = false) -> any SampleReader {
    let readers = tracks + (music.map { [MusicRenderer($0, along: path, from: start)] } ?? [])
    let limitsAll = tracks.count != 1 || music != nil || isMixedDown
    let isLevelled = music != nil || !limitedSpans.isEmpty || !path.composition.effects.gains.isEmpty
    guard isLevelled else {
      return limitsAll ? LevelledReader(readers, sampleRate: sampleRate, channels: channels) : readers[0]
    }
    let sample = TimeBase(perSecond: sampleRate)
    return LevelledReader(
      readers, levelling: Levelling(gain: 0, ceiling: ceiling ?? Levelling.usualCeiling), sampleRate: sampleRate,
      channels: channels
    ) { [path, limitedSpans] frames in
      guard !limitsAll else { return true }
      // What is cut away can be played too, with its gains.
      return [frames.lowerBound, frames.upperBound].contains { frame in
        guard let point = path.point(after: start + sample.time(Int64(frame))) else { return false }
        return point.resultTime.map { !limitedSpans.overlapping($0..<$0 + .tolerance).isEmpty } ?? true
      }
    }
  }
}
