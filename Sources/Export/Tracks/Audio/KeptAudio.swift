import EditModel
import Media
import TimelineModel

/// What one track has of sound in a composition. It is told from the indexes, without reading the track.
struct KeptAudio {
  /// What one source gives to it.
  struct Share {
    /// A header for each setup that is heard, in the order in which they first are. Never empty.
    let formats: [StreamFormat]
    /// The one setup that is heard; nil if there are several.
    let setup: Int?
    let length: Time
    let longestPacket: Time

    var isReadable: Bool { formats.allSatisfy { $0.sampleRate > 0 } }
    var isDecodable: Bool { formats[0].codec.isDecodable }

    func hasPackets(like other: Share) -> Bool {
      setup != nil && other.setup != nil && formats[0].takesPackets(of: other.formats[0])
    }

    /// Whether its format has room for all that can be heard of another's. No rate beyond a CD's is heard.
    func hasRoom(for other: Share) -> Bool {
      let layout = ChannelLayout.covering(formats.map(\.layout.assumed))
      let rate = formats.map(\.sampleRate).max() ?? 0
      return other.formats.allSatisfy {
        rate >= min($0.sampleRate, 44_100) && ($0.channels == 1 || layout.covers($0.layout))
      }
    }
  }

  /// A shorter silence is only the rounding of timestamps.
  static let slack: Time = Time(seconds: 0.005)
  /// Where a range begins or ends at a change of setup, this much of the other setup may fall into it, and is dropped.
  private static let longestSliver: Time = Time(seconds: 0.05)

  /// Its lead has the format that plays longest, among those that have room for all the others.
  let track: JoinedTrack
  /// Only of the sources that have sound for it.
  let shares: [SourceID: Share]
  /// Those among them whose packets cannot go into one track with the lead's, in the order of playing.
  let unlikeSources: [SourceID]
  private(set) var length: Time = .zero
  /// The silences, in the result's time.
  private(set) var gaps: [Range<Time>] = []
  /// Whether the source has sound that was cut away just before the result's start, and just after its end.
  private(set) var isCut: (atStart: Bool, atEnd: Bool) = (false, false)
  /// By the number of the stretch that the sound goes on into.
  private(set) var handovers: [Int: AudioHandover] = [:]
  private let composition: Composition

  init(_ joined: JoinedTrack, in composition: Composition, sources: SideSources) throws {
    var shares = try Self.shares(of: joined, in: composition, sources: sources)
    if shares.values.contains(where: \.isReadable) { shares = shares.filter(\.value.isReadable) }
    let playing = composition.sources
    let lead = Self.bestFormat(of: shares, order: [joined.id.source] + playing.filter { $0 != joined.id.source })
    track = joined.led(by: lead ?? joined.id.source, sources: sources)
    unlikeSources = playing.filter { source in
      guard source != lead, let own = shares[source], let leading = lead.flatMap({ shares[$0] }) else { return false }
      return !own.hasPackets(like: leading)
    }
    self.shares = shares
    self.composition = composition
    let delays = composition.effects.audioDelays
    var reached = Time.zero
    for stretch in composition.stretches where shares[stretch.source] != nil {
      for (_, span) in Self.parts(of: joined, in: stretch, of: composition, sources: sources) {
        if span.lowerBound > reached + Self.slack { gaps.append(reached..<span.lowerBound) }
        reached = span.upperBound
        length += span.length
      }
    }
    if composition.length > reached + Self.slack { gaps.append(reached..<composition.length) }
    for (number, (before, after)) in zip(1..., zip(composition.stretches, composition.stretches.dropFirst())) {
      guard before.sourceSpan.upperBound == sources.duration(of: before.source), after.sourceSpan.lowerBound == .zero,
        composition.crossfade(at: after.start) == nil,
        // What a delay moves past a file's end is no longer under that file's silences.
        delays[before.source] == nil, delays[after.source] == nil,
        let first = joined.members[before.source], let second = joined.members[after.source],
        let old = shares[before.source], shares[after.source]?.hasPackets(like: old) == true
      else { continue }
      handovers[number] = AudioHandover(
        from: first, of: sources.files[before.source], to: second, of: sources.files[after.source])
    }
    guard let first = composition.stretches.first, let last = composition.stretches.last else { return }
    func hasAudio(_ source: SourceID, during span: Range<Time>) -> Bool {
      let inside = span.moved(by: .zero - (delays[source] ?? .zero)).clamped(to: .zero..<sources.duration(of: source))
      return !inside.isEmpty && sources.outline(of: joined, in: source)?.parts(touching: inside).isEmpty == false
    }
    let (start, end) = (first.sourceSpan.lowerBound, last.sourceSpan.upperBound)
    isCut = (
      hasAudio(first.source, during: start - Self.longestSliver..<start),
      hasAudio(last.source, during: end..<end + Self.longestSliver)
    )
  }

