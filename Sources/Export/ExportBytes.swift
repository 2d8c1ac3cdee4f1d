import Media
import Support

/// Writes a small file that belongs to a video, such as its list of ranges. Blocks, and returns the path written.
package func exportBytes(_ bytes: [UInt8], to destination: Destination, protecting source: SourceFile) throws
  -> FilePath
{
  try exportBytes(bytes, to: destination, protecting: [source])
}

/// The same for a file that belongs to several videos, such as a saved edit.
package func exportBytes(_ bytes: [UInt8], to destination: Destination, protecting sources: [SourceFile]) throws
  -> FilePath
{
  try destination.checkPlace(sources: sources)
  let output = try PendingFile(destination, sources: sources)
  try output.write(bytes)
  return try output.publish()
}
