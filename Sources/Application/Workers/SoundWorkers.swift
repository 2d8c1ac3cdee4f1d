import AudioRendering
import EditModel
import Editor
import Media
import Playback
import Support

/// Opens the clip's music, and measures its files when they are to be evened out. Owned by the UI thread.
final class SoundWorkers {
  struct Message: Sendable {
    let event: SoundEvent
    /// That of the job which sent it. A job that was cancelled is not heard.
    let cancellation: Cancellation
  }

  /// Thins a job's progress out to whole percents.
  private struct Steps {
    private var reported: Double = 0

    mutating func reach(_ share: Double) -> Bool {
      guard share >= reported + 0.01 else { return false }
      reported = share
      return true
    }
  }

  private let inbox: Inbox<Session.Message>
  private var opening: (request: MusicRequest, job: Job<Void>)?
  private var measuring: (paths: [FilePath], job: Job<Void>)?
  /// A job sends a hundred at most.
  private var received: [Message] = []

  init(inbox: Inbox<Session.Message>) { self.inbox = inbox }

  var isBusy: Bool { opening != nil || measuring != nil }

  func update(for clip: Clip?, footage: Footage?) {
    if case let request = clip?.musicToOpen, request != opening?.request { opening = request.map { ($0, open($0)) } }
    guard let clip, clip.isMeasuring, let footage, !footage.isEstimate, footage.join == clip.join else {
      measuring = nil
      return
    }
    if measuring?.paths != clip.edit.paths { measuring = (clip.edit.paths, measure(footage.sources, of: clip)) }
  }

  func receive(_ message: Message) { received.append(message) }

  /// The events that are not stale. They change the edit, so they wait while a drag owns that.
  func takeEvents(for trim: TrimEditor) -> [SoundEvent] {
    guard trim.pointer.hold == nil else { return [] }
    let events = exchange(&received, with: []).filter { !$0.cancellation.isCancelled }.map(\.event)
    for event in events {
      switch event {
      case .musicOpened, .musicIsVideo: opening = nil
      case .measured: measuring = nil
      case .measuring, .openingMusic: break
      }
    }
    return events
  }

  private func open(_ request: MusicRequest) -> Job<Void> {
    start("music") { cancellation, post in
      if request.unlessVideo, (try? MediaFile(SourceFile(request.path, cancellation: cancellation))) != nil {
        return post(.musicIsVideo(request))
      }
      let path = request.path.located
      var steps = Steps()
      let outline = Result {
        try MusicFile(opening: path, cancellation: cancellation) { share in
          if steps.reach(share) { post(.openingMusic(request, share: share)) }
        }.outline
      }
      post(.musicOpened(request, outline.map { OpenedMusic(path: path, outline: $0) }.mapError { Failure($0) }))
    }
  }

  private func measure(_ files: [IndexedFile?], of clip: Clip) -> Job<Void> {
    start("levels") { [composition = clip.composition, paths = clip.edit.paths] cancellation, post in
      var steps = Steps()
      let levels = Result {
        try measureLevels(of: files, in: composition, cancellation: cancellation) { share in
          WorkerPool.giveWay()
          if steps.reach(share) { post(.measuring(share: share)) }
        }
      }
      post(.measured(paths, levels.mapError { Failure($0) }))
    }
  }

  private func start(_ name: String, _ work: @escaping @Sendable (Cancellation, (SoundEvent) -> Void) -> Void)
    -> Job<Void>
  {
    WorkerPool.start(name, priority: .bulk) { [inbox] cancellation in
      work(cancellation) { inbox.post(.sound(Message(event: $0, cancellation: cancellation))) }
    }
  }
}
