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
  let format: StreamFormat
  var origin: TrackOrigin? { TrackOrigin(track: reader.track) }
  private let reader: TrackReader
  private let cues: CueList
  private let composition: Composition
  private let converter: SubtitleConverter?
  private var fitter: any CueFitter
  /// The pieces still to come in the stretches planned so far.
  private var pieces: ArraySlice<CuePiece> = []
  private var stretchesPlanned: Int = 0
  private var ready: ArraySlice<TimedPacket> = []
  private var hasWritten: Bool = false
  private var missingCount: Int = 0

  init(
    _ reader: TrackReader, cues: CueList, format original: StreamFormat, converter: SubtitleConverter?,
    composition: Composition, container: Container
  ) {
    self.reader = reader
    self.cues = cues
    self.composition = composition
    self.converter = converter
    format = converter?.format ?? original
    // In microseconds, as FFmpeg writes them, half an hour without a cue would overflow an MP4 sample's length.
    if reader.track.kind == .subtitle { format.timeBase = TimeBase(perSecond: 1000) }
    if let syntax = DisplaySet.Syntax(format.codec) {
      fitter = DisplaySetFitter(syntax, splitsSegments: syntax == .bluRay && container.family == .transportStream)
    } else {
      fitter =
        switch format.codec {
        case .timedText: TimedTextFitter()
        case .dvdSubtitle: DVDSubtitleFitter()
        // A converter numbers the lines itself.
        case .ass where converter == nil: ASSFitter()
        default: PlainFitter()
        }
    }
  }

  var idleUntil: Time? { [ready.first?.time, fitter.heldUntil, nextPiece()?.span.lowerBound].compactMap { $0 }.min() }

  var losses: [String] {
    guard missingCount > 0 else { return [] }
    let count = missingCount == 1 ? "an empty or unreadable cue" : "\(missingCount) empty or unreadable cues"
    return ["\(count) of \(reader.track.label)"]
  }

  func next() throws -> TimedPacket? {
    while ready.isEmpty {
      let piece = nextPiece()
      ready = fitter.release(before: piece?.span.lowerBound)[...]
      guard ready.isEmpty else { break }
      guard let piece else { return placeholder() }
      pieces.removeFirst()
      ready = try fitter.add(piece, packets: packets(of: piece.cue))[...]
    }
    hasWritten = true
    return ready.popFirst()
  }

  /// Goes by the header or by usual dialogue, so that nothing is read.
  func weight(over length: Time) -> Weight {
    Weight(bytes: length.seconds * Double(format.bitRate ?? 200) / 8, packets: length.seconds)
  }

  private func nextPiece() -> CuePiece? {
    while pieces.isEmpty, stretchesPlanned < composition.stretches.count {
      pieces = cues.pieces(in: composition.stretches[stretchesPlanned], number: stretchesPlanned)[...]
      stretchesPlanned += 1
    }
    return pieces.first
  }

  private func packets(of cue: CueList.Cue) throws -> [Packet] {
    // Only a display set has anything to say when it is blank.
    if cue.isBlank, !(fitter is DisplaySetFitter) { return [] }
    var packets = try reader.packets(of: cue)
    if let converter { packets = packets.compactMap(converter.convert) }
    if packets.isEmpty { missingCount += 1 }
    // WebM's readers refuse a cue of nothing but line ends.
    return format.codec == .webVTT ? packets.filter { $0.bytes.contains { $0 > UInt8(ascii: " ") } } : packets
  }

  /// MP4 drops a track that has no samples, so it gets one that shows nothing.
  private func placeholder() -> TimedPacket? {
    guard !hasWritten, format.codec == .timedText else { return nil }
    hasWritten = true
    return TimedPacket(packet: Packet(bytes: TimedText.blank), time: .zero, duration: composition.length)
  }
}

extension TimedPacket {
  init(_ packet: Packet, during span: Range<Time>) {
    self.init(packet: packet, time: span.lowerBound, duration: span.upperBound - span.lowerBound)
  }
}
