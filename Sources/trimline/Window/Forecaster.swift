import Editor
import Export
import Media
import Support

/// Works out what the export sheet's choices come to. One estimate runs at a time, and the newest draft is next.
///
/// Owned by the UI thread.
final class Forecaster {
  private let inbox: Inbox<Session.Message>
  private var asked: ExportOrder?
  private var running: Cancellation?

  init(inbox: Inbox<Session.Message>) { self.inbox = inbox }

  func finished() { running = nil }

  func want(_ draft: ExportOrder?, of open: OpenFile?) {
    guard draft != asked else { return }
    running?.cancel()
    asked = nil
    guard running == nil, let draft, let (file, index) = open.map({ ($0.file, $0.index) }) else { return }
    let cancellation = Cancellation()
    (asked, running) = (draft, cancellation)
    startThread(named: "estimate") { [inbox] in
      var watermark: Bitmap?
      let forecast = Result {
        watermark = try draft.options.watermark.map(loadWatermark)
        let estimate = try estimateCut(
          of: file, index: index, request: draft.request(for: index), cancellation: cancellation)
        return ExportForecast(
          bytes: estimate.bytes, copiedFrames: estimate.copiedFrames, encodedFrames: estimate.encodedFrames,
          size: estimate.size, watermark: watermark?.size, notices: estimate.notices)
      }
      let event = EditorEvent.forecast(draft, forecast.mapError { Failure($0) })
      inbox.post(.forecast(cancellation.isCancelled ? nil : event, watermark: watermark))
    }
  }
}
