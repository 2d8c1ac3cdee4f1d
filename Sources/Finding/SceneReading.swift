import EditModel
import FindModel
import Media
import Support
import TimelineModel

/// The shots of all sources, end to end on the joined clock. `progress` gets the share that is done.
package func findScenes(
  in files: [IndexedFile], join: Join, cancellation: Cancellation, progress: (Double) -> Void = { _ in }
) throws -> [Find] {
  let cuts = try zip(files, join.parts).flatMap { source, part in
    let own = try sceneCuts(of: source, cancellation: cancellation) { done in
      progress(Double(part.firstFrame + done) / Double(join.index.frameCount))
    }
    return ([0] + own).map { part.firstFrame + $0 }
  }
  return join.index.shots(between: cuts)
}

/// The numbers of the frames that begin a new shot. `progress` gets how many frames are done.
///
/// Each thread calls `openProxies` once. The frames that it then gives are not decoded from the source.
package func sceneCuts(
  of source: IndexedFile, cancellation: Cancellation,
  openProxies: @escaping @Sendable () -> (Int) -> VideoFrame? = { { _ in nil } }, progress: (Int) -> Void
) throws -> [Int] {
  let index = source.index.frames
  let pieces = index.runsOfGOPs(atLeast: 48)
  let split = DecoderSplit(gops: pieces.count, frameBytes: source.file.firstFrame.byteCount)
  var detector = SceneDetector()
  try WorkerPool.runInPieces(
    "scenes", pieces: pieces.count, width: split.decoders, backlog: 600, cancellation: cancellation,
    makeProducer: {
      let reader = ThumbprintReader(
        source.interruptible(by: cancellation), threads: split.threadsEach, proxy: openProxies())
      return { piece, emit in try reader.read(pieces[piece], to: emit) }
    },
    consume: { (print: Thumbprint, number: Int) in
      detector.add(print, number: number, at: index.start(of: number))
      progress(number)
    })
  detector.finish()
  return detector.cuts
}

/// Makes the thumbprints of runs of frames. Owned by one thread.
private final class ThumbprintReader {
  private let source: IndexedFile
  private let threads: Int
  private let proxy: (Int) -> VideoFrame?
  private let shrinker: FrameShrinker = FrameShrinker(to: PixelSize(width: Thumbprint.width, height: Thumbprint.height))
  private var decoder: FrameDecoder?

  init(_ source: IndexedFile, threads: Int, proxy: @escaping (Int) -> VideoFrame?) {
    self.source = source
    self.threads = threads
    self.proxy = proxy
  }

  func read(_ frames: Range<Int>, to emit: ((Thumbprint, Int)) throws -> Void) throws {
    var next = frames.lowerBound
    while next < frames.upperBound, let frame = try proxy(next) ?? decode(from: next), frames.contains(frame.number) {
      if let print = Thumbprint(samples: try shrinker.samples(of: frame)) { try emit((print, frame.number)) }
      next = frame.number + 1
    }
  }

  /// That frame or, where damage has destroyed it, the next. Nil at the end.
  private func decode(from number: Int) throws -> VideoFrame? {
    let open = try decoder ?? FrameDecoder(source.file, index: source.index, purpose: .proxies(threads: threads))
    decoder = open
    try open.head(for: number)
    while let frame = try open.next(wanting: { $0 >= number }) {
      if frame.number >= number { return frame }
    }
    return nil
  }
}
