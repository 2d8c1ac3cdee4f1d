import Editor
import Export
import Media
import Support

/// Works out what the export sheet's choices come to. A guess comes at once. Once the choices have stood for a
/// moment, a few frames are encoded for a surer size.
///
/// Owned by the UI thread.
final class Forecaster {
  struct Message: Sendable {
    let draft: ExportOrder
    let result: Result<ExportForecast, Failure>
    let watermark: Bitmap?
    let cancellation: Cancellation
  }

  private typealias Task = (draft: ExportOrder, sources: [IndexedFile])

  private static let samplingDelay: Duration = .milliseconds(400)

  private let guesser: LatestWorker<Task>
  private let sampler: LatestWorker<Task>
  private var asked: ExportOrder?

  init(inbox: Inbox<Session.Message>) {
    guesser = LatestWorker(named: "estimate") { task, cancellation in
      inbox.post(.forecast(Forecaster.estimate(task, encodingSamples: false, cancellation: cancellation)))
    }
    sampler = LatestWorker(named: "sample", priority: .bulk) { task, cancellation in
      guard (try? cancellation.sleep(until: .now + Forecaster.samplingDelay)) != nil else { return }
      let message = Forecaster.estimate(task, encodingSamples: true, cancellation: cancellation)
      releaseFreedMemory()
      // Whatever fails here fails again in the export, which reports it.
      if case .success = message.result { inbox.post(.forecast(message)) }
    }
  }

  /// Nil if the estimate was overtaken.
  func event(for message: Message, watermark: inout Bitmap?) -> EditorEvent? {
    guard !message.cancellation.isCancelled else { return nil }
    watermark = message.watermark
    return .sheet(.forecast(message.draft, message.result))
  }

  func want(_ draft: ExportOrder?, of sources: [IndexedFile]) {
    let draft = sources.isEmpty ? nil : draft
    guard exchange(&asked, with: draft) != draft else { return }
    let task = draft.map { ($0, sources) }
    guesser.replace(with: task)
    // From a server, the samples would be a download that nobody asked for.
    sampler.replace(with: sources.contains { $0.file.path.isURL } ? nil : task)
  }

  /// An encoder must not be at work while the program ends.
  func stop() {
    want(nil, of: [])
    sampler.waitUntilIdle()
  }

  private static func estimate(_ task: Task, encodingSamples: Bool, cancellation: Cancellation) -> Message {
    var watermark: Bitmap?
    let forecast = Result {
      watermark = try task.draft.options.watermark.map(loadWatermark)
      let (files, request) = try task.draft.request(among: task.sources)
      let estimate = try estimateCut(
        of: files, request: request, encodingSamples: encodingSamples, cancellation: cancellation)
      return ExportForecast(
        bytes: estimate.bytes, copiedFrames: estimate.copiedFrames, encodedFrames: estimate.encodedFrames,
        size: estimate.size, watermark: watermark?.size, notices: estimate.notices)
    }
    return Message(
      draft: task.draft, result: forecast.mapError { Failure($0) }, watermark: watermark, cancellation: cancellation)
  }
}
