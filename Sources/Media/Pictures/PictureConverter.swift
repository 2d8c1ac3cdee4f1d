internal import CFFmpeg
import Support

/// Turns frames into what the screen shows: scaled, upright, deinterlaced, tone-mapped sRGB. Owned by one thread.
package final class PictureConverter {
  package enum Quality {
    /// For pictures that are gone again in a moment: plainer scaling, in a fraction of the time.
    case moving
    /// For the window.
    case fast
    /// For saved stills: exact rounding, and all of the chroma.
    case best
  }

  package var quality: Quality
  private let resizer: Scaler = Scaler()
  private let colourer: Scaler = Scaler()
  private var resized: RawFrame?
  private var unturned: Bitmap?

  package init(quality: Quality = .fast) { self.quality = quality }

  /// Fills all of `bitmap`, whatever its shape.
  package func draw(_ frame: VideoFrame, into bitmap: Bitmap) throws {
    let orientation = frame.traits.orientation
    guard orientation != .upright else { return try drawAsStored(frame, into: bitmap) }
    let size = orientation.isTransposed ? bitmap.size.transposed : bitmap.size
    let stored = unturned.flatMap { $0.size == size ? $0 : nil } ?? Bitmap(size: size)
    unturned = stored
    try drawAsStored(frame, into: stored)
    Self.turn(stored, into: bitmap, orientation)
  }

  /// Keeps the frame's shape, between black bars where `bitmap` has another.
  /// Returns where the frame lies.
  package func fit(_ frame: VideoFrame, into bitmap: Bitmap) throws -> PixelRect {
    let room = bitmap.size
    let size = room.fitting(aspect: frame.traits.aspect)
    // So little is only the rounding of a layout.
    guard room.width - size.width > 4 || room.height - size.height > 4 else {
      try draw(frame, into: bitmap)
      return PixelRect(x: 0, y: 0, size: room)
    }
    let picture = try self.bitmap(of: frame, size: size)
    let area = PixelRect(x: (room.width - size.width) / 2, y: (room.height - size.height) / 2, size: size)
    for y in 0..<room.height { bitmap.row(y).update(repeating: 0xFF00_0000, count: room.width) }
    for y in 0..<size.height { (bitmap.row(area.y + y) + area.x).update(from: picture.row(y), count: size.width) }
    return area
  }

  package func bitmap(of frame: VideoFrame, size: PixelSize) throws -> Bitmap {
    let bitmap = Bitmap(size: size)
    try draw(frame, into: bitmap)
    return bitmap
  }

  /// A copy in no more memory than it takes to draw `frame` at `size`, which gives the very same picture there.
  package func copy(of frame: VideoFrame, forDrawingAt size: PixelSize) throws -> VideoFrame {
    let stored = frame.traits.orientation.isTransposed ? size.transposed : size
    guard frame.isShrunk(forDrawingAt: size) else {
      // The frame itself would keep its place in the decoder's pool, which never gives memory back.
      let copy = try RawFrame(size: frame.size, format: frame.format)
      guard av_frame_copy(copy.pointer, frame.raw.pointer) >= 0,
        av_frame_copy_props(copy.pointer, frame.raw.pointer) >= 0
      else { throw Failure("cannot copy a picture of this format") }
      return VideoFrame(copy, number: frame.number, traits: frame.traits, origin: frame.origin)
    }
    let shown = try withoutCombing(frame, height: stored.height)
    let copy = try RawFrame(size: stored.roundedUpToEven, format: frame.windowFormat)
    try withExtendedLifetime(shown) {
      try resizer.scaleQuickly(
        Planes(shownPartOf: shown), to: Planes(copy.pointer), traits: shown.traits, otherwise: ff_scale_bilinear)
    }
    return VideoFrame(copy, number: frame.number, traits: shown.traits.ofProxy, origin: frame.origin)
  }

  private func withoutCombing(_ frame: VideoFrame, height: Int) throws -> VideoFrame {
    // One field has all the detail that a picture of half the height can show.
    let showsBothFields = frame.traits.field != nil && height * 2 > frame.size.height
    // Without libavfilter the window still has a picture, but no combed one is saved.
    return try showsBothFields && (quality == .best || FilterLibrary.shared != nil) ? frame.deinterlaced() : frame
  }

  private func drawAsStored(_ given: VideoFrame, into bitmap: Bitmap) throws {
    let frame = try withoutCombing(given, height: bitmap.size.height)
    defer { withExtendedLifetime(frame) {} }
    let traits = frame.traits
    var source = Planes(shownPartOf: frame)
    if let toneMap = ToneMap.of(traits) {
      let isFast = quality != .best
      source = try resize(
        source, to: isFast ? bitmap.size.roundedUpToEven : bitmap.size,
        format: isFast ? AV_PIX_FMT_YUV420P10LE : AV_PIX_FMT_YUV444P10LE, traits: traits)
      toneMap.apply(to: source, traits: traits, into: bitmap, using: isFast ? .fastest : .scalar)
    } else if quality != .best, source.format.isYUV {
      // Scaling in YUV and then converting is the faster way, and only at even sizes. A bitmap has room to spare.
      source = try resize(source, to: bitmap.size.roundedUpToEven, format: AV_PIX_FMT_YUV420P, traits: traits)
      try colourer.convert(source, to: Planes(bitmap, size: source.size), traits: traits, flags: ff_scale_bilinear)
    } else {
      var flags = ff_scale_accurately
      if source.format.isYUV, sws_isSupportedOutput(source.format) != 0 {
        // Chroma is repeated rather than interpolated, as in the window, so that a still looks like what was on screen.
        source = try resize(source, to: bitmap.size, format: source.format, traits: traits)
        flags = flags & ~ff_scale_bicubic | ff_scale_point
      }
      try colourer.convert(source, to: Planes(bitmap, size: bitmap.size), traits: traits, flags: flags)
    }
  }

  private func resize(_ source: Planes, to size: PixelSize, format: AVPixelFormat, traits: PictureTraits) throws
    -> Planes
  {
    guard source.size != size || source.format != format else { return source }
    let target = Planes(try RawFrame.reusing(&resized, size: size, format: format).pointer)
    let isEnlarging = size.width > source.size.width
    if quality == .best || (quality == .fast && isEnlarging) {
      try resizer.convert(source, to: target, traits: traits, flags: ff_scale_bicubic)
    } else {
      let flags = isEnlarging ? ff_scale_quickly : ff_scale_bilinear
      try resizer.scaleQuickly(source, to: target, traits: traits, otherwise: flags)
    }
    return target
  }

  private static func turn(_ source: Bitmap, into target: Bitmap, _ orientation: Orientation) {
    let width = target.size.width
    let height = target.size.height
    let rowStep = source.stride / 4
    var stepX = orientation.isTransposed ? rowStep : 1
    var stepY = orientation.isTransposed ? 1 : rowStep
    var corner = source.row(0)
    if orientation.flipsX {
      corner += (width - 1) * stepX
      stepX = -stepX
    }
    if orientation.flipsY {
      corner += (height - 1) * stepY
      stepY = -stepY
    }
    for y in 0..<height {
      let from = corner + y * stepY
      let to = target.row(y)
      for x in 0..<width { to[x] = from[x &* stepX] }
    }
  }
}

extension VideoFrame {
  /// The size of `PictureConverter.copy(of:forDrawingAt:)`.
  package func byteCount(forDrawingAt size: PixelSize) -> Int {
    guard isShrunk(forDrawingAt: size) else { return byteCount }
    return Int(av_image_get_buffer_size(windowFormat, Int32(size.width), Int32(size.height), 1))
  }

  /// What the window's pictures are scaled in.
  fileprivate var windowFormat: AVPixelFormat {
    ToneMap.of(traits) == nil ? AV_PIX_FMT_YUV420P : AV_PIX_FMT_YUV420P10LE
  }

  fileprivate func isShrunk(forDrawingAt size: PixelSize) -> Bool {
    let stored = (traits.orientation.isTransposed ? size.transposed : size).roundedUpToEven
    return format.withoutRange.isYUV && stored.width < self.size.width && stored.height <= self.size.height
  }
}
