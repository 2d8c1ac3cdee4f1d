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

/// Opens and indexes a file in the background, until the returned value is cancelled.
package func loadFile(_ path: FilePath, report: @escaping @Sendable (LoadEvent) -> Void) -> Cancellation {
  let cancellation = Cancellation()
  startThread(named: "load") {
    do {
      if path.isFolder {
        let videos = try path.listVideos().filter { !$0.isFolder }.map(\.path)
        return report(videos.isEmpty ? .failed(Failure(path, "the folder holds no videos")) : .folder(videos))
      }
      let file = try MediaFile(path)
      var (isOpen, mayEstimate, reported) = (false, true, Duration.now)
      func openOnEstimate() {
        if mayEstimate, let estimate = VideoIndex(estimating: file) {
          report(.opened(file, estimate))
          isOpen = true
        }
        mayEstimate = false
      }
      // A small file is indexed in a moment, which spares the work of starting twice.
      if file.source.size > 100 << 20 { openOnEstimate() }
      let index = try VideoIndex(scanning: file, cancellation: cancellation) { progress in
        guard Duration.now - reported > .milliseconds(80) else { return }
        reported = .now
        openOnEstimate()
        report(.progressed(progress))
      }
      if !isOpen { report(.opened(file, index)) }
      report(.indexed(index))
    } catch {
      if !cancellation.isCancelled { report(.failed(Failure(error))) }
    }
  }
  return cancellation
}
