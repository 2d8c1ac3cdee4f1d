import EditModel
import Media
import Support
import TimelineModel
import VideoRendering

/// What every step of one export works from. Owned by one thread.
struct CutJob {
  private(set) var sources: CutSources
  /// The source whose format the output has.
  private(set) var main: CutSource
  let container: Container
  /// With the main source's crop, if they name none.
  private(set) var options: ExportOptions
  /// The output, for messages.
  var path: FilePath
  let cancellation: Cancellation
  let edgeEncoders: EdgeEncoders
  let prepared: PreparedEdges?
  /// Tests take encoders away here.
  var isInstalled: (EncoderRecipe) -> Bool = \.isInstalled
  /// Tests set it here. Otherwise the cores and the memory decide.
  var encodersAtOnce: Int?
  /// Set while the file is being compressed to fit a limit.
  private(set) var compression: Compression?
  /// Like the output's first frame. A source can change its size midway, so that need not be like its own first.
  private(set) var model: VideoFrame
  /// The deepest reordering among the sources that can be copied.
  private(set) var reorderDepth: Int = 0
  /// Of the sources that play.
  private(set) var burnedSubtitles: [SourceID: SubtitleScript] = [:]
  /// Those in the ranges as they were asked for, which cutting at keyframes may widen.
  private(set) var markers: [SourceID: [Marker]] = [:]
  private let mark: Bitmap?

  /// Refuses options that this source or this format rules out, and ignores those that mean nothing to the format.
  init(
    _ files: [IndexedFile], request: ExportRequest, prepared: PreparedEdges? = nil, cancellation: Cancellation
  ) throws {
    sources = CutSources(files, crops: request.composition.effects.crops, cancellation: cancellation)
    self.cancellation = cancellation
    path = request.destination.path
    let named = try Container.named(by: path)
    container = request.options.playsAnywhere ? named.playingAnywhere : named
    guard !request.composition.segments.isEmpty else {
      throw Failure(files.first?.file.path ?? path, "there is no range to export")
    }
    for stretch in request.composition.keptStretches {
      guard files.indices.contains(stretch.source.number) else { throw Failure(path, "a range has no source") }
      let source = files[stretch.source.number]
      guard !source.index.isEstimate, stretch.frames.upperBound <= source.index.frames.frameCount else {
        throw Failure(source.file.path, "the selection is not of this file's frames")
      }
    }
    guard request.composition.frameCount <= MediaLimits.frames else {
      throw Failure(path, "the ranges add up to more than \(MediaLimits.frames) frames")
    }
    let id = sources.mainSource(of: request.composition)
    options = try request.options(withMain: id, in: container)
    if options.mode == .keyframe, container.content == .film, request.composition.hasPictureEffects {
      throw Failure(
        path, "hiding, pointing, fading and changing the speed need encoding, which cutting at keyframes rules out")
    }
    if options.mode == .keyframe, container.content == .film, !request.burnedSubtitles.isEmpty {
      throw Failure(path, "burning subtitles in needs encoding, which cutting at keyframes rules out")
    }
    mark = try options.watermark.map(loadWatermark)
    main = try sources.source(id, main: id)
    edgeEncoders = EdgeEncoders(sources.files, cancellation: cancellation)
    self.prepared = prepared
    model = main.file.firstFrame
    reorderDepth = main.index.reorderDepth
  }

  init(
    _ file: MediaFile, index: VideoIndex, request: ExportRequest, prepared: PreparedEdges? = nil,
    cancellation: Cancellation
  ) throws {
    try self.init(
      [IndexedFile(file: file, index: index)], request: request, prepared: prepared, cancellation: cancellation)
  }

  var file: MediaFile { main.file }
  var index: VideoIndex { main.index }
  var contents: FileContents { main.contents }
  var sideSource: SideSource { main.sideSource }
  var pictures: PictureSource { main.pictures }

  /// Ask again for each stretch, instead of keeping many.
  func source(_ id: SourceID) throws -> CutSource { try sources.source(id, main: main.id) }

