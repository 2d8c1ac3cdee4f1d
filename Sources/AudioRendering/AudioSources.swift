import EditModel
import Media
import TimelineModel

/// The decoded audio of an edit's sources, all in one format and each with its delay. Owned by one thread.
package protocol AudioSources {
  var sampleRate: Int { get }
  var layout: ChannelLayout { get }
  /// A source's audio from a time of its own clock on; nil for silence. Each call may end the reader before.
  func reader(of source: SourceID, from time: Time) throws -> (any SampleReader)?
  /// Whether a source ends at this time, so that another file may carry its audio on.
  func isEnd(_ time: Time, of source: SourceID) -> Bool
  /// The same with decoders of their own, for the outgoing side of crossfades.
  func forTails() throws -> any AudioSources
}

extension AudioSources {
  package func isEnd(_ time: Time, of source: SourceID) -> Bool { false }
}

/// For an edit of one source.
package struct SingleSource: AudioSources {
  private let decoder: AudioDecoder
  private let open: () throws -> AudioDecoder

  package init(_ open: @escaping () throws -> AudioDecoder) throws {
    decoder = try open()
    self.open = open
  }

  package var sampleRate: Int { decoder.sampleRate }
  package var layout: ChannelLayout { decoder.layout }

  package func reader(of source: SourceID, from time: Time) throws -> (any SampleReader)? {
    try decoder.seek(to: time)
    return decoder
  }

  package func forTails() throws -> any AudioSources { try SingleSource(open) }
}
