import AudioRendering
import EditModel
import Media
import Support
import TimelineModel
import VideoRendering

/// One filled cell during an export: its pictures and its sound. Owned by one thread.
final class BoardTile {
  static let black: UInt32 = 0xFF00_0000

  let slot: Int
  let composition: Composition
  private(set) var notices: [String]
  private let file: MediaFile
  private let index: VideoIndex
  private let isMuted: Bool
  private let cancellation: Cancellation
  private let decoder: FrameDecoder
  private let painter: FramePainter
  private let tails: TailPainter
  private let subtitles: SubtitleRenderer?
  private let converter: PictureConverter = PictureConverter()
  private var pool: BitmapPool = BitmapPool()
  private var drawn: (recipe: FrameRecipe, size: PixelSize, overlay: SubtitleOverlay?, dissolve: Dissolve?)?

  init(_ cell: BoardCell, slot: Int, cancellation: Cancellation) throws {
    self.slot = slot
    self.cancellation = cancellation
    file = cell.source.file.interruptible(by: cancellation)
    index = cell.source.index
    isMuted = cell.isMuted
    composition = cell.composition
    try file.checkOrdinaryPicture(because: "a board cannot hold it")
    try composition.effects.crops[.first]?.checkAsCrop(of: file.path, size: file.firstFrame.displaySize)
    decoder = try FrameDecoder(file, index: index, purpose: file.hasSeparateAlpha ? .export : .oneOfMany)
    painter = FramePainter(composition.effects)
    tails = TailPainter(IndexedFile(file: file, index: index), effects: composition.effects)
    let filter = SubtitleFilter(composition)
    subtitles = try cell.burnedSubtitles.map { script in
      try SubtitleRenderer(script.keeping { filter.keeps($0, of: .first) }, cancellation: cancellation)
    }
    notices = index.notices.map { "\(cell.source.file.path.name): \($0)" }
  }

  var pictureSize: PixelSize { composition.effects.crops[.first]?.size ?? file.firstFrame.displaySize }

  /// Where the rate varies, that of the quicker stretches. Nil for a single frame.
  var frameRate: Double? {
    let steps = composition.stretches.flatMap { $0.frames.dropLast() }
      .map { (index.frames.start(of: $0 + 1) - index.frames.start(of: $0)).seconds }
      .filter { $0 > Time.tolerance.seconds }.sorted()
    guard !steps.isEmpty else { return nil }
    // Timestamps are often whole milliseconds, so only a mean tells 29.97 from 30.
    let quick = steps[steps.count / 4]
    let alike = steps.filter { abs($0 / quick - 1) < 0.25 }
    return Double(alike.count) / alike.reduce(0, +)
  }

  /// Nil if it is muted, or has neither music nor sound that can be decoded.
  func makeAudio(sampleRate: Int, channels: Int) throws -> (any SampleReader)? {
    guard !isMuted else { return nil }
    let path = PlayPath(through: composition)
    let track = file.audioTracks.first(where: \.isDefault) ?? file.audioTracks.first
    let delay = composition.effects.audioDelays[.first] ?? .zero
    let renderers = { [file, index] (sampleRate: Int, channels: Int, start: Time) -> [any SampleReader] in
      let source = track.flatMap { track in
        try? SingleSource {
          let decoder = try AudioDecoder(file, index: index, track: track, sampleRate: sampleRate, channels: channels)
          decoder.delay = delay
          return decoder
        }
      }
      return source.map { [AudioRenderer(path, of: $0, from: start)] } ?? []
    }
    let own = renderers(sampleRate, channels, .zero)
    if let track, own.isEmpty {
      notices.append("\(file.path.name): its \(track.codec.title) sound cannot be decoded and is left out")
    }
    var mixer = Mixer(path, sampleRate: sampleRate, channels: channels)
    mixer.music = try composition.effects.music.map { music in
      let ducker = Ducker(length: composition.length) {
        LevelledReader(renderers(Ducker.sampleRate, 1, $0), sampleRate: Ducker.sampleRate, channels: 1)
      }
      return try MusicBed(
        music, from: MusicFile(opening: music.path, cancellation: cancellation), ducker: ducker, sampleRate: sampleRate,
        layout: ChannelLayout(usualFor: channels))
    }
    return own.isEmpty && mixer.music == nil ? nil : mixer.mix(own, from: .zero)
  }

  /// Centres the frame that is due after `elapsed` in `area`. The canvas must still hold what was drawn last.
  func draw(after elapsed: Time, in area: PixelRect, of canvas: Bitmap) throws {
    let number = composition.frame(atPosition: composition.position(at: elapsed, in: index.frames))
    let time = elapsed < composition.length ? composition.stretch(at: elapsed)?.sourceTime(at: elapsed) : nil
    let recipe = composition.effects.recipe(
      ofFrame: number, of: .first, at: time, level: composition.level(at: elapsed))
    let decoded = try decoder.frame(number, cancellation: cancellation)
    var size = area.size.fitting(aspect: recipe.crop?.size.aspect ?? decoded.traits.aspect)
    // Making the cell even must not leave a hairline beside the picture.
    if area.size.width - size.width <= 2, area.size.height - size.height <= 2 { size = area.size }
    let playing = elapsed < composition.length ? composition.stretch(at: elapsed) : nil
    var whole = Region.whole
    if let crop = recipe.crop { whole.crop(to: Region(crop, in: file.firstFrame.displaySize)) }
    let overlay = try playing.flatMap {
      try subtitles?.overlay(at: $0.sourceTime(at: elapsed), size: size, picture: whole.area(in: size))
    }
    let dissolve = composition.dissolve(during: elapsed..<elapsed) { _ in index.frames }
    if let drawn, drawn == (recipe, size, overlay, dissolve) { return }

    let bitmap = pool.take(size: size)
    try naming(file.path) { try converter.draw(painter.paint(recipe, from: decoded, of: file), into: bitmap) }
    if let dissolve { try naming(file.path) { try tails.paint(dissolve, level: recipe.level, into: bitmap) } }
    overlay?.draw(on: bitmap, level: recipe.level)
    if size != drawn?.size {
      for y in 0..<area.size.height {
        (canvas.row(area.y + y) + area.x).update(repeating: Self.black, count: area.size.width)
      }
    }
    // At even places, so that no colour sample is shared with the bars.
    let left = (area.size.width - size.width) / 4 * 2
    let top = (area.size.height - size.height) / 4 * 2
    for y in 0..<size.height {
      (canvas.row(area.y + top + y) + area.x + left).update(from: bitmap.row(y), count: size.width)
    }
    drawn = (recipe, size, overlay, dissolve)
  }
}
