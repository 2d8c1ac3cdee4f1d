import EditModel
import Media
import Support
import VideoRendering

/// Writes one frame as PNG or JPEG: upright, with square pixels, tone-mapped, and with all of its recipe but the fade. Blocks,
/// and returns the path written.
package func exportStill(
  _ still: Still, of source: IndexedFile, to destination: Destination, cancellation: Cancellation
)
  throws -> FilePath
{
  try destination.checkForStill(of: source.file.source)
  let bytes = try encodeStill(
    still, of: source, as: destination.stillFormat(), name: destination.path, cancellation: cancellation)
  let output = try PendingFile(destination, sources: [source.file.source])
  try output.write(bytes)
  try cancellation.check()
  return try output.publish()
}

/// The bytes that `exportStill` writes. `name` is for failures.
package func encodeStill(
  _ still: Still, of source: IndexedFile, as format: StillFormat, name: FilePath, cancellation: Cancellation
) throws -> [UInt8] {
  let file = source.file.interruptible(by: cancellation)
  try file.checkOrdinaryPicture(because: "a still cannot hold it")
  try still.effects.checkSearches(writing: name)
  let recipe = still.effects.recipe(ofFrame: still.frame, of: still.source, at: still.time)
  try recipe.crop?.checkAsCrop(of: file.path, size: file.firstFrame.displaySize)
  let decoded = try FrameDecoder(file, index: source.index, purpose: .export).frame(
    still.frame, cancellation: cancellation)
  return try naming(name) {
    // A crop is measured on the first picture, whose size a later one need not have.
    let size = recipe.crop == nil ? decoded.displaySize : file.firstFrame.displaySize
    let redacted = try FramePainter(still.effects).retouch(Retoucher().flatten(decoded), by: recipe)
    let whole = try PictureConverter(quality: .best).bitmap(of: redacted, size: size)
    // Cropping the bitmap keeps each pixel's colour where a frame would share it with its neighbour.
    return try format.encode(recipe.crop.map(whole.cropped) ?? whole, of: decoded)
  }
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
