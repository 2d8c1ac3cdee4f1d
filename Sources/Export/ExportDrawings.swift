import Media
import Support

/// The formats that drawn pictures can be saved in as a silent film.
package enum FilmFormat: String, CaseIterable, Sendable {
  case mp4
  case webm
  case gif

  /// GIF counts hundredths of a second, and every frame adds to its size.
  package var framesPerSecond: Int { self == .gif ? 10 : 30 }

  /// Best first.
  var recipes: [EncoderRecipe] {
    let vp9 = EncoderRecipe("libvpx-vp9", ["deadline": "realtime", "cpu-used": "6", "crf": "24", "b": "0"])
    return switch self {
    case .mp4: [EncoderRecipe("libx264", ["preset": "veryfast", "crf": "18"]), .openH264(quantizer: 20), vp9]
    case .webm: [vp9]
    case .gif: [EncoderRecipe("gif")]
    }
  }
}

/// Saves the pictures that `draw` hands to its argument, and returns the path written. `size` is even.
///
/// For a GIF `draw` runs twice, the first time to choose the palette.
package func exportDrawings(
  as format: FilmFormat, size: PixelSize, to destination: Destination, protecting source: SourceFile,
  cancellation: Cancellation, warn: (String) -> Void = { _ in }, draw: ((Bitmap) throws -> Void) throws -> Void
) throws -> FilePath {
  try destination.checkPlace(sources: [source])
  let palette = try naming(destination.path) { format == .gif ? try Palette(size: size) : nil }
  if let palette { try draw(palette.study) }
  let (encoder, notice) = try naming(destination.path) {
    try EncoderRecipe.openFirst(of: format.recipes) {
      try BitmapEncoder($0, size: size, framesPerSecond: format.framesPerSecond, palette: palette)
    }
  }
  notice.map(warn)
  let output = try PendingFile(destination, sources: [source])
  let muxer = try Muxer(
    format: format.rawValue, descriptor: output.descriptor, path: destination.path, cancellation: cancellation)
  let track = muxer.add(encoder.format)
  try muxer.start(metadata: Metadata(), chapters: [], options: format == .mp4 ? ["movflags": "faststart"] : [:])
  func write(_ bitmap: Bitmap?) throws {
    let frames = encoder.format.timeBase
    let ticks = muxer.timeBase(of: track)
    for packet in try encoder.encode(bitmap) {
      packet.pts = packet.pts.map { ticks.timestamp(frames.time($0)) }
      packet.dts = packet.dts.map { ticks.timestamp(frames.time($0)) }
      packet.duration = ticks.timestamp(frames.time(1))
      try muxer.write(packet, to: track)
    }
  }
  try draw(write)
  try write(nil)
  try muxer.finish()
  return try output.publish()
}
