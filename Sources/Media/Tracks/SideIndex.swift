import Support
import TimelineModel

/// What the scan of a file found of the tracks beside the picture.
package struct SideIndex: Sendable, Codable {
  /// The tracks that begin too late in a stream for its opening to show them.
  package var lateTracks: [Track] = []
  /// By track number. Both are empty until the file has been scanned.
  package var sounds: [Int: SoundOutline] = [:]
  package var cues: [Int: CueList] = [:]
  /// False if the clock jumps or pauses somewhere, so that clip times are not simply shifted timestamps.
  package var hasSteadyClock: Bool = true
  /// When the last sound ends.
  var soundEnd: Time { sounds.values.map(\.end).max() ?? .zero }
}

/// Takes the packets beside the picture as a scan meets them. Owned by one thread.
final class SideScan {
  private let knownCount: Int
  private let readsBytes: Bool
  private var lateTracks: [Int: Track] = [:]
  private var sounds: [Int: SoundScan] = [:]
  private var cues: [Int: CueScan] = [:]

  /// Without `readsBytes` the packets are hollow, and only their times and sizes are real.
  init(_ tracks: [Track], readsBytes: Bool) {
    knownCount = tracks.count
    self.readsBytes = readsBytes
    for track in tracks { begin(track) }
  }

  /// The tracks whose packets it needs.
  var trackNumbers: Set<Int> { Set(sounds.keys).union(cues.keys) }

  func add(_ packet: Packet, from demuxer: Demuxer) throws {
    if (knownCount..<MediaLimits.tracks).contains(packet.track), lateTracks[packet.track] == nil {
      let track = Track(try demuxer.stream(packet.track))
      lateTracks[track.number] = track
      begin(track)
    }
    sounds[packet.track]?.add(packet)
    cues[packet.track]?.add(packet)
  }

  func index(clock: ClockMap) -> SideIndex {
    SideIndex(
      lateTracks: lateTracks.values.filter { $0.kind == .audio || $0.kind == .subtitle }.sorted {
        $0.number < $1.number
      },
      sounds: sounds.mapValues { SoundOutline($0, clock: clock) }, cues: cues.mapValues { CueList($0, clock: clock) },
      hasSteadyClock: clock.isSteady)
  }

  private func begin(_ track: Track) {
    if track.kind == .audio {
      sounds[track.number] = SoundScan(track, readsBytes: readsBytes)
    } else if track.kind == .subtitle || track.codec == .goProTelemetry {
      cues[track.number] = CueScan(track, readsBytes: readsBytes)
    }
  }
}

extension IndexedFile {
  /// Needs no demuxer.
  package var sideIndex: SideIndex { index.sides }
}
