import AudioRendering
import EditModel
import Media
import Support
import TimelineModel

/// One filled cell during an export: its pictures and its sound. Owned by one thread.
final class BoardTile {
  static let black: UInt32 = 0xFF00_0000

  let slot: Int
  let composition: Composition
  private(set) var notices: [String]
  private let file: MediaFile
  private let index: VideoIndex
  private let isMuted: Bool
  private let crop: PixelRect?
  private let scaler: BitmapScaler = BitmapScaler()
  private let decoder: FrameDecoder
  private let converter: PictureConverter = PictureConverter()
  private var pool: BitmapPool = BitmapPool()
  private var drawn: (number: Int, size: PixelSize)?

  init(_ cell: BoardCell, slot: Int, file: MediaFile, index: VideoIndex) throws {
    self.slot = slot
    self.file = file
    self.index = index
    isMuted = cell.isMuted
    crop = cell.crop
    guard let composition = Composition(covering: cell.spans, of: index.frames) else {
      throw Failure(file.path, "the selection lies outside the video")
    }
    self.composition = composition
    decoder = try FrameDecoder(file, index: index, purpose: file.hasSeparateAlpha ? .export : .oneOfMany)
    notices = index.notices.map { "\(file.path.name): \($0)" }
  }

  var pictureSize: PixelSize { crop?.size ?? file.firstFrame.displaySize }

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

  /// Nil if it is muted or has no sound that can be decoded.
  func makeAudio(sampleRate: Int, channels: Int) -> (any SampleReader)? {
    guard !isMuted, let track = file.audioTracks.first(where: \.isDefault) ?? file.audioTracks.first else { return nil }
    guard let decoder = try? AudioDecoder(file, index: index, track: track, sampleRate: sampleRate, channels: channels)
    else {
      notices.append("\(file.path.name): its \(track.codec.title) sound cannot be decoded and is left out")
      return nil
    }
    return AudioRenderer(PlayPath(through: composition), of: decoder)
  }

  /// Centres the frame that is due after `elapsed` in `area`. The canvas must still hold what was drawn last.
  func draw(after elapsed: Time, in area: PixelRect, of canvas: Bitmap, cancellation: Cancellation) throws {
    let number = composition.frame(at: elapsed, in: index.frames)
    guard number != drawn?.number else { return }
    let frame = try Retoucher().flatten(decoder.frame(number, cancellation: cancellation))
    var size = area.size.fitting(aspect: crop?.size.aspect ?? frame.traits.aspect)
    // Making the cell even must not leave a hairline beside the picture.
    if area.size.width - size.width <= 2, area.size.height - size.height <= 2 { size = area.size }
    let bitmap = pool.take(size: size)
    try naming(file.path) {
      guard let crop else { return try converter.draw(frame, into: bitmap) }
      let whole = try converter.bitmap(of: frame, size: file.firstFrame.displaySize)
      try scaler.draw(whole.cropped(to: crop), of: frame, into: bitmap)
    }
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
    drawn = (number, size)
  }
}
