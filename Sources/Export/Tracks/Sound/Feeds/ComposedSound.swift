import EditModel
import Media
import Support
import TimelineModel

/// The decoded sound of one track over a whole composition, with its speeds, silences and fades. It has one decoder
/// open at a time, so each feed ends the one before. Owned by one thread.
final class ComposedSound {
  /// The first packet of a recorded stream is often incomplete.
  private static let negligibleDamage: Time = Time(seconds: 0.05)
  /// Longer than any source.
  private static let ever: Time = Time(seconds: 1e9)

  private let sound: KeptSound
  private let composition: Composition
  private let sources: SideSources
  private let sampleRate: Int
  private let layout: ChannelLayout
  private let silences: [SourceID: Silences]
  private var opened: (source: SourceID, decoder: SoundDecoder?)?
  /// What earlier decoders have met.
  private var damagedLength: Time = .zero
  private var mostChannels: Int = 0
  private var undecodable: Set<SourceID> = []

  init(_ sound: KeptSound, composition: Composition, sources: SideSources, sampleRate: Int, layout: ChannelLayout)
    throws
  {
    self.sound = sound
    self.composition = composition
    self.sources = sources
    self.sampleRate = sampleRate
    self.layout = layout
    try sound.track.expectReaders(in: sources)
    var spans = Dictionary(grouping: composition.effects.silences, by: \.source).mapValues { $0.map(\.span) }
    for (source, member) in sound.track.members where composition.sources.count > 1 {
      spans[source, default: []] += Self.missingEnds(of: member, in: source, sources: sources)
    }
    silences = spans.mapValues(Silences.init)
  }

  /// Whether this FFmpeg can decode the lead.
  func isDecodable() throws -> Bool { try decoder(for: sound.track.id.source) != nil }

  /// As phrases that follow "not kept: ". `channels` is how many the headers tell of.
  func losses(channels: Int) -> [String] {
    closeDecoder()
    let label = sound.track.label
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

  /// The sound from a time of the result on, which may be before its zero. Outside the result it is silent.
  func feed(from start: Time) -> any SoundFeed {
    let stretches = composition.stretches
    let sample = TimeBase(perSecond: sampleRate)
    // Each end is rounded on the result's clock, so the errors do not add up.
    func frame(at time: Time) -> Int { Int(clamping: sample.timestamp(max(.zero, time - start))) }
    let first = max(0, stretches.countLeading { $0.start <= start } - 1)
    // At another speed there is no pre-roll to be had.
    let waits = start < .zero && stretches[first].retiming != nil
    let pause = waits ? [JoinedFeed.Piece(frames: 0..<frame(at: .zero)) { nil }] : []
    let pieces = (first..<stretches.count).lazy.map { number in
      let stretch = stretches[number]
      let firstFrame = number == first && !waits ? 0 : frame(at: stretch.start)
      return JoinedFeed.Piece(
        frames: firstFrame..<frame(at: stretch.resultSpan.upperBound),
        mayCarryOn: number > 0 && self.mayCarryOn(from: stretches[number - 1], to: stretch)
      ) { try self.feed(of: stretch, from: start + sample.time(Int64(firstFrame))) }
    }
    let joined = JoinedFeed(
      [AnySequence(pause), AnySequence(pieces)].joined(), sampleRate: sampleRate, channels: layout.count)
    return ShapedFeed(joined, shape: Fades(composition: composition), start: start, sampleRate: sampleRate)
  }

  private func mayCarryOn(from last: Composition.Stretch, to next: Composition.Stretch) -> Bool {
    let end = last.sourceSpan.upperBound
    let start = next.sourceSpan.lowerBound
    return last.source == next.source ? end == start : end == sources.duration(of: last.source) && start == .zero
  }

  private func feed(of stretch: Composition.Stretch, from time: Time) throws -> (any SoundFeed)? {
    guard let decoder = try decoder(for: stretch.source) else { return nil }
    let start = stretch.sourceTime(at: time)
    try decoder.seek(to: start)
    // Silenced on the source's clock, no change of speed can spread it.
    let silenced = silences[stretch.source] ?? Silences([])
    let isLast = stretch.resultSpan.upperBound == composition.length
    let decoded: any SoundFeed = isLast ? decoder : TailedFeed(decoder, sampleRate: sampleRate, channels: layout.count)
    let feed = ShapedFeed(decoded, shape: silenced, start: start, sampleRate: sampleRate)
    guard stretch.retiming != nil else { return feed }
    let retimed = try RetimedFeed(
      feed, length: stretch.sourceSpan.upperBound - start, speed: stretch.speed, sampleRate: sampleRate, layout: layout)
    // The change of speed spreads the sound around a silence into it.
    let inside = silenced.spans(near: stretch.sourceSpan, reach: .zero).map(stretch.resultSpan(of:))
    return ShapedFeed(retimed, shape: Silences(inside), start: time, sampleRate: sampleRate)
  }

  /// Nil if the source has nothing to give.
  private func decoder(for source: SourceID) throws -> SoundDecoder? {
    if let opened, opened.source == source { return opened.decoder }
    closeDecoder()
    guard sound.shares[source] != nil, let member = sound.track.members[source] else { return nil }
    let tracks = try sources.open(source).tracks
    // Throws if the source cannot be read, which is not a fault of the codec.
    _ = try tracks.format(of: member)
    let decoder = try? SoundDecoder(tracks.reader(for: member), sampleRate: sampleRate, layout: layout)
    if decoder == nil { undecodable.insert(source) }
    opened = (source, decoder)
    return decoder
  }

  private func closeDecoder() {
    defer { opened = nil }
    guard let (source, decoder) = opened, let decoder else { return }
    damagedLength += decoder.damagedLength
    // An unlike source has a notice of its own.
    if !sound.unlikeSources.contains(source) {
      mostChannels = decoder.layoutsMet.map(\.count).reduce(mostChannels, max)
    }
  }

  /// Where a file's sound starts after its picture or ends before it. Taken as silences, these get ramps.
  private static func missingEnds(of track: Track, in source: SourceID, sources: SideSources) -> [Range<Time>] {
    let parts = sources.index(of: source).sounds[track.number]?.parts ?? []
    guard let start = parts.first?.span.lowerBound, let end = parts.map(\.span.upperBound).max() else { return [] }
    let startsLate = start > .tolerance && start < ever
    let endsEarly = end < min(ever, sources.duration(of: source) - .tolerance)
    return (startsLate ? [.zero - ever..<start] : []) + (endsEarly ? [end..<ever] : [])
  }
}

extension [ComposedSound] {
  /// Several are mixed.
  func feed(from start: Time, sampleRate: Int, channels: Int) -> any SoundFeed {
    let feeds = map { $0.feed(from: start) }
    return feeds.count == 1 ? feeds[0] : SoundMixer(feeds, sampleRate: sampleRate, channels: channels)
  }
}
