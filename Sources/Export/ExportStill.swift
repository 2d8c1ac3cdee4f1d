import Media
import Support

/// Writes one frame as PNG or JPEG: upright, with square pixels, tone-mapped. Blocks, and returns the path written.
package func exportStill(
  of file: MediaFile, index: VideoIndex, frame: Int, to destination: Destination, cancellation: Cancellation
) throws -> FilePath {
  try destination.checkForStill(of: file.source)
  let format = try destination.stillFormat()
  let picture = try FrameDecoder(file.interruptible(by: cancellation), index: index).frame(
    frame, cancellation: cancellation)
  let bytes = try naming(destination.path) {
    try format.encode(PictureConverter(quality: .best).bitmap(of: picture, size: picture.displaySize), of: picture)
  }
  let output = try PendingFile(destination, source: file.source)
  try output.write(bytes)
  try cancellation.check()
  return try output.publish()
}

/// Puts a file's name on the failures of encoders and converters, which know none.
func naming<Result>(_ path: FilePath, _ body: () throws -> Result) throws -> Result {
  do {
    return try body()
  } catch Failure.cancelled {
    throw Failure.cancelled
  } catch {
    throw Failure(path, "\(error)")
  }
}
