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
  }

  private let inbox: Inbox<Session.Message>
  private var asked: ExportOrder?
  private var running: Cancellation?

  init(inbox: Inbox<Session.Message>) { self.inbox = inbox }

  /// Nil if the estimate was overtaken.
  func event(for message: Message, watermark: inout Bitmap?) -> EditorEvent? {
    guard running.take()?.isCancelled == false else { return nil }
    watermark = message.watermark
    return .sheet(.forecast(message.draft, message.result))
  }

  func want(_ draft: ExportOrder?, of sources: [IndexedFile]) {
    guard draft != asked else { return }
    running?.cancel()
    asked = nil
    guard running == nil, let draft, case .clip(let edit) = draft.subject,
      let request = draft.request(for: edit, of: sources)
    else { return }
    let cancellation = Cancellation()
    asked = draft
    running = cancellation
    startThread(named: "estimate") { [inbox] in
      var watermark: Bitmap?
      let forecast = Result {
        watermark = try draft.options.watermark.map(loadWatermark)
        let estimate = try estimateCut(
          of: sources, request: request, cancellation: cancellation)
        return ExportForecast(
          bytes: estimate.bytes, copiedFrames: estimate.copiedFrames, encodedFrames: estimate.encodedFrames,
          size: estimate.size, watermark: watermark?.size, notices: estimate.notices)
      }
      inbox.post(.forecast(Message(draft: draft, result: forecast.mapError { Failure($0) }, watermark: watermark)))
    }
  }
}
