import Support

/// A file with the best index that there is for it so far.
package struct IndexedFile: Sendable {
  package let file: MediaFile
  package let index: VideoIndex

  package init(file: MediaFile, index: VideoIndex) {
    self.file = file
    self.index = index
  }

  /// Scans the file if the index is only an estimate, so it is not for the UI thread.
  package func exactIndex(cancellation: Cancellation) throws -> VideoIndex {
    guard index.isEstimate else { return index }
    return try VideoIndex(scanning: file.interruptible(by: cancellation), cancellation: cancellation) { _ in }
  }
}
