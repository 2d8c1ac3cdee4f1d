import Media
import Playback
import Support

/// Opens the local video that is likely to be wanted next, and decodes its first picture. Releasing it closes the file.
///
/// Owned by the UI thread.
final class NextFile {
  /// A larger file is scanned only when its turn comes, so that it does not take the disk from the one that plays.
  private static let quickBytes: Int64 = 100 << 20

  let path: FilePath
  /// Nil until it is open. What fails here fails again when the file's turn comes, and is reported then.
  var file: IndexedFile?
  private let cache: PreviewCache?
  private let job: Job<Void>

  init(_ path: FilePath, cache: PreviewCache?, report: @escaping @Sendable (IndexedFile) -> Void) {
    self.path = path
    self.cache = cache
    job = WorkerPool.start("next", priority: .low) { cancellation in
      guard let source = try? SourceFile(path, cancellation: cancellation),
        let opened = try? IndexedFile(opening: source, cache: cache, toShow: true),
        let index = source.size > Self.quickBytes ? opened.index : try? opened.exactIndex(cancellation: cancellation)
      else { return }
      report(IndexedFile(file: opened.file, index: index, previews: opened.previews).interruptible(by: Cancellation()))
    }
  }

  /// Reports as a `FileLoader` does, and leaves the work to one if the file has changed meanwhile. Nil if it is not open.
  func load(report: @escaping @Sendable (LoadEvent) -> Void) -> Job<FileLoader?>? {
    guard let ready = file else { return nil }
    return WorkerPool.start("load") { [path, cache] cancellation in
      guard let now = try? SourceFile(path).identity(), now == (try? ready.file.source.identity()) else {
        return FileLoader(path, cache: cache, report: report)
      }
      report(.opened(ready.file, ready.index, previews: ready.previews))
      var reported = 0.0
      do {
        let index = try ready.exactIndex(cancellation: cancellation) { share in
          guard share - reported >= 0.01 else { return }
          reported = share
          report(.progressed(share))
        }
        report(.indexed(index))
      } catch {
        if !cancellation.isCancelled { report(.failed(Failure(error))) }
      }
      return nil
    }
  }
}
