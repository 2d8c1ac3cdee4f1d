import EditModel
import Editor
import Finding
import Media
import Playback
import Support

/// Searches for what the open clip's boxes follow, outward from the playhead. Owned by the UI thread.
final class FollowWorker {
  struct Message: Sendable {
    let event: FollowEvent
    /// That of the job which sent it. A job that was cancelled is not heard.
    let cancellation: Cancellation
  }

  private let inbox: Inbox<Session.Message>
  private var running: (searches: Set<FollowSearch>, job: Job<Void>)?

  init(inbox: Inbox<Session.Message>) { self.inbox = inbox }

  /// A job goes on for as long as it has all that is wanted.
  func update(for clip: Clip?, footage: Footage?) {
    let wanted = clip?.wantedSearches ?? []
    if let running, !wanted.isEmpty, running.searches.isSuperset(of: wanted) { return }
    running = nil
    guard let clip, let footage, !wanted.isEmpty, !footage.isEstimate, footage.join == clip.join else { return }
    let part = clip.join.part(ofFrame: clip.timeline.frame)
    let start = (file: clip.edit.sources[part.source.number].path, frame: clip.timeline.frame - part.firstFrame)
    let files = footage.sources.compactMap(\.self)
    let job = WorkerPool.start("follow", priority: .bulk) { [inbox] cancellation in
      func post(_ event: FollowEvent) { inbox.post(.follow(Message(event: event, cancellation: cancellation))) }
      defer { releaseFreedMemory() }
      do {
        try BoxFollower(files: files, cancellation: cancellation).run(wanted, from: start) {
          post(.progressed(share: $0.share, file: $0.file, searched: $0.searched, paths: $0.paths))
        }
        post(.ended(wanted, nil))
      } catch {
        post(.ended(wanted, Failure(error)))
      }
    }
    running = (Set(wanted), job)
  }

  /// Nil if the message is stale.
  func event(for message: Message) -> EditorEvent? {
    guard !message.cancellation.isCancelled else { return nil }
    if case .ended = message.event { running = nil }
    return .trim(.followed(message.event))
  }
}
