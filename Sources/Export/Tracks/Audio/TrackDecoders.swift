import AudioRendering
import EditModel
import Media
import Support
import TimelineModel

/// The decoded sound of one track in each source of a composition. It has one decoder open at a time, so each renderer
/// ends the one before. Owned by one thread.
final class TrackDecoders: AudioSources {
  /// The first packet of a recorded stream is often incomplete.
  private static let negligibleDamage: Time = Time(seconds: 0.05)
  /// Longer than any source.
  private static let ever: Time = Time(seconds: 1e9)

  let sampleRate: Int
  let layout: ChannelLayout
  private let audio: KeptAudio
  private let path: PlayPath
  private let sources: SideSources
  private var missingEnds: [SourceID: [Range<Time>]] = [:]
  private var opened: (source: SourceID, decoder: AudioDecoder?)?
  /// What earlier decoders have met.
  private var damagedLength: Time = .zero
  private var mostChannels: Int = 0
  private var undecodable: Set<SourceID> = []

  init(_ audio: KeptAudio, composition: Composition, sources: SideSources, sampleRate: Int, layout: ChannelLayout)
    throws
  {
    self.audio = audio
    path = PlayPath(through: composition)
    self.sources = sources
    self.sampleRate = sampleRate
    self.layout = layout
    try audio.track.expectReaders(in: sources)
    for (source, member) in audio.track.members where composition.sources.count > 1 {
      missingEnds[source] = Self.missingEnds(of: member, in: source, sources: sources)
    }
  }

  /// Whether this FFmpeg can decode the lead.
  func isDecodable() throws -> Bool { try decoder(for: audio.track.id.source) != nil }

  /// As phrases that follow "not kept: ". `channels` is how many the headers tell of.
  func losses(channels: Int) -> [String] {
    closeDecoder()
    let label = audio.track.label
    var lost: [String] = []
    if mostChannels > channels {
      lost.append("the channels that \(label) gains on the way, which are mixed into the others")
    }
    if damagedLength > Self.negligibleDamage {
      lost.append("\(damagedLength.lengthText) of \(label), which is damaged and becomes silence")
    }
    if !undecodable.isEmpty {
      lost.append("the sound of \(sources.names(of: undecodable.sorted())), which this FFmpeg cannot decode")
    }
    return lost
  }

  /// The composition's sound from a time of the result on, which may be before its zero.
  func render(from start: Time) -> AudioRenderer { AudioRenderer(path, of: self, from: start, silencing: missingEnds) }

  func reader(of source: SourceID, from time: Time) throws -> (any SampleReader)? {
    try decoder(for: source)?.reader(of: source, from: time)
  }

  func isEnd(_ time: Time, of source: SourceID) -> Bool { time == sources.duration(of: source) }

  /// Nil if the source has nothing to give.
  private func decoder(for source: SourceID) throws -> AudioDecoder? {
    if let opened, opened.source == source { return opened.decoder }
    closeDecoder()
    guard audio.shares[source] != nil, let member = audio.track.members[source] else { return nil }
    let tracks = try sources.open(source).tracks
    // Throws if the source cannot be read, which is not a fault of the codec.
    _ = try tracks.format(of: member)
    let decoder = try? AudioDecoder(tracks.reader(for: member), sampleRate: sampleRate, layout: layout)
    if decoder == nil { undecodable.insert(source) }
    opened = (source, decoder)
    return decoder
  }

  private func closeDecoder() {
    defer { opened = nil }
    guard let (source, decoder) = opened, let decoder else { return }
    damagedLength += decoder.damagedLength
    // An unlike source has a notice of its own.
    if !audio.unlikeSources.contains(source) {
      mostChannels = decoder.layoutsMet.map(\.count).reduce(mostChannels, max)
    }
  }

  /// Where a file's sound starts after its picture or ends before it. Taken as silences, these get ramps.
  private static func missingEnds(of track: Track, in source: SourceID, sources: SideSources) -> [Range<Time>] {
    let parts = sources.index(of: source).audioTracks[track.number]?.parts ?? []
    guard let start = parts.first?.span.lowerBound, let end = parts.map(\.span.upperBound).max() else { return [] }
    let startsLate = start > .tolerance && start < ever
    let endsEarly = end < min(ever, sources.duration(of: source) - .tolerance)
    return (startsLate ? [.zero - ever..<start] : []) + (endsEarly ? [end..<ever] : [])
  }
}

extension [TrackDecoders] {
  /// Several are mixed. There is at least one, and all have one format.
  func render(from start: Time) -> any SampleReader {
    let renderers = map { $0.render(from: start) }
    return count == 1
      ? renderers[0] : LevelledReader(renderers, sampleRate: self[0].sampleRate, channels: self[0].layout.count)
  }
}
