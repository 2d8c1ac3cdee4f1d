import EditModel
import Editor
import FindModel
import Finding
import Media
import Playback
import Speech
import Support
import TimelineModel

/// Listens to the open clip, and makes the transcript and the captions of what is heard. Releasing it stops that.
///
/// Owned by the UI thread.
final class SpeechWorkers {
  enum Message: Sendable {
    case stage(Listening.Stage)
    case heard([Find], share: Double)
    case transcript(Transcript, share: Double)
    case captions(EditSubtitles)
  }

  private struct Heard: Sendable {
    let words: [Find]
    let share: Double
  }

  /// A drag changes what is kept many times a second.
  private static let captioningDelay: Duration = .milliseconds(80)

  let request: Listening.Request
  private let listening: Job<Void>
  private let transcriber: LatestWorker<(Heard, SpeechDemand)>
  private let captioner: LatestWorker<(Heard, Edit)>
  private var demand: SpeechDemand
  private var heard: Heard?

  /// `post` is called from the workers' threads, with the listening's cancellation.
  init(_ demand: SpeechDemand, of footage: Footage, post: @escaping @Sendable (Message, Cancellation) -> Void) {
    let (request, cancellation) = (demand.request, Cancellation())
    self.request = request
    self.demand = demand
    listening = WorkerPool.start("listen", priority: .bulk, cancellation: cancellation) { _ in
      SpeechWorkers.listen(to: footage, as: request, cancellation: cancellation) { post($0, cancellation) }
    }
    transcriber = LatestWorker(named: "transcript", priority: .bulk) { task, _ in
      let words = task.0.words.delayed(by: task.1.audioDelays, in: footage.join).corrected(by: task.1.corrections)
      post(.transcript(Transcript(words, areWords: true), share: task.0.share), cancellation)
    }
    captioner = LatestWorker(named: "captions", priority: .bulk) { task, overtaken in
      guard let captions = try? SpeechWorkers.caption(task.1, of: footage, words: task.0.words, until: overtaken) else {
        return
      }
      post(.captions(captions), cancellation)
    }
  }

  func want(_ new: SpeechDemand) {
    let old = exchange(&demand, with: new)
    guard let heard else { return }
    if old.corrections != new.corrections || old.audioDelays != new.audioDelays {
      transcriber.replace(with: (heard, new))
    }
    if old.captioned != new.captioned { captioner.replace(with: new.captioned.map { (heard, $0) }) }
  }

  /// For `Message.heard`.
  func take(_ words: [Find], share: Double) {
    let new = Heard(words: words, share: share)
    heard = new
    transcriber.replace(with: (new, demand))
    captioner.replace(with: demand.captioned.map { (new, $0) })
  }

  private static func caption(_ edit: Edit, of footage: Footage, words: [Find], until overtaken: Cancellation) throws
    -> EditSubtitles
  {
    try overtaken.sleep(until: .now + captioningDelay)
    let size = edit.sources.first?.crop?.size ?? footage.sources[0]?.file.firstFrame.displaySize
    let captions = try EditSubtitles(
      captioning: edit, of: footage.sources, join: footage.join,
      words: words.delayed(by: edit.audioDelays, in: footage.join), aspect: size?.aspect ?? 1)
    try overtaken.check()
    return captions
  }

  private static func listen(
    to footage: Footage, as request: Listening.Request, cancellation: Cancellation, post: (Message) -> Void
  ) {
    let recogniser = Recogniser(request.options, cancellation: cancellation)
    func listen() throws {
      let words = try recogniser.words(in: footage.sources, join: footage.join, from: request.start) {
        post(.heard($1, share: $0))
      }
      post(.heard(words, share: 1))
    }
    do {
      do {
        try listen()
      } catch is MissingModel where request.mayDownload {
        var reported = -1.0
        try recogniser.download { share in
          guard share >= reported + 0.01 else { return }
          reported = share
          post(.stage(.downloading(share)))
        }
        post(.stage(.underWay))
        try listen()
      }
    } catch let missing as MissingModel {
      post(.stage(.needsDownload(model: missing.model.name, bytes: missing.model.downloadBytes)))
    } catch {
      post(.stage(.failed(Failure(error))))
    }
  }
}
