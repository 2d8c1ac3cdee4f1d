import Support
import TimelineModel

/// What the scan of a file found of the tracks beside the picture.
package struct SideIndex: Sendable, Codable {
  /// The tracks that begin too late in a stream for its opening to show them.
  package var lateTracks: [Track] = []
  /// By track number. Both are empty until the file has been scanned.
  package var audioTracks: [Int: AudioOutline] = [:]
  package var cues: [Int: CueList] = [:]
  /// False if the clock jumps or pauses somewhere, so that clip times are not simply shifted timestamps.
  package var hasSteadyClock: Bool = true
  /// When the last sound ends.
  var audioEnd: Time { audioTracks.values.map(\.end).max() ?? .zero }
}

/// Takes the packets beside the picture as a scan meets them. Owned by one thread.
final class SideScan {
  private let knownCount: Int
  private let readsBytes: Bool
  private var lateTracks: [Int: Track] = [:]
  private var audioTracks: [Int: AudioScan] = [:]
  private var cues: [Int: CueScan] = [:]

  /// Without `readsBytes` the packets are hollow, and only their times and sizes are real.
  init(_ tracks: [Track], readsBytes: Bool) {
    knownCount = tracks.count
    self.readsBytes = readsBytes
    for track in tracks { begin(track) }
  }

  /// The tracks whose packets it needs.
  var trackNumbers: Set<Int> { Set(audioTracks.keys).union(cues.keys) }

  func add(_ packet: Packet, from demuxer: Demuxer) throws {
    if (knownCount..<MediaLimits.tracks).contains(packet.track), lateTracks[packet.track] == nil {
      let track = Track(try demuxer.stream(packet.track))
      lateTracks[track.number] = track
      begin(track)
    }
    audioTracks[packet.track]?.add(packet)
    cues[packet.track]?.add(packet)
  }

  func index(clock: ClockMap) -> SideIndex {
    SideIndex(
      lateTracks: lateTracks.values.filter { $0.kind == .audio || $0.kind == .subtitle }.sorted {
        $0.number < $1.number
      },
      audioTracks: audioTracks.mapValues { AudioOutline($0, clock: clock) },
      cues: cues.mapValues { CueList($0, clock: clock) },
      hasSteadyClock: clock.isSteady)
  }

  private func begin(_ track: Track) {
    if track.kind == .audio {
      audioTracks[track.number] = AudioScan(track, readsBytes: readsBytes)
    } else if track.kind == .subtitle || track.codec == .goProTelemetry {
      cues[track.number] = CueScan(track, readsBytes: readsBytes)
    }
  }
}

extension IndexedFile {
  /// Needs no demuxer.
  package var sideIndex: SideIndex { index.sides }

  /// How long before the first picture the file starts. Players, subtitle files and LosslessCut count from there. It is
  /// zero until the file has been scanned.
  package var lead: Time {
    let audioStart = sideIndex.audioTracks.values.compactMap(\.parts.first?.span.lowerBound).min() ?? .zero
    // What is timed before the container's own zero only prepares a decoder.
    return max(.zero, .zero - max(audioStart, index.clock.runs.first?.shift ?? .zero))
  }
}
