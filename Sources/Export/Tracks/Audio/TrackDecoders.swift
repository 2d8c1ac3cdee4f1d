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
    didSet {
      if compresses != oldValue { closeDecoder() }
      tails?.compresses = compresses
    }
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
  private var tails: TrackDecoders?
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
    for source in audio.track.members.keys where composition.sources.count > 1 || delay(of: source) != .zero {
      missingEnds[source] = findMissingEnds(in: source)
    }
  }

  /// Whether this FFmpeg can decode the lead.
  func isDecodable() throws -> Bool { try decoder(for: audio.track.id.source) != nil }

  /// As phrases that follow "not kept: ". `channels` is how many the headers tell of.
  func losses(channels: Int) -> [String] {
    closeDecoder()
    if let tails = tails.take() {
      tails.closeDecoder()
      damagedLength += tails.damagedLength
      undecodable.formUnion(tails.undecodable)
    }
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
    let decoder = try decoder(for: source)
    try decoder?.seek(to: time)
    return decoder
  }

  func forTails() throws -> any AudioSources {
    let decoders =
      try tails
      ?? TrackDecoders(audio, composition: path.composition, sources: sources, sampleRate: sampleRate, layout: layout)
    decoders.compresses = compresses
    tails = decoders
    return decoders
  }

  private func delay(of source: SourceID) -> Time { path.composition.effects.audioDelays[source] ?? .zero }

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
    decoder?.delay = delay(of: source)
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
    let spans = sources.outline(of: audio.track, in: source)?.parts.map { $0.span.moved(by: delay(of: source)) } ?? []
    guard let start = spans.first?.lowerBound, let end = spans.map(\.upperBound).max() else { return [] }
    let startsLate = start > .tolerance && start < ever && neighbours[source]?.before == nil
    let endsEarly = end < min(ever, sources.duration(of: source) - .tolerance) && neighbours[source]?.after == nil
    return (startsLate ? [.zero - ever..<start] : []) + (endsEarly ? [end..<ever] : [])
  }
}

extension Mixer {
  /// All have the mixer's format.
  func mix(_ decoders: [TrackDecoders], from start: Time, watch: (any SampleReader) -> any SampleReader = { $0 })
    -> any SampleReader
  {
    mix(decoders.map { watch($0.render(from: start)) }, from: start, isMixedDown: decoders.contains(where: \.mixesDown))
  }
}
