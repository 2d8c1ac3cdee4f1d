import EditModel
import Media
import Support
import TimelineModel
import VideoRendering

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

  /// Posters fit inside `size`. Each is a frame that its file's `edit` keeps, with the boxes and the crop. Files that do
  /// not open get none. Both closures are called from the maker's threads.
  package init(
    size: PixelSize, cache: PreviewCache? = nil, edit: @escaping @Sendable (SourceFile) -> Edit,
    report: @escaping @Sendable (FilePath, Poster) -> Void
  ) {
    let converter = PictureConverter()
    var done: Set<FilePath> = []
    worker = LatestWorker(named: "posters", priority: .bulk) { files, cancellation in
      done.formIntersection(files)
      for file in files where !cancellation.isCancelled && done.insert(file).inserted {
        WorkerPool.giveWay()
        guard let source = try? SourceFile(file),
          let poster = try? Self.poster(of: source, edit: edit(source), cache: cache, size: size, converter: converter)
        else { continue }
        report(file, poster)
      }
    }
  }

  /// Many films open on black, so it is the first of several later pictures that shows something.
  private static func poster(
    of source: SourceFile, edit: Edit, cache: PreviewCache?, size: PixelSize, converter: PictureConverter
  )
    throws -> Poster?
  {
    let scanning = Cancellation()
    let opened = try? IndexedFile(opening: source.interruptible(by: scanning), cache: cache, toShow: true) { _ in
      if source.size > mostScannedBytes { scanning.cancel() }
    }
    let file = try opened?.file ?? MediaFile(source, keepsFirstPicture: true)
    // Without an index there is only the first frame.
    guard let frames = opened?.index.frames ?? FrameIndex(frameCount: 1, framesPerSecond: 1) else {
      throw Failure.cancelled
    }
    let fitted = edit.refitted(to: [frames.duration])
    let effects = Composition(fitted, in: Join(frames)).effects
    let painter = FramePainter(effects)
    func bitmap(of decoded: VideoFrame) throws -> Bitmap {
      let frame = try painter.paint(effects.recipe(ofFrame: decoded.number, of: .first), from: decoded, of: file)
      return try converter.bitmap(of: frame, size: size.fitting(aspect: frame.traits.aspect))
    }
    guard let index = opened?.index else {
      guard edit.ranges.isEmpty || edit.ranges.contains(where: { $0.span.contains(.zero) }) else { return nil }
      return Poster(bitmap: try bitmap(of: file.firstFrame), length: nil)
    }
    let kept = fitted.keptRanges(in: frames).map(\.selection.frames)
    let decoder = try FrameDecoder(file, index: index)
    func keptBitmap(of decoded: VideoFrame?) throws -> Bitmap? {
      // A keyframe can lie before its range, and so can what stands in for a damaged frame.
      try decoded.flatMap { frame in kept.contains { $0.contains(frame.number) } ? try bitmap(of: frame) : nil }
    }
    let count = kept.map(\.count).reduce(0, +)
    let keyframes = [count / 3, count * 2 / 3].compactMap(kept.frame).map { frame in
      { try decoder.keyframe(atOrBefore: frame) }
    }
    let others = searchedFrames.compactMap(kept.frame).map { frame in { try decoder.frame(frame) as VideoFrame? } }
    let shown = (keyframes + others).lazy.compactMap { try? keptBitmap(of: $0()) }.first(where: \.showsSomething)
    let first = kept.map(\.lowerBound).min() ?? 0
    let picture = try shown ?? keptBitmap(of: first == 0 ? file.firstFrame : decoder.frame(first))
    return picture.map { Poster(bitmap: $0, length: frames.duration) }
  }

  /// Replaces the list of files that are waiting for a poster.
  package func want(_ files: [FilePath]) { worker.want(files) }
}

extension [Range<Int>] {
  /// With the ranges laid end to end. Nil past the last.
  fileprivate func frame(atPosition position: Int) -> Int? {
    var rest = position
    for range in self {
      if rest < range.count { return range.lowerBound + rest }
      rest -= range.count
    }
    return nil
  }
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
