import EditModel
import Media
import Support

/// Writes one frame as PNG or JPEG: upright, with square pixels, tone-mapped, and with `boxes` covered. Blocks,
/// and returns the path written.
package func exportStill(
  of file: MediaFile, index: VideoIndex, frame: Int, crop: PixelRect? = nil, boxes: [RedactionBox] = [],
  to destination: Destination,
  cancellation: Cancellation
) throws -> FilePath {
  try destination.checkForStill(of: file.source)
  let bytes = try encodeStill(
    of: file, index: index, frame: frame, crop: crop, boxes: boxes, as: destination.stillFormat(),
    name: destination.path,
    cancellation: cancellation)
  let output = try PendingFile(destination, source: file.source)
  try output.write(bytes)
  try cancellation.check()
  return try output.publish()
}

/// The bytes that `exportStill` writes. `name` is for failures.
package func encodeStill(
  of file: MediaFile, index: VideoIndex, frame: Int, crop: PixelRect?, boxes: [RedactionBox] = [],
  as format: StillFormat,
  name: FilePath,
  cancellation: Cancellation
) throws -> [UInt8] {
  let picture = try FrameDecoder(file.interruptible(by: cancellation), index: index, purpose: .export).frame(
    frame, cancellation: cancellation)
  return try naming(name) {
    // A crop is measured on the first picture, whose size a later one need not have.
    let size = crop == nil ? picture.displaySize : file.firstFrame.displaySize
    let retoucher = Retoucher()
    let covered = try retoucher.redact(retoucher.flatten(picture), with: boxes)
    let whole = try PictureConverter(quality: .best).bitmap(of: covered, size: size)
    return try format.encode(crop.map(whole.cropped) ?? whole, of: picture)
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
