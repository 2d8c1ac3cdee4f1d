import EditModel
import Media
import Support
import TimelineModel

/// What every step of one export works from. Owned by one thread.
struct CutJob {
  let file: MediaFile
  let index: VideoIndex
  let contents: FileContents
  let sideSource: SideSource
  let container: Container
  let options: ExportOptions
  /// The output, for messages.
  var path: FilePath
  let cancellation: Cancellation
  /// Set while the file is being compressed to fit a limit.
  private(set) var squeeze: Squeeze?
  private let mark: Bitmap?

  /// Refuses options that this source or this format rules out, and ignores those that mean nothing to the format.
  init(_ file: MediaFile, index: VideoIndex, request: ExportRequest, cancellation: Cancellation) throws {
    (self.file, self.index, self.cancellation) = (file, index, cancellation)
    (path, container) = (request.destination.path, try Container.named(by: request.destination.path))
    guard !request.ranges.isEmpty else { throw Failure(file.path, "there is no range to export") }
    guard !index.isEstimate, request.ranges.allSatisfy({ $0.frames.upperBound <= index.frames.frameCount }) else {
      throw Failure(file.path, "the selection is not of this file's frames")
    }
    guard request.ranges.reduce(0, { $0 + $1.frames.count }) <= MediaLimits.frames else {
      throw Failure(path, "the ranges add up to more than \(MediaLimits.frames) frames")
    }
    options = request.options.meaningful(in: container)
    if let contradiction = options.contradiction(writing: path) { throw Failure(path, contradiction) }
    mark = try options.watermark.map(loadWatermark)
    contents = try FileContents(file, index: index)
    sideSource = SideSource(file, index: index, contents: contents, cancellation: cancellation)
    try checkPicture()
  }

  /// The source's picture as it is shown.
  var sourceSize: PixelSize { file.firstFrame.displaySize }
  /// What a copied picture's matrix must say.
  var orientation: Orientation { file.firstFrame.traits.orientation.turned(by: options.rotation) }
  /// Whether the picture would lie on its side, or be mirrored, if it were copied.
  var losesRotation: Bool { !container.holdsRotation && orientation != .upright }
  /// Whether no frame can be taken as it is.
  var redraws: Bool { squeeze != nil || options.redraws(sourceSize) }
  var isHDR: Bool { file.firstFrame.traits.dynamicRange != .standard }

  /// Of a redrawn picture.
  var layout: PictureLayout {
    let layout = options.layout(source: sourceSize, mark: mark?.size, isRedrawn: true)
    return squeeze.map { layout.resized(to: $0.size) } ?? layout
  }

  /// Of a picture that is only turned, if that.
  var plainSize: PixelSize { options.layout(source: sourceSize).size }

  var markNotices: [String] {
    guard let mark, let place = options.layout(source: sourceSize, mark: mark.size).mark, place.size != mark.size else {
      return []
    }
    return ["the watermark is shrunk from \(mark.size.text) to fit the picture"]
  }

  func squeezed(_ squeeze: Squeeze) -> CutJob {
    var job = self
    job.squeeze = squeeze
    return job
  }

  func reframer(samples: Reframer.Samples, toneMaps: Bool) -> Reframer {
    Reframer(
      (layout.crop, layout.rotation, layout.size, layout.mark), source: sourceSize, mark: mark, samples: samples,
      toneMaps: toneMaps)
  }

  func videoTimeBase(for composition: Composition) -> TimeBase {
    if container.countsFrames {
      return FrameStamps.grid(for: composition, of: index.frames, frameStep: contents.frameStep)
    }
    // MP4 holds a frame's length in 31 bits, which a very fine time base fills within seconds.
    let own = file.video.timeBase
    let isUsable = file.format == "mov" && own.time(200_000) >= Time(seconds: 1)
    // A coarse time base has no place for a join inside a frame.
    let holdsJoins = composition.stretches.allSatisfy { stretch in
      [stretch.start, stretch.origin].allSatisfy { abs((own.time(own.timestamp($0)) - $0) / .tolerance) < 0.5 }
    }
    return isUsable && (holdsJoins || !composition.hasJoins) ? own : TimeBase(perSecond: 90_000)
  }

  private func checkPicture() throws {
    if let crop = options.crop,
      crop.x + crop.size.width > sourceSize.width || crop.y + crop.size.height > sourceSize.height
    {
      throw Failure(file.path, "the crop \(crop) reaches outside the picture, which is \(sourceSize.text)")
    }
    if redraws, max(layout.size.width, layout.size.height) > MediaLimits.pictureSide {
      throw Failure(path, "the picture would be \(layout.size.text); the limit is \(MediaLimits.pictureSide) a side")
    }
  }
}

extension PixelSize {
  var text: String { "\(width)x\(height)" }
  var area: Double { Double(width) * Double(height) }
}
