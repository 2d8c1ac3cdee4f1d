import EditModel
import Support
import TimelineModel

/// What the workers report of the trim screen's file.
package enum TrimEvent: Sendable {
  /// The answer to `WorkerEffect.load`.
  case opened(OpenedVideo)
  case editRecalled(Result<Recollection, Failure>, of: EditOrigin)
  /// These plain files were being joined when a window last closed.
  case foundJoin(Edit, of: [FilePath])
  case editSaved(FilePath, from: EditOrigin)
  /// Where the file that is about to open was last left.
  case foundPlayhead(Time)
  case indexing(progress: Double)
  case indexed(FrameIndex, notices: [String])
  /// The answer to the latest `WorkerEffect.join`.
  case joined(TriedVideos)
  /// What was being opened is a folder of these files.
  case foundFolder([FilePath])
  /// Nil at the end of the folder.
  case foundNeighbour(FilePath?, of: FilePath, direction: Int)
  /// The videos of its folder, in order.
  case foundSiblings([FilePath], of: FilePath)
  /// What the store has for these videos.
  case foundVerdicts([FilePath: Verdict], of: [FilePath])
  /// For the empty window, newest first.
  case recentListed([RecentEdit])
  case found(FindEvent)
  case compared(CompareEvent, number: Int)
  case followed(FollowEvent)
  case sound(SoundEvent)
  case openFailed(Failure)
  case rangesRead([RangeSketch], notices: [String])
  /// The best that there is for `frame` is on screen. The shape of the picture can change mid-stream.
  case pictureShown(frame: Int, aspect: Double)
  /// The sound says when the run with this number really began.
  case audioMeasured(run: Int, epoch: Duration)
}

/// What the store has for a join or a saved edit.
package enum Recollection: Sendable {
  /// `isUnsaved` says whether it has changes that are in no file of the user's.
  case edit(Edit, isUnsaved: Bool)
  /// An unsaved join of folders that have new videos, and the files that it is to have with those.
  case grown(Edit, paths: [FilePath])
  /// These were never joined. Folders have been listed.
  case videos([FilePath])
}

/// What came of opening several files, each with its exact index.
package struct TriedVideos: Sendable {
  package var videos: [FilePath: OpenedVideo] = [:]
  /// In the order in which they were asked for.
  package var failures: [(path: FilePath, cause: Failure)] = []

  package init() {}
}

/// What the editor needs to know about an open file.
package struct ClipInfo: Equatable, Sendable {
  package var aspect: Double
  /// Upright, with square pixels.
  package internal(set) var size: PixelSize
  /// Where an export goes unless the user says otherwise.
  package internal(set) var output: FilePath
  /// Whether it tells of a join or a saved edit, whose format follows what is kept.
  var isOfJoin: Bool = false
  /// Whether the extension of `output` changes with the format of a join.
  var followsFormat: Bool = false
  /// Such as "1920×1080 · 30 fps · H.264".
  package internal(set) var details: String
  /// A hash that files share if their pictures can be copied into one track.
  package var kind: Int = 0
  package let audioTracks: [String]
  package let defaultAudioTrack: Int
  var hasMusic: Bool = false
  /// Whether an export could tell where it was filmed.
  package var hasLocation: Bool = false
  /// The workers give what was stored, and the editor keeps it up to date.
  package var export: ExportChoices = ExportChoices()

  package init(
    aspect: Double, size: PixelSize, output: FilePath, details: String, audioTracks: [String] = [],
    defaultAudioTrack: Int = 0
  ) {
    self.aspect = aspect
    self.size = size
    self.output = output
    self.details = details
    self.audioTracks = audioTracks
    self.defaultAudioTrack = defaultAudioTrack
  }

  package var isAudible: Bool { hasMusic || !audioTracks.isEmpty }
}
