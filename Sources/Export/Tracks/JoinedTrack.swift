import EditModel
import Media

/// One track of the result, and the track of each source that goes into it.
struct JoinedTrack {
  struct ID: Hashable {
    let source: SourceID
    let number: Int
  }

  /// Tracks of different sources can be joined only if these are equal.
  private struct Family: Equatable {
    let kind: Track.Kind
    var name: String?
    var configuration: [UInt8] = []
  }

  /// What makes two tracks of a family the same one, from the surest sign to the weakest. Among equals their order decides.
  private static let likenesses: [@Sendable (Track, Track) -> Bool] = [
    { $0.title != nil && $0.title == $1.title && $0.language == $1.language },
    { $0.language != nil && $0.language == $1.language },
    { $0.kind == .audio && $0.isDefault && $1.isDefault },
    // Sound in another language is better than silence, but subtitles get a track of their own.
    { $0.kind != .subtitle || $0.language == nil || $1.language == nil },
  ]

  /// Of the lead.
  let id: ID
  /// The member that lends its format and its tags.
  let lead: Track
  /// As notices call it. In a join it names the lead's file.
  let label: String
  var members: [SourceID: Track]
  private let namesFile: Bool

  private init(_ track: Track, of source: SourceID, sources: SideSources, namesFile: Bool) {
    id = ID(source: source, number: track.number)
    lead = track
    label = namesFile ? "\(track.label) of \(sources.name(of: source))" : track.label
    members = [source: track]
    self.namesFile = namesFile
  }

  /// The main source's tracks beside its picture, and then those of other sources that match none before them.
  static func all(in composition: Composition, sources: SideSources) throws -> [JoinedTrack] {
    let playing = composition.sources
    var joined: [(track: JoinedTrack, family: Family)] = []
    for source in playing.filter({ $0 == sources.main }) + playing.filter({ $0 != sources.main }) {
      let side = try sources.open(source)
      let picture = sources.files[source].file.video
      var unmatched = try side.tracks.tracks.filter { $0.number != picture.number }.map {
        (track: $0, family: family(of: $0, format: try side.format(of: $0)))
      }
      for areAlike in likenesses {
        unmatched = unmatched.filter { track, family in
          let match = joined.firstIndex {
            $0.family == family && $0.track.members[source] == nil && areAlike($0.track.lead, track)
          }
          if let match { joined[match].track.members[source] = track }
          return match == nil
        }
      }
      joined += unmatched.map {
        (JoinedTrack($0.track, of: source, sources: sources, namesFile: playing.count > 1), $0.family)
      }
    }
    return fillingPlayedAudio(of: joined.map(\.track), from: playing)
  }

  /// Players play one sound track. A source whose sound has all gone to others would be silent there.
  private static func fillingPlayedAudio(of tracks: [JoinedTrack], from sources: [SourceID]) -> [JoinedTrack] {
    var tracks = tracks
    let audioTracks = tracks.indices.filter { tracks[$0].lead.kind == .audio }
    guard let played = audioTracks.first(where: { tracks[$0].lead.isDefault }) ?? audioTracks.first else {
      return tracks
    }
    for source in sources where tracks[played].members[source] == nil {
      // A track cannot do without its lead.
      let holders = audioTracks.filter { tracks[$0].members[source] != nil && tracks[$0].id.source != source }
      guard let holder = holders.first(where: { tracks[$0].members[source]?.isDefault == true }) ?? holders.first
      else { continue }
      tracks[played].members[source] = tracks[holder].members.removeValue(forKey: source)
    }
    return tracks
  }

  /// The same, with the member of `source` as its lead.
  func led(by source: SourceID, sources: SideSources) -> JoinedTrack {
    guard let member = members[source] else { return self }
    var led = JoinedTrack(member, of: source, sources: sources, namesFile: namesFile)
    led.members = members
    return led
  }

  /// Lets one pass over each source serve this track together with the others.
  func expectReaders(in sources: SideSources) throws {
    for (source, member) in members { try sources.open(source).expect(member) }
  }

  private static func family(of track: Track, format: StreamFormat) -> Family {
    switch track.kind {
    case .audio, .video, .cover: Family(kind: track.kind)
    case .subtitle where format.codec.isTextSubtitle: Family(kind: .subtitle)
    // The header of DVD subtitles holds their colours.
    case .subtitle: Family(kind: .subtitle, name: track.codec.name, configuration: track.configuration)
    case .data: Family(kind: .data, name: track.codec.name)
    case .attachment: Family(kind: .attachment, name: format.metadata["filename"])
    }
  }
}
