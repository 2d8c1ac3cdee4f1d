import EditModel
import Media
import Support

/// What opening a file reports, from its own thread.
package enum LoadEvent: Sendable {
  /// The file can be shown and trimmed. The index may be an estimate.
  case opened(MediaFile, VideoIndex, previews: PreviewFolder?)
  case progressed(Double)
  /// The exact index. Always follows `opened`.
  case indexed(VideoIndex)
  /// The path is a folder, which holds these videos. The notice says if there were too many to list.
  case folder([FilePath], notice: String?)
  case failed(Failure)
}

/// Opens and indexes a file in the background. Releasing it stops that.
package final class FileLoader: Sendable {
  /// Smaller files are indexed in a moment, which spares the work of starting on an estimate first.
  private static let quickBytes: Int64 = 100 << 20

  private let job: Job<Void>
  private let mayDownload: Monitor<Bool> = Monitor(false)

  /// With a `cache`, a file is scanned only the first time that it is opened.
  package init(_ path: FilePath, cache: PreviewCache? = nil, report: @escaping @Sendable (LoadEvent) -> Void) {
    job = WorkerPool.start("load") { [mayDownload] cancellation in
      do {
        if !path.isURL, path.isFolder { return try Self.list(path, report: report) }
        try Self.open(path, cache: cache, until: cancellation, mayDownload: mayDownload, report: report)
      } catch {
        if !cancellation.isCancelled { report(.failed(Failure(error))) }
      }
    }
  }

  deinit {
    job.cancellation.cancel()
    requireIndex()
  }

  /// A file on a server stays on its estimate if indexing would download all of it, until this is called.
  package func requireIndex() { mayDownload.update { $0 = true } }

  private static func list(_ folder: FilePath, report: (LoadEvent) -> Void) throws {
    let videos = try FolderListing(of: folder, withFolders: false, files: FileKind.video.includes)
    guard !videos.entries.isEmpty else { throw Failure(folder, "the folder holds no videos") }
    report(.folder(videos.entries.map(\.path), notice: videos.notice))
  }

  private static func open(
    _ path: FilePath, cache: PreviewCache?, until cancellation: Cancellation, mayDownload: Monitor<Bool>,
    report: (LoadEvent) -> Void
  ) throws {
    var unreported: IndexedFile?
    var reportedAt = Duration.now
    func reportOpening(with index: VideoIndex? = nil) {
      // An export may go on reading the file after this loader has been released.
      guard let opened = unreported.take()?.interruptible(by: Cancellation()) else { return }
      report(.opened(opened.file, index ?? opened.index, previews: opened.previews))
    }
    func progress(_ share: Double) {
      guard .now - reportedAt > .milliseconds(80) else { return }
      reportedAt = .now
      reportOpening()
      report(.progressed(share))
    }
    let source = try SourceFile(path, cancellation: cancellation)
    let opened = try IndexedFile(opening: source, cache: cache, toShow: true, progress: progress)
    unreported = opened
    reportedAt = .now
    if source.size > quickBytes { reportOpening() }
    if opened.index.isEstimate, path.isURL, try !VideoIndex.comesFromHeader(of: opened.file) {
      reportOpening()
      _ = mayDownload.wait { $0 ? true : nil }
      try cancellation.check()
    }
    let index = try opened.exactIndex(cancellation: cancellation, progress: progress)
    reportOpening(with: index)
    report(.indexed(index))
  }
}
