import EditModel
import Media
import Support

/// The open files of a join. Whatever plays them counts frames and times on the joined clock.
package struct Footage: Sendable {
  package let join: Join
  /// One for each part. Nil for a file that is missing, which is black and silent.
  package let sources: [IndexedFile?]
  /// Each is true if it is so of any source.
  package let isEstimate: Bool
  package let isRemote: Bool
  package let hasAudio: Bool

  package init(_ only: IndexedFile) { self.init([only], in: Join(only.index.frames)) }

  /// A source that does not have its part's frames counts as missing.
  package init(_ sources: [IndexedFile?], in join: Join) {
    self.join = join
    self.sources = join.parts.enumerated().map { number, part in
      number < sources.count && sources[number]?.index.frames.frameCount == part.index.frameCount
        ? sources[number] : nil
    }
    isEstimate = self.sources.contains { $0?.index.isEstimate == true }
    isRemote = self.sources.contains { $0?.file.path.isURL == true }
    hasAudio = self.sources.contains { $0?.file.audioTracks.isEmpty == false }
  }

  subscript(part: Join.Part) -> IndexedFile? { sources[part.source.number] }

  /// Whether both have the same files in the same places, indexed alike.
  package func isSame(as other: Footage?) -> Bool {
    guard let other, join == other.join, isEstimate == other.isEstimate else { return false }
    return sources.elementsEqual(other.sources) { $0?.file.path == $1?.file.path }
  }

  /// The same files for one job.
  func interruptible(by cancellation: Cancellation) -> Footage {
    Footage(sources.map { $0?.interruptible(by: cancellation) }, in: join)
  }
}

extension MediaFile {
  /// The sound track at this place among `audioTracks` or, in a file that has fewer, the default one.
  func audioTrack(_ place: Int) -> Track? {
    let tracks = audioTracks
    return tracks.indices.contains(place) ? tracks[place] : tracks.first(where: \.isDefault) ?? tracks.first
  }
}
