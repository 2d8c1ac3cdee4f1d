import Glibc
import Media
import Support

extension Destination {
  /// Refuses at once what `exportCut` would refuse, so that nobody waits for an index first.
  package func checkForCut(of sources: [SourceFile]) throws {
    try checkPlace(sources: sources)
    _ = try Container.named(by: path)
  }

  /// Refuses at once what `exportStill` would refuse.
  package func checkForStill(of source: SourceFile) throws {
    try checkPlace(sources: [source])
    _ = try stillFormat()
  }

  func stillFormat() throws -> StillFormat {
    switch path.fileExtension {
    case "png": return .png
    case "jpg", "jpeg": return .jpeg
    default: throw Failure(path, "the extension does not name a picture format that can be written; use .png or .jpg")
    }
  }

  var takenFailure: Failure { Failure(path, "already exists; --force replaces it") }

  package func checkPlace(sources: [SourceFile]) throws {
    let folder = path.folder
    guard let folderKind = folder.status?.kind else {
      throw errno == ENOENT
        ? Failure(path, "the folder \(folder) does not exist") : Failure(path, "cannot write", errno: errno)
    }
    guard folderKind == S_IFDIR else { throw Failure(path, "\(folder) is not a folder") }
    guard folder.withCString({ access($0, W_OK | X_OK) }) == 0 else {
      throw Failure(path, "cannot write in \(folder)", errno: errno)
    }
    guard let kind = path.linkStatus?.kind else {
      if errno == ENOENT { return }
      throw Failure(path, "cannot write", errno: errno)
    }
    if collision == .number { return }
    if sources.contains(where: { $0.isSameFile(as: path) }) {
      throw Failure(path, "is the source, which is never overwritten")
    }
    if kind == S_IFDIR { throw Failure(path, "is a folder") }
    if collision == .refuse { throw takenFailure }
    guard kind == S_IFREG || kind == S_IFLNK else {
      throw Failure(path, "is a pipe or a device, which is not replaced")
    }
  }
}
