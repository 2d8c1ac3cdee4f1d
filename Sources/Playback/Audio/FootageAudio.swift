import AudioRendering
import EditModel
import Media
import Support
import TimelineModel

/// One sound track of all of some footage, in one format and on the joined clock. Owned by one thread.
///
/// It is silent where a file has no sound or is missing, and outside the footage.
final class FootageAudio: AudioSources, SampleReader {
  /// A decoder on its way from the thread that opened it, which has let go of it.
  private struct Handed: @unchecked Sendable {
    let result: Result<AudioDecoder?, any Error>
  }

  /// For the file that plays, the one before it and the one that comes next.
  private static let mostDecoders: Int = 3

  let sampleRate: Int
  let layout: ChannelLayout
  let isExhausted: Bool = false
  /// A place among each file's sound tracks.
  let track: Int
  /// Whether some file has more channels than stereo, which can pass full scale once they are mixed down.
  let mixesDown: Bool
  /// By the files' own numbers.
  var delays: [SourceID: Time] = [:] {
    didSet { if delays != oldValue { placed = nil } }
  }
  /// The same for the `Ducker`, which listens ahead.
  private(set) lazy var ahead: FootageAudio = FootageAudio(
    footage, track: track, sampleRate: Ducker.sampleRate, layout: .mono)
  private lazy var tails: FootageAudio = FootageAudio(footage, track: track, sampleRate: sampleRate, layout: layout)
  private let footage: Footage
  /// The one used last comes last. Nil stands for silence.
  private var decoders: [(source: SourceID, decoder: AudioDecoder?)] = []
  private var coming: (source: SourceID, opening: Job<Handed>)?
  /// The number of the next sample frame, and the file whose decoder is at it.
  private var cursor: Int = 0
  private var placed: SourceID?

  init(_ footage: Footage, track: Int, sampleRate: Int = AudioOutput.sampleRate, layout: ChannelLayout = .stereo) {
    self.footage = footage
    self.track = track
    self.sampleRate = sampleRate
    self.layout = layout
    mixesDown = footage.sources.contains { $0?.file.audioTrack(track)?.channels ?? 0 > 2 }
  }

  var join: Join { footage.join }
  var position: Time { length(ofFrames: cursor) }

  /// The joined clock has only one source. It seeks only if it is not there already.
  func reader(of source: SourceID, from time: Time) -> (any SampleReader)? {
    if cursor != frames(in: time) { (cursor, placed) = (frames(in: time), nil) }
    return self
  }

  func isEnd(_ time: Time, of source: SourceID) -> Bool { time == join.index.duration }

  func forTails() -> any AudioSources {
    tails.delays = delays
    return tails
  }

  /// Prepares for the first crossfade that is heard during a span of the result.
  func prepareTail(during span: Range<Time>, of composition: Composition) {
    let passed = composition.crossfades.countLeading { $0.resultSpan.upperBound <= span.lowerBound }
    guard let next = composition.crossfades.dropFirst(passed).first, next.resultSpan.lowerBound < span.upperBound,
      let first = next.tail.stretches.first
    else { return }
    tails.prepare(for: first.sourceSpan.lowerBound)
  }

  /// Opens the file at `time` on another thread. A large one takes longer to open than the server's buffer lasts.
  func prepare(for time: Time) {
    let part = join.part(at: time)
    guard coming?.source != part.source, !decoders.contains(where: { $0.source == part.source }) else { return }
    let opening = WorkerPool.start("sound-open") { [footage, track, sampleRate, layout] _ in
      Handed(result: Result { try Self.open(part, of: footage, track: track, sampleRate: sampleRate, layout: layout) })
    }
    coming = (part.source, opening)
  }

  func read(count: Int) throws -> [Float] {
    let end = cursor + count
    var samples: [Float] = []
    while cursor < end { samples += try readFromOneFile(most: end - cursor) }
    return samples
  }

  private func frames(in length: Time) -> Int { Int((length.seconds * Double(sampleRate)).rounded()) }
  private func length(ofFrames count: Int) -> Time { Time(seconds: Double(count) / Double(sampleRate)) }

  private func readFromOneFile(most: Int) throws -> [Float] {
    let passed = join.parts.countLeading { frames(in: $0.span.upperBound) <= cursor }
    let part = passed < join.parts.count && cursor >= 0 ? join.parts[passed] : nil
    let end = part.map { frames(in: $0.span.upperBound) } ?? (cursor < 0 ? 0 : .max)
    let count = min(most, end - cursor)
    var samples: [Float]?
    if let part, let decoder = try decoder(for: part) {
      if placed != part.source {
        decoder.delay = delays[part.source] ?? .zero
        // What a delay moves past a file's end is no longer under that file's silences.
        if !delays.isEmpty { decoder.neighbours = (nil, nil) }
        try decoder.seek(to: length(ofFrames: cursor - frames(in: part.start)))
      }
      samples = try decoder.read(count: count)
    }
    placed = part?.source
    cursor += count
    return samples ?? Array(repeating: 0, count: count * layout.count)
  }

  private func decoder(for part: Join.Part) throws -> AudioDecoder? {
    let decoder: AudioDecoder?
    if let known = decoders.firstIndex(where: { $0.source == part.source }) {
      decoder = decoders.remove(at: known).decoder
    } else if coming?.source == part.source {
      decoder = try coming.take()?.opening.wait()?.result.get()
    } else {
      decoder = try Self.open(part, of: footage, track: track, sampleRate: sampleRate, layout: layout)
    }
    decoders = decoders.suffix(Self.mostDecoders - 1) + [(part.source, decoder)]
    return decoder
  }

  private static func open(_ part: Join.Part, of footage: Footage, track: Int, sampleRate: Int, layout: ChannelLayout)
    throws -> AudioDecoder?
  {
    func member(_ number: Int) -> (source: IndexedFile, track: Track)? {
      guard footage.sources.indices.contains(number), let source = footage.sources[number] else { return nil }
      return source.file.audioTrack(track).map { (source, $0) }
    }
    let number = part.source.number
    func neighbour(_ other: Int) -> AudioDecoder.Neighbour? {
      guard let first = member(min(number, other)), let second = member(max(number, other)),
        AudioHandover(from: first.track, of: first.source, to: second.track, of: second.source) != nil
      else { return nil }
      let (source, track) = other < number ? first : second
      return AudioDecoder.Neighbour(shift: footage.join.parts[other].start - part.start) {
        TrackSource(source.file, index: source.index).reader(for: track)
      }
    }
    guard let (source, chosen) = member(number) else { return nil }
    let decoder = try AudioDecoder(
      source.file, index: source.index, track: chosen, sampleRate: sampleRate, channels: layout.count)
    // As loud beside the other files and the music as in an export.
    decoder.keepsLoudness = true
    decoder.neighbours = (neighbour(number - 1), neighbour(number + 1))
    return decoder
  }
}
