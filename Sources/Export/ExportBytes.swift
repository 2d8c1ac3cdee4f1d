import Media
import Support

/// Writes a small file that belongs to a video, such as its list of ranges. Blocks, and returns the path written.
package func exportBytes(_ bytes: [UInt8], to destination: Destination, protecting source: SourceFile) throws
  -> FilePath
{
  try destination.checkPlace(source: source)
  let output = try PendingFile(destination, source: source)
  try output.write(bytes)
  return try output.publish()
}
