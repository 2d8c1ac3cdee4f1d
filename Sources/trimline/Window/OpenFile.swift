import Drawing
import Editor
import Export
import Media
import Playback
import Support
import TimelineModel

/// The workers of the file on screen. Dropping the value ends them.
struct OpenFile {
  let file: MediaFile
  let index: VideoIndex
  let engine: PictureEngine
  let sound: SoundPlayer?
  private(set) var demand: PictureDemand
  var waveform: (track: Int, maker: WaveformMaker)?

  mutating func want(_ new: PictureDemand, sound run: SoundRun?, gain: Double) {
    if new != demand { engine.want(new) }
    demand = new
    sound?.want(run, gain: gain)
  }
}

extension Editor {
  /// The thumbnails in view, then those that a scroll would bring in.
  var thumbnailFrames: [Int] {
    guard let timeline = clip?.timeline else { return [] }
    let visible = timeline.tiles().map(\.frame)
    return visible + timeline.tiles(margin: layout.strip.width / 3).map(\.frame).filter { !visible.contains($0) }
  }
}

extension PictureDemand {
  init?(_ editor: Editor, thumbnails known: Thumbnails) {
    guard let timeline = editor.clip?.timeline else { return nil }
    let (rewind, selection) = (editor.interaction.rewind, timeline.selection)
    let place = editor.layout.preview
    self.init(
      frame: rewind.map { timeline.index.frame(at: $0.time) } ?? timeline.frame,
      size: rewind == nil ? editor.layout.pictureSize : PixelSize(width: Int(place.width), height: Int(place.height)))
    (isPreview, isDragging) = (rewind != nil, editor.interaction.holdsPlayhead)
    if editor.transport.isPlaying, !isDragging {
      rate = editor.transport.rate
      jump = editor.jumpAhead.map { Jump(from: $0.from, to: $0.to) }
    }
    anchors = [selection.frames.lowerBound, selection.lastFrame]
    thumbnails = editor.thumbnailFrames.filter { !known.has($0) }
    let tileShare =
      timeline.configuration.tileWidth / timeline.viewport.width * (timeline.viewport.span / timeline.index.duration)
    thumbnailSpacing = Int(min(500, tileShare * Double(timeline.index.frameCount) * 0.9))
    thumbnailHeight = Int(editor.layout.strip.height)
  }
}

extension SoundRun {
  init?(_ editor: Editor) {
    guard let run = editor.transport.run, run.path.rate > 0, let track = editor.clip?.soundTrack else { return nil }
    self.init(number: run.number, path: run.path, epoch: run.epoch, track: track)
  }
}

extension ClipInfo {
  init(_ file: MediaFile, index: VideoIndex, output: FilePath?) {
    let (size, traits) = (file.firstFrame.displaySize, file.firstFrame.traits)
    let facts = [
      "\(size.width)×\(size.height)", "\(rateText(index.frames.meanFrameRate)) fps", file.video.codecName,
      traits.dynamicRange == .standard ? nil : "HDR",
    ]
    let tracks = file.soundTracks.map {
      [$0.title, $0.language, $0.codecName].compactMap(\.self).joined(separator: ", ").printable
    }
    self.init(
      aspect: traits.aspect, size: size, output: output ?? defaultCutPath(for: file),
      details: facts.compactMap(\.self).joined(separator: " · "), soundTracks: tracks,
      defaultSoundTrack: file.soundTracks.firstIndex(where: \.isDefault) ?? 0)
  }
}