  /// The lead's. Empty if there is no sound.
  var formats: [StreamFormat] { shares[track.id.source]?.formats ?? [] }
  /// The lead's, and then those of the other sources that can be decoded.
  var allFormats: [StreamFormat] { formats + convertedShares.flatMap(\.formats) }
  /// False if some source has more channels and another a higher rate, so that no format among them will do.
  var leadHasRoom: Bool { convertedShares.allSatisfy { shares[track.id.source]?.hasRoom(for: $0) == true } }
  private var convertedShares: [Share] { unlikeSources.compactMap { shares[$0] }.filter(\.isDecodable) }
  /// The lead's.
  var setup: Int? { shares[track.id.source]?.setup }
  /// The lead's.
  var longestPacket: Time { shares[track.id.source]?.longestPacket ?? .zero }

  /// In the result's time.
  var end: Time { gaps.last.flatMap { endsEarly ? $0.lowerBound : nil } ?? composition.length }
  var startsLate: Bool { gaps.first?.lowerBound == .zero }
  var endsEarly: Bool { gaps.last?.upperBound == composition.length }
  /// Whether it falls silent and comes back.
  var hasPause: Bool { gaps.contains { $0.lowerBound > .zero && $0.upperBound < composition.length } }

  /// Whether sound follows a silence that reaches a join or lies across one.
  var hasPauseAtJoin: Bool {
    gaps.contains { gap in
      guard gap.upperBound < composition.length else { return false }
      let before = composition.stretch(at: gap.lowerBound - Self.slack)
      return before?.position != composition.stretch(at: gap.upperBound)?.position
    }
  }

  /// The parts that sound in a stretch, with their spans in the result. Where two overlap, the earlier wins.
  private static func parts(
    of track: JoinedTrack, in stretch: Composition.Stretch, of composition: Composition, sources: SideSources
  )
    -> [(part: AudioOutline.Part, span: Range<Time>)]
  {
    let delay = composition.effects.audioDelays[stretch.source] ?? .zero
    var reached = stretch.start
    let parts =
      sources.outline(of: track, in: stretch.source)?.parts(touching: stretch.sourceSpan.moved(by: .zero - delay)) ?? []
    return parts.compactMap { part in
      let span = stretch.resultSpan(of: part.span.moved(by: delay))
      let start = max(span.lowerBound, reached)
      guard span.upperBound > start else { return nil }
      reached = span.upperBound
      return (part, start..<reached)
    }
  }

  private static func shares(of track: JoinedTrack, in composition: Composition, sources: SideSources) throws
    -> [SourceID: Share]
  {
    var shares: [SourceID: Share] = [:]
    for (source, stretches) in Dictionary(grouping: composition.keptStretches, by: \.source) {
      let kept = stretches.flatMap { parts(of: track, in: $0, of: composition, sources: sources) }
      guard let member = track.members[source], let longestPacket = kept.map(\.part.longestPacket).max() else {
        continue
      }
      // One for each setup.
      var heard: [(part: AudioOutline.Part, length: Time)] = []
      for (part, span) in kept {
        let number = heard.firstIndex { $0.part.setup == part.setup } ?? heard.count
        if number == heard.count { heard.append((part, .zero)) }
        heard[number].length += span.length
      }
      if heard.contains(where: { $0.length > longestSliver }) { heard.removeAll { $0.length <= longestSliver } }
      shares[source] = Share(
        formats: try heard.map { try sources.open(source).format(of: member, in: $0.part) },
        setup: heard.count == 1 ? heard[0].part.setup : nil, length: heard.reduce(.zero) { $0 + $1.length },
        longestPacket: longestPacket)
    }
    return shares
  }

  /// The first source in `order` that has the format which loses nothing of the others and, among those, plays longest.
  private static func bestFormat(of shares: [SourceID: Share], order: [SourceID]) -> SourceID? {
    var formats: [(first: SourceID, share: Share, length: Time)] = []
    for source in order {
      guard let share = shares[source] else { continue }
      if let known = formats.firstIndex(where: { $0.share.hasPackets(like: share) }) {
        formats[known].length += share.length
      } else {
        formats.append((source, share, share.length))
      }
    }
    let decodable = formats.filter(\.share.isDecodable)
    let roomy = decodable.filter { format in decodable.allSatisfy { format.share.hasRoom(for: $0.share) } }
    return [roomy, decodable, formats].first { !$0.isEmpty }?.max { $0.length < $1.length }?.first
  }
}

extension StreamFormat {
  /// Whether a decoder that was set up by this header can go on with the packets of another track.
  func takesPackets(of other: StreamFormat) -> Bool {
    codec == other.codec && sampleRate == other.sampleRate && layout.isEquivalent(to: other.layout)
      && decoderSetup == other.decoderSetup && (codec != .aac || profileName ?? "LC" == other.profileName ?? "LC")
  }

  /// The part of the configuration record that decoding depends on.
  private var decoderSetup: [UInt8] {
    switch codec {
    // Unless the second byte names no channels, the rest only tells of extensions, which the profile shows too.
    case .aac where configuration.count >= 2 && configuration[1] & 0x78 != 0: Array(configuration.prefix(2))
    // The gain and the order of the channels follow the delay and the sample rate of the original.
    case .opus: Array(configuration.dropFirst(16))
    case _ where codec.isPCM || [.ac3, .eac3, .mp2, .mp3, .dts, .flac].contains(codec): []
    default: configuration
    }
  }
}
