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
  /// See `AudioDecoder`.
  var compresses: Bool = true {
    didSet { if compresses != oldValue { closeDecoder() } }
  }
  /// Whether some source has more than two channels, and more than `layout`.
  let mixesDown: Bool
  private let audio: KeptAudio
  private let path: PlayPath
  private let sources: SideSources
  private var missingEnds: [SourceID: [Range<Time>]] = [:]
  /// The sources that each one's sound goes on from and into.
  private var neighbours: [SourceID: (before: SourceID?, after: SourceID?)] = [:]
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
    mixesDown = audio.allFormats.contains { $0.channels > max(2, layout.count) }
    try audio.track.expectReaders(in: sources)
    for number in audio.handovers.keys.sorted() {
      let (first, second) = (composition.stretches[number - 1].source, composition.stretches[number].source)
      neighbours[first, default: (nil, nil)].after = second
      neighbours[second, default: (nil, nil)].before = first
    }
    for source in audio.track.members.keys where composition.sources.count > 1 {
      missingEnds[source] = findMissingEnds(in: source)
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
    let decoder = try? AudioDecoder(
      tracks.reader(for: member), sampleRate: sampleRate, layout: layout, compresses: compresses)
    if decoder == nil { undecodable.insert(source) }
    decoder?.keepsLoudness = mixesDown
    decoder?.neighbours = (
      neighbours[source]?.before.flatMap { neighbour($0, shift: .zero - sources.duration(of: $0)) },
      neighbours[source]?.after.flatMap { neighbour($0, shift: sources.duration(of: source)) }
    )
    opened = (source, decoder)
    return decoder
  }

  private func neighbour(_ source: SourceID, shift: Time) -> AudioDecoder.Neighbour? {
    audio.track.members[source].map { member in
      AudioDecoder.Neighbour(shift: shift) { [sources] in try sources.open(source).tracks.reader(for: member) }
    }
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
  private func findMissingEnds(in source: SourceID) -> [Range<Time>] {
    let ever = Self.ever
    let parts = sources.outline(of: audio.track, in: source)?.parts ?? []
    guard let start = parts.first?.span.lowerBound, let end = parts.map(\.span.upperBound).max() else { return [] }
    let startsLate = start > .tolerance && start < ever && neighbours[source]?.before == nil
    let endsEarly = end < min(ever, sources.duration(of: source) - .tolerance) && neighbours[source]?.after == nil
    return (startsLate ? [.zero - ever..<start] : []) + (endsEarly ? [end..<ever] : [])
  }
}

extension [TrackDecoders] {
  /// Several are mixed, and no mix may clip. There is at least one, and all have one format.
  func render(from start: Time) -> any SampleReader {
    let renderers = map { $0.render(from: start) }
    return count == 1 && !self[0].mixesDown
      ? renderers[0] : LevelledReader(renderers, sampleRate: self[0].sampleRate, channels: self[0].layout.count)
  }
}
