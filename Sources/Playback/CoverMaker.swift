import Media
import Support

/// Makes a small picture of each of some files, in the background, until this is released.
package final class CoverMaker: Sendable {
  private struct Request {
    var files: [FilePath] = []
    var done: Set<FilePath> = []
    var isClosed: Bool = false
  }

  private let request: Monitor<Request> = Monitor(Request())

  /// Covers fit inside `size`. Files that do not open get none. `report` is called from the maker's thread.
  package init(size: PixelSize, report: @escaping @Sendable (FilePath, Bitmap) -> Void) {
    startThread(named: "covers") { [request] in
      let background = BackgroundThread(named: "cover")
      let converter = PictureConverter()
      while true {
        _ = request.wait { request in request.isClosed || !request.done.isSuperset(of: request.files) ? true : nil }
        let (next, isClosed) = request.withLock { request in
          (request.files.first { request.done.insert($0).inserted }, request.isClosed)
        }
        if isClosed { return }
        guard let next else { continue }
        let bitmap = try? background.run {
          let frame = try Self.cover(of: MediaFile(next))
          return try converter.bitmap(of: frame, size: size.fitting(aspect: frame.traits.aspect))
        }
        if let bitmap { report(next, bitmap) }
      }
    }
  }

  deinit { request.update { $0.isClosed = true } }

  /// A keyframe from a little way in, as many films open on black.
  private static func cover(of file: MediaFile) throws -> VideoFrame {
    guard let index = VideoIndex(estimating: file) else { return file.firstFrame }
    return try FrameDecoder(file, index: index).keyframe(atOrBefore: index.frames.frameCount / 3) ?? file.firstFrame
  }

  /// Replaces the list of files that are waiting for a cover.
  package func want(_ files: [FilePath]) {
    guard request.withLock({ $0.files != files }) else { return }
    request.update { request in
      request.files = files
      request.done.formIntersection(files)
    }
  }
}