  /// As it is decoded.
  func frame(_ number: Int, of id: SourceID) throws -> VideoFrame {
    let source = try source(id)
    let frame = try source.pictures.frame(number)
    source.shapes[source.index.frames.keyframe(atOrBefore: number)] = (frame.uprightSize, frame.traits.aspect)
    return frame
  }

  /// The recipe's own frame, as it is decoded.
  func frame(for recipe: FrameRecipe) throws -> VideoFrame {
    try recipe.role == .outgoing ? sources.outgoing.frame(of: recipe) : frame(recipe.frame, of: recipe.source)
  }

  /// The picture that the frames of these sources are painted into.
  func target(for used: some Sequence<SourceID>) -> FramePainter.Target {
    let sizes = used.filter(isForeign).map { ($0, sources[$0].file.firstFrame.displaySize) }
    let window = sources.kind(of: main.id).crop.map { RedactionBox($0, in: sourceSize).area(in: model.uprightSize) }
    return FramePainter.Target(model: model, window: window, foreign: Dictionary(uniqueKeysWithValues: sizes))
  }

  /// The upright size of a source's frame, and its width over its height as it is shown.
  func shape(ofFrame number: Int, of id: SourceID) throws -> (size: PixelSize, aspect: Double) {
    let source = try source(id)
    let keyframe = source.index.frames.keyframe(atOrBefore: number)
    if let known = source.shapes[keyframe] { return known }
    let frame = try self.frame(keyframe, of: id)
    return (frame.uprightSize, frame.traits.aspect)
  }

  /// The same job with readers and decoders of its own. Any thread may call it, and then owns the result.
  func forAnotherThread() throws -> CutJob {
    var job = self
    job.sources = CutSources(like: sources)
    job.main = try job.sources.source(main.id, main: main.id)
    return job
  }

  /// The job for one of the export's files.
  func writing(_ request: ExportRequest) throws -> CutJob {
    var job = self
    job.path = request.destination.path
    let id = sources.mainSource(of: request.composition)
    job.main = try sources.source(id, main: id)
    job.options = try request.options(withMain: id, in: container)
    job.model = job.file.firstFrame
    if container.content != .audio, let first = request.composition.keptStretches.first(where: { $0.source == id }) {
      job.model = try job.pictures.frame(like: first.frames.lowerBound)
    }
    let used = request.composition.sources
    job.markers = request.composition.keeping(request.markers)
    let filter = SubtitleFilter(request.composition)
    for source in used {
      job.burnedSubtitles[source] = request.burnedSubtitles[source]?.keeping { filter.keeps($0, of: source) }
    }
    // A palette has no room for other colours.
    if job.model.hasPalette, request.composition.hasPictureEffects || used.count > 1 {
      job.model = try naming(job.path) { try Retoucher().redact(job.model, areas: []) }
    }
    job.reorderDepth = used.filter { !job.isForeign($0) }.map { sources[$0].index.reorderDepth }.max() ?? 0
    try job.checkPicture(of: used)
    return job
  }

  /// The source's picture as it is shown. While that keeps its shape, a crop is measured on the source's first frame,
  /// as the window shows it.
  var sourceSize: PixelSize {
    options.crop != nil && Letterboxer.isOneShape(model.traits.aspect, file.firstFrame.traits.aspect)
      ? file.firstFrame.displaySize : model.displaySize
  }

  /// What a copied picture's matrix must say.
  var orientation: Orientation { model.traits.orientation.turned(by: options.rotation) }
  /// Whether the picture would lie on its side, or be mirrored, if it were copied.
  var losesRotation: Bool { !container.holdsRotation && orientation != .upright }
  /// Whether no frame can be taken as it is.
  var redraws: Bool { compression != nil || !burnedSubtitles.isEmpty || options.redraws(sourceSize) || isTooRare }
  /// Whether a preset asks for a plainer picture than the source's.
  var isTooRare: Bool {
    guard options.playsAnywhere, container.content == .film else { return false }
    let isPlain = ["yuv420p", "yuvj420p"].contains(model.pixelFormat) && !isHDR && !model.traits.isInterlaced
    return !isPlain || !container.video.isPlayed(file.video.codec)
  }
  var isHDR: Bool { model.traits.dynamicRange != .standard }

