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
    let decoder = try FrameDecoder(
      source.file.interruptible(by: cancellation), index: source.index, purpose: .proxies)
    try decoder.head(for: 0)
    let own = try sceneCuts(of: source.index.frames) {
      try cancellation.check()
      let frame = try decoder.next()
      if let frame { progress(Double(part.firstFrame + frame.number) / Double(join.index.frameCount)) }
      return frame
    }
    return ([0] + own).map { part.firstFrame + $0 }
  }
  return join.index.shots(between: cuts)
}

/// The numbers of the frames that begin a new shot. `next` gives frames of any size in order, and then nil.
package func sceneCuts(of index: FrameIndex, in next: () throws -> VideoFrame?) throws -> [Int] {
  let shrinker = FrameShrinker(to: PixelSize(width: Thumbprint.width, height: Thumbprint.height))
  var detector = SceneDetector()
  while let frame = try next() {
    if let print = Thumbprint(samples: try shrinker.samples(of: frame)) {
      detector.add(print, number: frame.number, at: index.start(of: frame.number))
    }
  }
  detector.finish()
  return detector.cuts
}
