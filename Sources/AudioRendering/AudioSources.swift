import EditModel
import Media
import TimelineModel

/// The decoded audio of an edit's sources, all in one format. Owned by one thread.
package protocol AudioSources {
  var sampleRate: Int { get }
  var layout: ChannelLayout { get }
  /// A source's audio from a time of its own clock on; nil for silence. Each call may end the reader before.
  func reader(of source: SourceID, from time: Time) throws -> (any SampleReader)?
  /// Whether a source ends at this time, so that another file may carry its audio on.
  func isEnd(_ time: Time, of source: SourceID) -> Bool
}

extension AudioSources {
  package func isEnd(_ time: Time, of source: SourceID) -> Bool { false }
}

/// For an edit of one source.
extension AudioDecoder: AudioSources {
  package func reader(of source: SourceID, from time: Time) throws -> (any SampleReader)? {
    try seek(to: time)
    return self
  }
}
