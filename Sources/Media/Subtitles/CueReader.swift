import Support

/// Fetches and decodes the cues of a script, in any order. Owned by one thread.
final class CueReader {
  /// A picture may be drawn from what earlier cues have brought. No more than these are gone through.
  private static let longestEpoch: Int = 64

  private let script: SubtitleScript
  private let cancellation: Cancellation
  private var open: (reader: TrackReader, format: StreamFormat)?
  /// With the number of the cue that it saw last.
  private var decoding: (decoder: SubtitleDecoder, last: Int)?

  init(_ script: SubtitleScript, cancellation: Cancellation) {
    self.script = script
    self.cancellation = cancellation
  }

  /// A damaged cue shows nothing.
  func cue(_ number: Int) throws -> DecodedCue {
    switch script.storage {
    case .events(let events):
      return DecodedCue(events: events[number])
    case .track(let track, let source, let cues):
      guard !cues[number].isBlank else { return DecodedCue() }
      let (reader, format) = try open ?? openTrack(track, of: source)
      open = (reader, format)
      let earliest = max(0, number - Self.longestEpoch)
      var first = (earliest...number).last { cues[$0].standsAlone } ?? earliest
      // Picture decoders remember what they have seen, so going back takes a new one.
      if !script.isText, let last = decoding?.last {
        if (first..<number).contains(last) { first = last + 1 } else { decoding = nil }
      }
      let decoder = try decoding?.decoder ?? SubtitleDecoder(format)
      decoding = (decoder, number)
      var decoded: DecodedCue?
      for cue in cues[first...number] { decoded = try reader.packets(of: cue).compactMap(decoder.decode).last }
      return decoded ?? DecodedCue()
    }
  }

  private func openTrack(_ track: Track, of source: IndexedFile) throws -> (TrackReader, StreamFormat) {
    let file = source.file.interruptible(by: cancellation)
    let tracks = TrackSource(file, index: source.index, cancellation: cancellation)
    return (tracks.reader(for: track), try tracks.format(of: track))
  }
}
