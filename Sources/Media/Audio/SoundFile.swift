import Support
import TimelineModel

/// A file that is opened for its sound alone, such as music. A picture or a cover in it is passed over.
package struct SoundFile: Sendable {
  private static let longest: Time = Time(seconds: 12 * 3600)

  package let source: SourceFile
  /// The default one among those that can be decoded.
  package let track: Track
  package let duration: Time
  let tracks: [Track]
  let index: SideIndex
  /// The timestamp at which it begins.
  private let origin: Time

  /// Scans the file, until its own cancellation ends that.
  package init(scanning source: SourceFile) throws {
    let scanned = try TrackSource(scanningAudio: source, cancellation: source.cancellation)
    let all = scanned.tracks.filter { $0.kind == .audio }
    guard let first = all.first else { throw Failure(source.path, "has no sound") }
    let decodable = all.filter(\.codec.isDecodable)
    guard let track = decodable.first(where: \.isDefault) ?? decodable.first else {
      throw Failure(source.path, "this FFmpeg cannot decode its \(first.codec.title) sound")
    }
    let parts = scanned.index.audioTracks[track.number]?.parts ?? []
    guard let start = parts.first?.span.lowerBound, let end = parts.map(\.span.upperBound).max() else {
      throw Failure(source.path, "its sound is empty or too damaged to read")
    }
    origin = max(.zero, start)
    duration = max(.zero, end - origin)
    guard duration <= Self.longest else { throw Failure(source.path, "lasts more than 12 hours, which is the limit") }
    if let stated = try Demuxer(source, probing: .audio).statedLength(of: track),
      duration < stated * 0.95 - Time(seconds: 0.5)
    {
      throw Failure(source.path, "is damaged or cut short: it has \(duration.clockText) of its \(stated.clockText)")
    }
    self.source = source.interruptible(by: Cancellation())
    self.track = track
    tracks = scanned.tracks
    index = scanned.index
  }

  /// Its times count from the start of the sound.
  package func decoder(sampleRate: Int, layout: ChannelLayout) throws -> AudioDecoder {
    let decoder = try AudioDecoder(TrackSource(self).reader(for: track), sampleRate: sampleRate, layout: layout)
    decoder.keepsLoudness = true
    decoder.delay = .zero - origin
    try decoder.seek(to: .zero)
    return decoder
  }
}
