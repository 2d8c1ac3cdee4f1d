import Drawing
import EditModel
import Editor
import Export
import Formats
import GestureModel
import Media
import Playback
import Support
import TimelineModel

/// The workers of the files on screen. Dropping the value ends them.
struct OpenFile {
  let footage: Footage
  let engine: PictureEngine
  var audio: AudioPlayer?
  private(set) var demand: PictureDemand
  var waveform: (track: Int, maker: WaveformMaker)?

  mutating func want(_ new: PictureDemand, audio wanted: AudioDemand) {
    if new != demand { engine.want(new) }
    demand = new
    audio?.want(wanted)
  }
}

extension TrimEditor {
  /// The thumbnails of the open sheet and those in view, then those that a scroll would bring in.
  var thumbnailFrames: [Int] {
    guard let timeline = clip?.timeline else { return [] }
    let visible = sheetFrames + timeline.tiles().map(\.frame)
    return visible + timeline.tiles(margin: layout.strip.width / 3).map(\.frame).filter { !visible.contains($0) }
  }
}

extension PictureDemand {
  init?(_ trim: TrimEditor, thumbnails known: Thumbnails) {
    guard let timeline = trim.clip?.timeline else { return nil }
    let rewind = trim.pointer.gestures.rewind
    let selection = timeline.selection
    self.init(
      frame: rewind.map { timeline.index.frame(at: $0.time) } ?? timeline.frame,
      size: trim.showsRewindCard ? trim.layout.cardPictureSize : trim.layout.pictureSize)
    isPreview = trim.showsRewindCard
    skim = trim.skim.map { Skim(frame: $0.frame, size: $0.picture.pixelSize) }
    isDragging = trim.pointer.holdsPlayhead
    if trim.player.transport.isPlaying, !isDragging {
      rate = trim.player.shownRate
      jump = trim.player.jumpAhead.map { Jump(from: $0.from, to: $0.to) }
    }
    anchors = [selection.frames.lowerBound, selection.lastFrame]
    thumbnails = trim.thumbnailFrames.filter { !known.has($0) }
    // The share of the whole clip that one thumbnail stands for.
    let tileShare =
      timeline.configuration.tileWidth / timeline.viewport.width * (timeline.viewport.span / timeline.index.duration)
    // In a join the picture next door may be of another file, which no tile borrows.
    thumbnailSpacing =
      timeline.boundaries.isEmpty ? Int(min(500, tileShare * Double(timeline.index.frameCount) * 0.9)) : 0
    thumbnailHeight = Int(trim.layout.thumbnailHeight)
  }
}

extension AudioDemand {
  init(_ trim: TrimEditor, in context: Context) {
    self.init(gain: context.audio.gain)
    guard let clip = trim.clip else { return }
    levelled = LevelledAudio(clip.joinedComposition, track: clip.audioTrack)
    if let playing = trim.player.transport.run, playing.path.rate > 0 || context.options.hasScrubAudio {
      run = PlayRequest(number: playing.number, path: playing.path, epoch: playing.epoch, track: clip.audioTrack)
    }
    // On a web server each snippet would be a request, which the picture would have to wait behind.
    if let asked = trim.player.snippet, !clip.source.isURL {
      scrub = ScrubAudio(
        span: asked.span, moment: asked.moment, track: clip.audioTrack,
        effects: clip.joinedComposition.effects)
    }
  }
}

extension OpenedVideo {
  init(_ opened: IndexedFile, record: VideoRecord, output: FilePath?) {
    let index = opened.index
    var info = ClipInfo(opened.file, index: index, output: output)
    info.export = record.choices
    self.init(
      info: info, index: index.frames, isEstimate: index.isEstimate, stored: record.edit, notices: index.notices)
    verdict = record.verdict
  }
}

extension ClipInfo {
  fileprivate init(_ file: MediaFile, index: VideoIndex, output: FilePath?) {
    let size = file.firstFrame.displaySize
    let traits = file.firstFrame.traits
    let facts = [
      "\(size.width)×\(size.height)", "\(rateText(index.frames.meanFrameRate)) fps", file.video.codec.title,
      traits.dynamicRange == .standard ? nil : "HDR",
    ]
    let tracks = file.audioTracks.map {
      [$0.title, $0.language, $0.codec.title].compactMap(\.self).joined(separator: ", ").printable
    }
    self.init(
      aspect: traits.aspect, size: size, output: output ?? defaultCutPath(for: file),
      details: facts.compactMap(\.self).joined(separator: " · "), audioTracks: tracks,
      defaultAudioTrack: file.audioTracks.firstIndex(where: \.isDefault) ?? 0)
    kind = PictureKind(file).hashValue
    hasLocation = file.hasLocation
  }
}
