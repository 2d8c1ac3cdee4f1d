import Support
import TimelineModel

extension RangeList {
  private static let largestBytes: Int = 1 << 20

  /// Touches the disk, so it is not for the UI thread. Throws a `Failure` that names the file.
  init(reading path: FilePath) throws {
    let bytes = try path.readSmallFile("a list of ranges", limit: Self.largestBytes)
    do {
      try self.init(bytes: bytes)
    } catch {
      throw Failure(path, error.description)
    }
  }
}
