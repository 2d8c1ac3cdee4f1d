import EditModel
import FindModel
import Formats
import Media
import Support
import TimelineModel

/// Listens to one source a piece at a time, and keeps the words of each in the cache. Owned by one thread.
///
/// Pieces lie on a grid, with each boundary moved to the quietest moment nearby. So they are the same wherever listening
/// begins, and finding one reads no more than its own sound.
final class SourceListener {
  /// With both boundaries at their farthest, a piece just fits the 30 s that Whisper hears at once.
  private static let pieceLength: Time = Time(seconds: 25)
  private static let reach: Time = Time(seconds: 2.4)
  /// The language of a piece with this many words holds for the rest.
  private static let convincingWords: Int = 12

  private struct Stored: Codable {
    struct Word: Codable {
      let start: Int64
      let end: Int64
      let text: String
    }

    let language: String?
    let words: [Word]
  }

  let pieceCount: Int
  private let source: IndexedFile
  private let track: Track
  private let recogniser: Recogniser
  private var decoder: AudioDecoder?
  private var language: String?

  /// Nil for a source without sound.
  init?(_ source: IndexedFile, recogniser: Recogniser) {
    let tracks = source.file.audioTracks
    let usable = tracks.filter(\.codec.isDecodable)
    guard let track = usable.first(where: \.isDefault) ?? usable.first ?? tracks.first else { return nil }
    self.source = source.interruptible(by: recogniser.cancellation)
    self.track = track
    self.recogniser = recogniser
    pieceCount = max(1, Int(((source.index.frames.duration - Self.reach) / Self.pieceLength).rounded(.up)))
  }

  /// All that a piece can hold, on the source's clock.
  func bounds(ofPiece piece: Int) -> Range<Time> {
    let start = Self.pieceLength * Double(piece)
    return (start - Self.reach..<start + Self.pieceLength + Self.reach).clamped(
      to: .zero..<source.index.frames.duration)
  }

  func storedWords(inPiece piece: Int) -> [Find]? {
    source.previews?.read("\(recogniser.cacheName)-\(piece)").flatMap { try? decodeJSON($0) }.map(adopt)
  }

  func listen(toPiece piece: Int) throws -> [Find] {
    let start = try boundary(before: piece)
    let span = start..<(try boundary(before: piece + 1))
    let (words, language) = try recogniser.words(in: samples(of: span), language: language)
    let stored = Stored(
      language: language,
      words: words.compactMap { word in
        let own = word.span.moved(by: start).clamped(to: span)
        return own.isEmpty ? nil : Stored.Word(start: own.lowerBound.ticks, end: own.upperBound.ticks, text: word.name)
      })
    source.previews?.write(encodeJSON(stored), to: "\(recogniser.cacheName)-\(piece)")
    return adopt(stored)
  }

  /// Frees the decoder until it is needed again.
  func close() { decoder = nil }

  private func adopt(_ stored: Stored) -> [Find] {
    if stored.words.count >= Self.convincingWords { language = language ?? stored.language }
    return stored.words.filter { $0.start < $0.end }.map {
      Find(Time(ticks: $0.start)..<Time(ticks: $0.end), name: $0.text)
    }
  }

  private func boundary(before piece: Int) throws -> Time {
    guard piece > 0, piece < pieceCount else { return piece == 0 ? .zero : source.index.frames.duration }
    let start = bounds(ofPiece: piece).lowerBound
    let around = try samples(of: start..<start + Self.reach * 2)
    return start + LevelTrack(samples: around, rate: WhisperEngine.sampleRate).quietestMoment
  }

  private func samples(of span: Range<Time>) throws -> [Float] {
    let open =
      try decoder
      ?? AudioDecoder(source.file, index: source.index, track: track, sampleRate: WhisperEngine.sampleRate, channels: 1)
    decoder = open
    try open.seek(to: span.lowerBound)
    return try open.read(count: Int(span.length.seconds * Double(WhisperEngine.sampleRate)))
  }
}
