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

  private let cancellation: Cancellation = Cancellation()
  private let mayDownload: Monitor<Bool> = Monitor(false)

  /// With a `cache`, a file is scanned only the first time that it is opened.
  package init(_ path: FilePath, cache: PreviewCache? = nil, report: @escaping @Sendable (LoadEvent) -> Void) {
    WorkerPool.run("load") { [cancellation, mayDownload] in
      do {
        if !path.isURL, path.isFolder { return try Self.list(path, report: report) }
        let file = try MediaFile(SourceFile(path, cancellation: cancellation), keepsFirstPicture: true)
        let previews = cache?.folder(for: file.source)
        try Self.index(file, previews: previews, cancellation: cancellation, mayDownload: mayDownload, report: report)
      } catch {
        if !cancellation.isCancelled { report(.failed(Failure(error))) }
      }
    }
  }

  deinit {
    cancellation.cancel()
    requireIndex()
  }

  /// A file on a server stays on its estimate if indexing would download all of it, until this is called.
  package func requireIndex() { mayDownload.update { $0 = true } }

  private static func list(_ folder: FilePath, report: (LoadEvent) -> Void) throws {
    let videos = try FolderListing(of: folder, withFolders: false, files: FileKind.video.includes)
    guard !videos.entries.isEmpty else { throw Failure(folder, "the folder holds no videos") }
    report(.folder(videos.entries.map(\.path), notice: videos.notice))
  }

  private static func index(
    _ file: MediaFile, previews: PreviewFolder?, cancellation: Cancellation, mayDownload: Monitor<Bool>,
    report: (LoadEvent) -> Void
  ) throws {
    var isOpen = false
    var mayEstimate = true
    var reported = Duration.now
    // An export may go on reading the file after this loader has been released.
    let lasting = file.interruptible(by: Cancellation())
    if let index = previews?.storedIndex() {
      report(.opened(lasting, index, previews: previews))
      return report(.indexed(index))
    }
    func openOnEstimate() {
      if mayEstimate, let estimate = VideoIndex(estimating: file) {
        report(.opened(lasting, estimate, previews: previews))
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
    if !isOpen { report(.opened(lasting, index, previews: previews)) }
    report(.indexed(index))
    guard let previews else { return }
    WorkerPool.run("keep-index") { previews.store(index) }
  }
}
