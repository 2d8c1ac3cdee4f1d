import EditModel
import Media
import TimelineModel

/// Fits the pieces of cues to the rules of one codec. Owned by one thread.
protocol CueFitter {
  /// When the packet starts that it is holding back, if there is one.
  var heldUntil: Time? { get }
  /// Gets each piece with its packets, in order of time, and returns what can be written at once.
  mutating func add(_ piece: CuePiece, packets: [Packet]) -> [TimedPacket]
  /// Some of what it held back and is due before the next piece, which starts at `limit`. Empty if nothing is.
  mutating func release(before limit: Time?) -> [TimedPacket]
}

extension CueFitter {
  var heldUntil: Time? { nil }
  func release(before limit: Time?) -> [TimedPacket] { [] }
}

/// The subtitles or telemetry that fall inside a composition. The index tells which cues those are, and only they are read.
final class CueTrack: SideTrack {
  private struct Opened {
    let source: SourceID
    let reader: TrackReader
    let converter: SubtitleConverter?
  }

  let format: StreamFormat
  var origin: TrackOrigin? { TrackOrigin(track: track) }
  private let track: JoinedTrack
  private let sources: SideSources
  private let uncutSpans: [UncutSpan]
  /// For each uncut span, when the first of it and those after it begins.
  private let earliestStarts: [Time]
  private let length: Time
  private let filter: SubtitleFilter
  private var fitter: any CueFitter
  private var opened: Opened?
  /// The pieces still to come in the uncut spans planned so far.
  private var pieces: ArraySlice<CuePiece> = []
  private var spansPlanned: Int = 0
  private var ready: ArraySlice<TimedPacket> = []
  private var hasWritten: Bool = false
  private var missingCount: Int = 0

  /// Text in any other codec than that of `format` is converted.
  init(_ track: JoinedTrack, format: StreamFormat, sources: SideSources, composition: Composition, container: Container)
    throws
  {
    self.track = track
    self.format = format
    self.sources = sources
    // Display sets build on each other, and telemetry cannot overlap, so those of a crossfade's tail are left out.
    let mayOverlap = DisplaySet.Syntax(format.codec) == nil && track.lead.kind == .subtitle
    uncutSpans = (mayOverlap ? composition.keptStretches : composition.stretches).uncutSpans
    var earliest = composition.length
    earliestStarts = uncutSpans.reversed().map { uncut in
      earliest = min(earliest, uncut.start)
      return earliest
    }.reversed()
    length = composition.length
    filter = SubtitleFilter(composition, forTracks: true)
    if format.codec == .ass, !format.configuration.isEmpty {
      format.configuration = SubtitleFilter.cleaning(assHeader: format.configuration)
    }
    try track.expectReaders(in: sources)
    // In microseconds, as FFmpeg writes them, half an hour without a cue would overflow an MP4 sample's length.
    if track.lead.kind == .subtitle { format.timeBase = TimeBase(perSecond: 1000) }
    if let syntax = DisplaySet.Syntax(format.codec) {
      fitter = DisplaySetFitter(syntax, splitsSegments: syntax == .bluRay && container.family == .transportStream)
    } else if track.lead.codec == .goProTelemetry {
      fitter = TelemetryFitter(
        reachesEnd: uncutSpans.map { $0.sourceSpan.upperBound >= sources.duration(of: $0.source) })
    } else {
      fitter =
        switch format.codec {
        case .timedText: TimedTextFitter()
        case .dvdSubtitle: DVDSubtitleFitter()
        // One converter numbers the lines itself.
        case .ass where track.lead.codec == .ass || track.members.count > 1: ASSFitter()
        default: PlainFitter()
        }
    }
  }

  var idleUntil: Time? { [ready.first?.time, fitter.heldUntil, nextPiece()?.span.lowerBound].compactMap { $0 }.min() }

  var losses: [String] {
    guard missingCount > 0 else { return [] }
    let count = missingCount == 1 ? "an empty or unreadable cue" : "\(missingCount) empty or unreadable cues"
    return ["\(count) of \(track.label)"]
  }

