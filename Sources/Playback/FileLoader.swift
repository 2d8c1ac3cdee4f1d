import Media
import Support

/// What opening a file reports, from its own thread.
package enum LoadEvent: Sendable {
  /// The file can be shown and trimmed. The index may be an estimate.
  case opened(MediaFile, VideoIndex)
  case progressed(Double)
  /// The exact index. Always follows `opened`.
  case indexed(VideoIndex)
  /// The path is a folder, which holds these videos.
  case folder([FilePath])
  case failed(Failure)
}

/// Opens and indexes a file in the background. Releasing it stops that.
package final class FileLoader: Sendable {
  /// Smaller files are indexed in a moment, which spares the work of starting on an estimate first.
  private static let quickBytes: Int64 = 100 << 20

  private let cancellation: Cancellation = Cancellation()
  /// Stops the fetching of a file that is still opening. Once open, it may be serving an export.
  private let opening: Monitor<Cancellation?> = Monitor(Cancellation())
  private let mayDownload: Monitor<Bool> = Monitor(false)

  package init(_ path: FilePath, report: @escaping @Sendable (LoadEvent) -> Void) {
    startThread(named: "load") { [cancellation, mayDownload, opening] in
      do {
        guard !path.isURL, path.isFolder else {
          let file = try MediaFile(SourceFile(path, cancellation: opening.withLock { $0 } ?? cancellation))
          opening.withLock { $0 = nil }
          return try Self.index(file, cancellation: cancellation, mayDownload: mayDownload, report: report)
        }
        let videos = try path.list(.video).filter { !$0.isFolder }.map(\.path)
        report(videos.isEmpty ? .failed(Failure(path, "the folder holds no videos")) : .folder(videos))
      } catch {
        if !cancellation.isCancelled { report(.failed(Failure(error))) }
      }
    }
  }

  deinit {
    cancellation.cancel()
    opening.withLock { $0?.cancel() }
    requireIndex()
  }

  /// A file on a server stays on its estimate if indexing would download all of it, until this is called.
  package func requireIndex() { mayDownload.update { $0 = true } }

  private static func index(
    _ file: MediaFile, cancellation: Cancellation, mayDownload: Monitor<Bool>, report: (LoadEvent) -> Void
  ) throws {
    var (isOpen, mayEstimate, reported) = (false, true, Duration.now)
    func openOnEstimate() {
      if mayEstimate, let estimate = VideoIndex(estimating: file) {
        report(.opened(file, estimate))
        isOpen = true
      }
      mayEstimate = false
    }
    if file.source.size > quickBytes { openOnEstimate() }
    if file.path.isURL, try !VideoIndex.comesFromHeader(of: file) {
      openOnEstimate()
      if isOpen { _ = mayDownload.wait { $0 ? true : nil } }
      try cancellation.check()
    }
    let index = try VideoIndex(scanning: file, cancellation: cancellation) { progress in
      guard Duration.now - reported > .milliseconds(80) else { return }
      reported = .now
      openOnEstimate()
      report(.progressed(progress))
    }
    if !isOpen { report(.opened(file, index)) }
    report(.indexed(index))
  }
}
