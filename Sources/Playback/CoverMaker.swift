import Media
import Support

/// Makes the first frames of files into small pictures, on a background thread that ends when this is released.
package final class CoverMaker: Sendable {
  private struct Request {
    var files: [FilePath] = []
    var done: Set<FilePath> = []
    var isClosed: Bool = false
  }

  private let request: Monitor<Request> = Monitor(Request())

  /// Covers fit inside `size`. Files that do not open get none. `report` is called from the maker's thread.
  package init(size: PixelSize, report: @escaping @Sendable (FilePath, Bitmap) -> Void) {
    startThread(named: "covers", inBackground: true) { [request] in
      let converter = PictureConverter()
      while true {
        _ = request.wait { request in request.isClosed || !request.done.isSuperset(of: request.files) ? true : nil }
        let (next, isClosed) = request.withLock { request in
          (request.files.first { request.done.insert($0).inserted }, request.isClosed)
        }
        if isClosed { return }
        guard let next, let frame = try? MediaFile(next).firstFrame,
          let bitmap = try? converter.bitmap(of: frame, size: size.fitting(aspect: frame.traits.aspect))
        else { continue }
        report(next, bitmap)
      }
    }
  }

  deinit { request.update { $0.isClosed = true } }

  /// Replaces the list of files that are waiting for a cover.
  package func want(_ files: [FilePath]) {
    guard request.withLock({ $0.files != files }) else { return }
    request.update { request in
      request.files = files
      request.done.formIntersection(files)
    }
  }
}
