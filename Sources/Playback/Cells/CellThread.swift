import EditModel
import Media
import Support
import TimelineModel
import VideoRendering

/// Chases what the window wants of one cell: its poster, or a run.
final class CellThread {
  private struct Clip {
    let file: MediaFile
    let index: VideoIndex
    let composition: Composition
    let poster: VideoFrame
    let painter: FramePainter
    let tails: TailPainter
  }

  private let edit: Edit
  private let state: Monitor<CellState>
  private let report: (CellEvent) -> Void
  private let converter: PictureConverter = PictureConverter()
  private var pool: BitmapPool = BitmapPool()
  private var shown: (frame: VideoFrame, level: Double, size: PixelSize, quality: PictureConverter.Quality)?

  init(edit: Edit, state: Monitor<CellState>, report: @escaping (CellEvent) -> Void) {
    self.edit = edit
    self.state = state
    self.report = report
  }

  func run() throws {
    var clip: Clip?
    /// The run that has ended, and its last frame.
    var held: (run: Int, frame: VideoFrame)?
    while case let wanted = snapshot(), !wanted.isClosed {
      if let (file, index) = try wanted.loaded?.get(), index.isEstimate != clip?.index.isEstimate {
        clip = try open(file, index: index, replacing: clip)
        continue
      }
      if held?.run != wanted.run?.number { held = nil }
      if let clip, let number = wanted.run?.number, held == nil {
        held = try play(clip, run: number).map { (number, $0) }
        if held != nil { report(.ended(run: number)) }
        releaseFreedMemory()
        continue
      }
      if let clip {
        let level = held == nil ? 1 : clip.composition.level(at: clip.composition.length)
        try show(held?.frame ?? clip.poster, of: clip, level: level, inside: wanted.size, quality: .fast)
      }
      pool = BitmapPool()
      sleep(after: wanted, until: nil)
    }
  }

  private func open(_ file: MediaFile, index: VideoIndex, replacing old: Clip?) throws -> Clip {
    let fitted = edit.refitted(to: [index.frames.duration])
    guard fitted.ranges.isEmpty == edit.ranges.isEmpty else {
      throw Failure(file.path, "the selection lies outside the video")
    }
    let composition = Composition(fitted, in: Join(index.frames))
    if composition.length != old?.composition.length {
      report(.opened(duration: composition.length, hasAudio: hasAudio(file)))
    }
    let first = composition.frame(atPosition: 0)
    let kept = first == 0 ? file.firstPicture : nil
    let poster = try kept ?? FrameDecoder(file, index: index, purpose: .oneOfMany).frame(first)
    return Clip(
      file: file, index: index, composition: composition, poster: poster, painter: FramePainter(composition.effects),
      tails: TailPainter(IndexedFile(file: file, index: index), effects: composition.effects))
  }

  private func hasAudio(_ file: MediaFile) -> Bool { !file.audioTracks.isEmpty || edit.music != nil }

  /// Returns the last frame, or nil if the run is no longer wanted.
  private func play(_ clip: Clip, run number: Int) throws -> VideoFrame? {
    let frames = try CellFrames(clip.file, index: clip.index, composition: clip.composition, first: clip.poster)
    let path = PlayPath(through: clip.composition)
    var audio: AudioPlayer?
    while case let wanted = snapshot(), !wanted.isClosed, wanted.run?.number == number {
      let isAudible = wanted.gain > 0 && wanted.pausedAt == nil && hasAudio(clip.file)
      if isAudible, audio == nil { audio = makeAudio(of: clip) }
      let track = clip.file.audioTracks.firstIndex(where: \.isDefault) ?? 0
      let run = PlayRequest(number: wanted.audioRun, path: path, epoch: wanted.epoch, track: track)
      audio?.want(AudioDemand(run: isAudible ? run : nil, gain: wanted.gain))

      let progress = try frames.advance(to: wanted.elapsed)
      let level = clip.composition.level(at: wanted.elapsed)
      let dissolve = clip.composition.dissolve(during: wanted.elapsed..<wanted.elapsed) { _ in clip.index.frames }
      try show(
        frames.current, of: clip, level: level, dissolve: dissolve, inside: wanted.size,
        quality: progress == .over ? .fast : .moving)
      switch progress {
      case .working: continue
      case .over: return frames.current
      case .restsUntil(let time):
        sleep(after: wanted, until: wanted.pausedAt == nil ? wanted.epoch + .seconds(time.seconds) : nil)
      }
    }
    return nil
  }

  /// The picture follows what is heard. With no sound server the cell plays in silence.
  private func makeAudio(of clip: Clip) -> AudioPlayer {
    AudioPlayer(Footage(IndexedFile(file: clip.file, index: clip.index))) { [state] event in
      guard case .measured(let audioRun, let epoch) = event else { return }
      state.withLock { if $0.audioRun == audioRun { $0.epoch = epoch } }
    }
  }

  private func show(
    _ frame: VideoFrame, of clip: Clip, level: Double, dissolve: Dissolve? = nil, inside room: PixelSize,
    quality: PictureConverter.Quality
  ) throws {
    let size = room.fitting(aspect: clip.composition.effects.crops[.first]?.size.aspect ?? frame.traits.aspect)
    // While it plays, a fade moves on with the frames.
    if let shown, shown.frame === frame, shown.size == size,
      quality == .moving || (shown.quality == quality && shown.level == level)
    {
      return
    }
    let recipe = clip.composition.effects.recipe(ofFrame: frame.number, of: .first, level: level)
    let bitmap = pool.take(size: size)
    converter.quality = quality
    try converter.draw(clip.painter.paint(recipe, from: frame, of: clip.file), into: bitmap)
    if let dissolve { try clip.tails.paint(dissolve, level: level, into: bitmap) }
    shown = (frame, level, size, quality)
    state.withLock { $0.picture = bitmap }
    report(.pictureReady)
  }

  /// Without the picture, which must be free for the pool once the window has let go of it.
  private func snapshot() -> CellState {
    var copy = state.withLock { $0 }
    copy.picture = nil
    return copy
  }

  private func sleep(after seen: CellState, until deadline: Duration?) {
    _ = state.wait(until: deadline) { $0.revision != seen.revision ? true : nil }
  }
}
