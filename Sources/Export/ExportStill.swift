import Media
import Support

/// Writes one frame as PNG or JPEG: upright, with square pixels, tone-mapped. Blocks, and returns the path written.
package func exportStill(
  of file: MediaFile, index: VideoIndex, frame: Int, to destination: Destination, cancellation: Cancellation
) throws -> FilePath {
  try destination.checkForStill(of: file.source)
  let format = try destination.stillFormat()
  let picture = try wholePicture(frame, from: FrameDecoder(file, index: index), of: file, cancellation: cancellation)
  let bytes = try naming(destination.path) {
    try format.encode(PictureConverter(quality: .best).bitmap(of: picture, size: picture.displaySize), of: picture)
  }
  let output = try PendingFile(destination, source: file.source)
  try output.write(bytes)
  try cancellation.check()
  return try output.publish()
}

/// The window shows one field of an interlaced frame. A still keeps the other too, wherever the picture is at rest.
private func wholePicture(_ number: Int, from decoder: FrameDecoder, of file: MediaFile, cancellation: Cancellation)
  throws -> VideoFrame
{
  let frame = try decoder.frame(number, cancellation: cancellation)
  guard frame.traits.isInterlaced else { return frame }
  // The first frame has no frame before it, so the one after shows what moves.
  let neighbour = try decoder.frame(number == 0 ? 1 : number - 1, cancellation: cancellation)
  return try naming(file.path) { try frame.deinterlaced(beside: neighbour) }
}

/// Puts a file's name on the failures of encoders and converters, which know none.
func naming<Result>(_ path: FilePath, _ body: () throws -> Result) throws -> Result {
  do {
    return try body()
  } catch {
    throw Failure(path, "\(error)")
  }
}
