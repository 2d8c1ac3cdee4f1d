import Media
import Support
import TimelineModel

/// What the browser shows of a file.
package struct Poster: Sendable {
  package let bitmap: Bitmap
  package let length: Time?
}

/// Makes a small picture of each of some files, in the background, until this is released.
package final class PosterMaker: Sendable {
  /// How far it decodes in search of a picture where the keyframes have none, and how often it looks.
  private static let searchedFrames: StrideThrough<Int> = stride(from: 15, through: 300, by: 15)
  /// A file that states no length is scanned, up to this size.
  private static let mostScannedBytes: Int64 = 64 << 20

  private let worker: LatestWorker<[FilePath]>

  /// Posters fit inside `size`. Files that do not open get none. `report` is called from the maker's thread.
  package init(size: PixelSize, cache: PreviewCache? = nil, report: @escaping @Sendable (FilePath, Poster) -> Void) {
    let background = BackgroundThread(named: "cover")
    let converter = PictureConverter()
    var done: Set<FilePath> = []
    worker = LatestWorker(named: "covers") { files, cancellation in
      done.formIntersection(files)
      for file in files where !cancellation.isCancelled && done.insert(file).inserted {
        let poster = try? background.run { try Self.poster(of: file, cache: cache, size: size, converter: converter) }
        if let poster { report(file, poster) }
      }
    }
  }

  /// Many films open on black, so it is the first of several later pictures that shows something.
  private static func poster(of path: FilePath, cache: PreviewCache?, size: PixelSize, converter: PictureConverter)
    throws -> Poster
  {
    func bitmap(of frame: VideoFrame) throws -> Bitmap {
      try converter.bitmap(of: frame, size: size.fitting(aspect: frame.traits.aspect))
    }
    let scanning = Cancellation()
    let source = try SourceFile(path)
    let opened = try? IndexedFile(opening: source.interruptible(by: scanning), cache: cache, toShow: true) { _ in
      if source.size > mostScannedBytes { scanning.cancel() }
    }
    guard let file = opened?.file, let index = opened?.index else {
      return Poster(bitmap: try bitmap(of: MediaFile(source, keepsFirstPicture: true).firstFrame), length: nil)
    }
    let decoder = try FrameDecoder(file, index: index)
    let count = index.frames.frameCount
    let keyframes = [count / 3, count * 2 / 3].map { frame in { try decoder.keyframe(atOrBefore: frame) } }
    let others = searchedFrames.filter { $0 < count }.map { frame in { try decoder.frame(frame) as VideoFrame? } }
    let shown = (keyframes + others).lazy.compactMap { try? $0().map(bitmap) }.first(where: \.showsSomething)
    return Poster(bitmap: try shown ?? bitmap(of: file.firstFrame), length: index.frames.duration)
  }

  /// Replaces the list of files that are waiting for a poster.
  package func want(_ files: [FilePath]) { worker.want(files) }
}

extension Bitmap {
  /// Whether more than a few of its pixels are clear of black.
  fileprivate var showsSomething: Bool {
    let lit = (0..<size.height).map { y in
      UnsafeBufferPointer(start: row(y), count: size.width).count { $0 & 0xC0_C0C0 != 0 }
    }
    return lit.reduce(0, +) * 25 > size.width * size.height
  }
}
