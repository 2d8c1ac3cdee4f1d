import AudioRendering
import EditModel
import FindModel
import Media
import Speech
import Support
import TimelineModel

/// These listen to files, and block.
extension OpenEdit {
  /// Nil if the edit has no music.
  package func musicOutline(cancellation: Cancellation, progress: (Double) -> Void = { _ in }) throws -> MusicOutline? {
    try edit.music.map { try MusicFile(opening: $0.path, cancellation: cancellation, progress: progress).outline }
  }

  /// See `Edit.evenOut`. `progress` gets the share that is done.
  package mutating func evenOut(cancellation: Cancellation, progress: (Double) -> Void) throws {
    edit.evenOut(try measureLevels(of: files, in: composition, cancellation: cancellation, progress: progress))
  }

  /// The words during some spans, or all, where they are heard on the joined clock. `progress` gets the share.
  package func words(heardBy recogniser: Recogniser, during spans: [Range<Time>]?, progress: (Double) -> Void) throws
    -> [Find]
  {
    let reach = edit.sources.map { max($0.audioDelay, .zero - $0.audioDelay) }.max() ?? .zero
    let words = try recogniser.words(in: files, join: join, wanted: spans?.map { $0.widened(by: reach) }) { share, _ in
      progress(share)
    }
    return words.delayed(by: edit.audioDelays, in: join)
  }
}
