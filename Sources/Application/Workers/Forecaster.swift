import Editor
import Export
import Media
import Support

/// Works out what the export sheet's choices come to. One estimate runs at a time, and the newest draft is next.
///
/// Owned by the UI thread.
final class Forecaster {
  struct Message: Sendable {
    let draft: ExportOrder
    let result: Result<ExportForecast, Failure>
    let watermark: Bitmap?
    let cancellation: Cancellation
  }

  private let worker: LatestWorker<(draft: ExportOrder, sources: [IndexedFile])>
  private var asked: ExportOrder?

  init(inbox: Inbox<Session.Message>) {
    worker = LatestWorker(named: "estimate") { task, cancellation in
      var watermark: Bitmap?
      let forecast = Result {
        watermark = try task.draft.options.watermark.map(loadWatermark)
        let (files, request) = try task.draft.request(among: task.sources)
        let estimate = try estimateCut(of: files, request: request, cancellation: cancellation)
        return ExportForecast(
          bytes: estimate.bytes, copiedFrames: estimate.copiedFrames, encodedFrames: estimate.encodedFrames,
          size: estimate.size, watermark: watermark?.size, notices: estimate.notices)
      }
      let message = Message(
        draft: task.draft, result: forecast.mapError { Failure($0) }, watermark: watermark, cancellation: cancellation)
      inbox.post(.forecast(message))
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
    if exchange(&asked, with: draft) != draft { worker.replace(with: draft.map { ($0, sources) }) }
  }
}