  /// Of a redrawn picture.
  var layout: PictureLayout {
    let layout = options.layout(source: sourceSize, mark: mark?.size, isRedrawn: true)
    return compression.map { layout.resized(to: $0.size) } ?? layout
  }

  /// Of a picture that is only turned, if that.
  var plainSize: PixelSize { options.layout(source: sourceSize).size }

  var markNotices: [String] {
    guard let mark, let area = options.layout(source: sourceSize, mark: mark.size).mark, area.size != mark.size else {
      return []
    }
    return ["the watermark is shrunk from \(mark.size.text) to fit the picture"]
  }

  /// Whether an edge of this length is small enough to be held in memory. At the most it takes about 150 MB.
  func keepsEdge(ofFrames count: Int) -> Bool { Double(count) * model.size.area <= 300 * 1920 * 1080 }

  /// The same job, for pictures that have not been turned yet.
  var unturned: CutJob {
    var job = self
    job.options.rotation = 0
    return job
  }

  func compressed(_ compression: Compression) -> CutJob {
    var job = self
    job.compression = compression
    return job
  }

  func reframer(samples: Reframer.Samples, toneMaps: Bool) -> Reframer {
    Reframer(
      (layout.crop, layout.rotation, layout.size, layout.mark), source: sourceSize, mark: mark, samples: samples,
      toneMaps: toneMaps)
  }

  /// The source's video track as an output would state it. A copy, for the caller to change.
  func videoFormat(for composition: Composition) -> StreamFormat {
    let format = contents.videoFormat()
    format.timeBase = videoTimeBase(for: composition)
    return format
  }

  /// Whether the picture can stay in its codec. What came in this container has players for it, however rare.
  func mayKeepCodec(of format: StreamFormat) -> Bool {
    container.isContainer(of: file) ? container.stores(format) : container.holds(format)
  }

  func videoTimeBase(for composition: Composition) -> TimeBase {
    if container.countsFrames {
      return FrameStamps.grid(for: schedule(of: composition), frameStep: contents.frameStep)
    }
    // MP4 holds a frame's length in 31 bits, which a very fine time base fills within seconds.
    let own = file.video.timeBase
    let isShared = composition.sources.allSatisfy { sources[$0].file.video.timeBase == own }
    let isUsable = file.format == "mov" && own.time(200_000) >= Time(seconds: 1) && isShared && !composition.isRetimed
    // A coarse time base has no time for a join inside a frame.
    let holdsJoins = composition.stretches.allSatisfy { stretch in
      [stretch.start, stretch.origin].allSatisfy { abs((own.time(own.timestamp($0)) - $0) / .tolerance) < 0.5 }
    }
    return isUsable && (holdsJoins || !composition.hasJoins) ? own : TimeBase(perSecond: 90_000)
  }

  private func checkPicture(of used: [SourceID]) throws {
    guard container.content != .audio else { return }
    for id in used where container.content == .animation {
      try sources[id].file.checkOrdinaryPicture(because: "\(container.name) cannot hold it")
    }
    try options.crop?.checkAsCrop(of: file.path, size: sourceSize)
    for id in used where id != main.id {
      try sources.kind(of: id).crop?.checkAsCrop(
        of: sources[id].file.path, size: sources[id].file.firstFrame.displaySize)
    }
    if redraws, max(layout.size.width, layout.size.height) > MediaLimits.pictureSide {
      throw Failure(path, "the picture would be \(layout.size.text); the limit is \(MediaLimits.pictureSide) a side")
    }
  }
}

extension ExportRequest {
  fileprivate func options(withMain source: SourceID, in container: Container) throws -> ExportOptions {
    var all = options
    all.crop = options.crop ?? composition.effects.crops[source]
    all = all.meaningful(in: container)
    if let conflict = all.conflict(writing: destination.path) { throw Failure(destination.path, conflict.text(.words)) }
    return all
  }
}

extension PixelSize {
  var area: Double { Double(width) * Double(height) }
}
