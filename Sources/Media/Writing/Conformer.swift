internal import CFFmpeg
import Support

/// Gives frames of any format that of a model: fitted between black bars, turned as the model is stored, and in its
/// samples and colours. Owned by one thread.
package final class Conformer {
  private let model: VideoFrame
  private let room: PixelRect?
  private let target: ColourCoding
  private let converter: PictureConverter = PictureConverter(quality: .best)
  private let scaler: Scaler = Scaler()
  private let paster: Scaler = Scaler()
  private let packer: Scaler = Scaler()
  private let retoucher: Retoucher = Retoucher()
  private var colourMap: (from: ColourCoding, map: ColourMap)?

  /// `room` is the part of `model.uprightSize` to fill, if not all.
  package init(like model: VideoFrame, inside room: PixelRect? = nil) {
    self.model = model
    self.room = room
    target = ColourCoding(model)
  }

  /// Where a picture of this shape goes in `model.uprightSize`. Its edges share no sample of chroma with a bar.
  package static func window(for aspect: Double, in model: VideoFrame, inside room: PixelRect?) -> PixelRect {
    let whole = model.uprightSize
    let room = room ?? PixelRect(x: 0, y: 0, size: whole)
    let ratio = aspect / (model.traits.aspect * room.size.aspect / whole.aspect)
    func span(_ start: Int, _ side: Int, filled share: Double, of limit: Int) -> Range<Int> {
      let bar = min(side - 1, Int(Double(side) * (1 - share))) / 4 * 2
      return ((start + bar) & ~1)..<min(limit, (start + side - bar + 1) & ~1)
    }
    let across = span(room.x, room.size.width, filled: min(1, ratio), of: whole.width)
    let down = span(room.y, room.size.height, filled: min(1, 1 / ratio), of: whole.height)
    return PixelRect(x: across.lowerBound, y: down.lowerBound, size: PixelSize(width: across.count, height: down.count))
  }

  package func conform(_ given: VideoFrame) throws -> VideoFrame {
    // Tone-mapping loses alpha.
    let keepsAlpha = model.hasAlpha && given.traits.dynamicRange == model.traits.dynamicRange
    let frame = try retoucher.flatten(given, keepingAlpha: keepsAlpha).deinterlaced()
    let window = model.storedArea(of: Self.window(for: frame.traits.aspect, in: model, inside: room))
    let canvas = try RawFrame(size: model.size, format: model.format.workable)
    let inside = try canvas.view(
      columns: window.x..<window.x + window.size.width, rows: window.y..<window.y + window.size.height)
    try withExtendedLifetime((inside, frame)) { try draw(frame, into: Planes(inside.pointer)) }
    // They go on last, as swscale writes a little past the end of each row.
    for bar in Self.bars(around: window, in: model.size) {
      Planes(canvas.pointer).blacken(bar, isFullRange: target.isFullRange)
    }

    let result = try packer.restoring(model.format, to: canvas, traits: target.traits)
    av_frame_copy_props(result.pointer, model.raw.pointer)
    av_frame_remove_side_data(result.pointer, AV_FRAME_DATA_A53_CC)
    if let captions = av_frame_get_side_data(given.raw.pointer, AV_FRAME_DATA_A53_CC)?.pointee {
      av_frame_new_side_data(result.pointer, AV_FRAME_DATA_A53_CC, captions.size)?.pointee.data
        .update(from: captions.data, count: captions.size)
    }
    return VideoFrame(result, number: frame.number, traits: model.traits)
  }

  private static func bars(around window: PixelRect, in size: PixelSize) -> [PixelRect] {
    let (right, bottom) = (window.x + window.size.width, window.y + window.size.height)
    let bars: [(x: Int, y: Int, width: Int, height: Int)] = [
      (0, 0, size.width, window.y), (0, bottom, size.width, size.height - bottom),
      (0, 0, window.x, size.height), (right, 0, size.width - right, size.height),
    ]
    return bars.filter { $0.width > 0 && $0.height > 0 }.map {
      PixelRect(x: $0.x, y: $0.y, size: PixelSize(width: $0.width, height: $0.height))
    }
  }

  private func draw(_ frame: VideoFrame, into window: Planes) throws {
    var source = Planes(frame.raw.pointer)
    var coding = ColourCoding(frame)
    var turn = frame.traits.orientation.followed(by: model.traits.orientation.undone)
    var toneMapped: Bitmap?
    defer { withExtendedLifetime(toneMapped) {} }
    if coding.dynamicRange != .standard, target.dynamicRange == .standard {
      turn = model.traits.orientation.undone
      let bitmap = try converter.bitmap(of: frame, size: turn.isTransposed ? window.size.transposed : window.size)
      toneMapped = bitmap
      source = Planes(bitmap, size: bitmap.size)
      coding = .standard
    }
    // swscale takes any matrix and range between YUV and RGB.
    let isSameLight = coding.dynamicRange == target.dynamicRange && coding.primaries == target.primaries
    let needsMap = !isSameLight || (coding != target && source.format.isYUV && window.format.isYUV)
    let traits = needsMap || source.format.isYUV ? coding.traits : target.traits
    guard needsMap || turn != .upright else {
      return try scaler.convert(source, to: window, traits: traits, flags: ff_scale_accurately)
    }

    let format = AVPixelFormat.planar(
      window.format.colours == .yuv420 ? .yuv420 : .yuv444, bitDepth: max(needsMap ? 12 : 8, model.bitDepth),
      hasAlpha: frame.hasAlpha && model.hasAlpha)
    var picture = try RawFrame(size: turn.isTransposed ? window.size.transposed : window.size, format: format)
    try scaler.convert(source, to: Planes(picture.pointer), traits: traits, flags: ff_scale_accurately)
    if turn != .upright { picture = try picture.turned(turn) }
    if needsMap {
      if colourMap?.from != coding { colourMap = (coding, ColourMap(from: coding, to: target)) }
      colourMap?.map.apply(to: Planes(picture.pointer))
    }
    try withExtendedLifetime(picture) {
      try paster.convert(
        Planes(picture.pointer), to: window, traits: needsMap ? target.traits : traits, flags: ff_scale_accurately)
    }
  }
}
