import Support

/// An open source, with the best index that there is for it so far.
package struct IndexedFile: Sendable {
  /// An index that takes less time to make is not worth a place in the cache.
  private static let quickScan: Duration = .milliseconds(50)

  package let file: MediaFile
  package let index: VideoIndex
  /// Its part of the cache. Without it, nothing is kept on disk.
  package let previews: PreviewFolder?

  package init(file: MediaFile, index: VideoIndex, previews: PreviewFolder? = nil) {
    self.file = file
    self.index = index
    self.previews = previews
  }

  /// The way to open a source. The index comes from the cache, or else from a scan, which gives `progress` the share
  /// done and ends with the source's cancellation. It waits for the disk.
  ///
  /// A file that is opened `toShow` keeps its first picture, and gets an estimate instead of a scan where it can.
  package init(
    opening source: SourceFile, cache: PreviewCache?, toShow: Bool = false, progress: (Double) -> Void = { _ in }
  ) throws {
    let file = try MediaFile(source, keepsFirstPicture: toShow)
    let previews = cache?.folder(for: source)
    let index =
      try previews?.storedIndex() ?? (toShow ? VideoIndex(estimating: file) : nil)
      ?? Self.scan(file, into: previews, progress: progress)
    self.init(file: file, index: index, previews: previews)
  }

  /// Scans the file if the index is only an estimate, so it is not for the UI thread.
  package func exactIndex(cancellation: Cancellation, progress: (Double) -> Void = { _ in }) throws -> VideoIndex {
    guard index.isEstimate else { return index }
    return try previews?.storedIndex()
      ?? Self.scan(file.interruptible(by: cancellation), into: previews, progress: progress)
  }

  /// The same file for one job: its readers throw `Failure.cancelled` once that is cancelled.
  package func interruptible(by cancellation: Cancellation) -> IndexedFile {
    IndexedFile(file: file.interruptible(by: cancellation), index: index, previews: previews)
  }

  private static func scan(_ file: MediaFile, into previews: PreviewFolder?, progress: (Double) -> Void) throws
    -> VideoIndex
  {
    let began = Duration.now
    let index = try VideoIndex(scanning: file, cancellation: file.source.cancellation, progress: progress)
    if .now - began > quickScan { previews?.store(index) }
    return index
  }
}