  func next() throws -> TimedPacket? {
    while ready.isEmpty {
      let piece = nextPiece()
      ready = fitter.release(before: piece?.span.lowerBound)[...]
      guard ready.isEmpty else { break }
      guard var piece else { return placeholder() }
      pieces.removeFirst()
      let packets = try packets(of: piece)
      piece.isRemoved = format.kind == .subtitle && !isKept(piece, packets: packets)
      if !piece.isRemoved || fitter is DisplaySetFitter { ready = fitter.add(piece, packets: packets)[...] }
    }
    hasWritten = true
    return ready.popFirst()
  }

  /// Goes by the header or by usual dialogue, so that nothing is read.
  func weight(over length: Time) -> Weight {
    Weight(bytes: length.seconds * Double(format.bitRate ?? 200) / 8, packets: length.seconds)
  }

  private func nextPiece() -> CuePiece? {
    while spansPlanned < uncutSpans.count {
      let uncut = uncutSpans[spansPlanned]
      // In a crossfade the next span begins before this one is over.
      if let first = pieces.first, first.span.lowerBound <= earliestStarts[spansPlanned] { break }
      let cues = track.members[uncut.source].flatMap { sources.index(of: uncut.source).cues[$0.number] }
      let added = cues?.pieces(in: uncut, number: spansPlanned) ?? []
      pieces = pieces.isEmpty ? added[...] : (pieces + added).sorted { $0.span.lowerBound < $1.span.lowerBound }[...]
      spansPlanned += 1
    }
    return pieces.first
  }

  private func isKept(_ piece: CuePiece, packets: [Packet]) -> Bool {
    let cue = piece.cue
    let source = uncutSpans[piece.spanNumber].source
    // MP4's tables make a DVD subtitle last until the next.
    let stated = format.codec == .dvdSubtitle ? packets.first.flatMap { DVDSubtitle(Array($0.bytes))?.duration } : nil
    let span = cue.time..<cue.time + max(.zero, min(cue.duration, stated ?? cue.duration))
    let isBroughtAlong = piece.span.isEmpty && piece.elapsed > .zero
    return !isBroughtAlong && filter.keeps(span.clamped(to: .zero..<sources.duration(of: source)), of: source)
  }

  /// Only one source is open at a time.
  private func open(_ source: SourceID) throws -> Opened? {
    guard opened?.source != source, let member = track.members[source] else { return opened }
    let side = try sources.open(source)
    let isConverted = member.kind == .subtitle && member.codec != format.codec
    opened = Opened(
      source: source, reader: side.tracks.reader(for: member),
      converter: isConverted ? try SubtitleConverter(side.format(of: member), to: format.codec) : nil)
    return opened
  }

  private func packets(of piece: CuePiece) throws -> [Packet] {
    // Only a display set has anything to say when it is blank.
    if piece.cue.isBlank, !(fitter is DisplaySetFitter) { return [] }
    guard let opened = try open(uncutSpans[piece.spanNumber].source) else { return [] }
    var packets = try opened.reader.packets(of: piece.cue)
    if let converter = opened.converter { packets = packets.compactMap(converter.convert) }
    if packets.isEmpty { missingCount += 1 }
    // WebM's readers refuse a cue of nothing but line ends.
    return format.codec == .webVTT ? packets.filter { $0.bytes.contains { $0 > UInt8(ascii: " ") } } : packets
  }

  /// MP4 drops a track that has no samples, so it gets one that shows nothing.
  private func placeholder() -> TimedPacket? {
    guard !hasWritten, format.codec == .timedText else { return nil }
    hasWritten = true
    return TimedPacket(packet: Packet(bytes: TimedText.blank), time: .zero, duration: length)
  }
}

extension TimedPacket {
  init(_ packet: Packet, during span: Range<Time>) {
    self.init(packet: packet, time: span.lowerBound, duration: span.length)
  }
}
