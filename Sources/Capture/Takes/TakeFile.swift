import Glibc
import Media
import Support

/// A new file that is named after the moment, and has that name from the start. Owned by the take's thread.
final class TakeFile {
  let path: FilePath
  let descriptor: Int32

  /// Makes `folder` if it is missing. A name that is taken is numbered.
  init(in folder: FilePath, at moment: time_t = time(nil)) throws {
    try folder.makeFolders(mode: 0o777)
    let plain = folder.appending(Self.name(at: moment))
    for number in 1...10_000 {
      let path = number == 1 ? plain : plain.addingToStem("-\(number)")
      let opened = path.withCString { open($0, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0o666) }
      if opened >= 0 {
        self.path = path
        descriptor = opened
        return
      }
      guard errno == EEXIST else { break }
    }
    throw Failure(folder, "cannot record here", errno: errno)
  }

  deinit { close(descriptor) }

  /// Network file systems report a full disk only when a descriptor is closed.
  func checkStored() throws {
    guard close(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)) == 0 else { throw Failure(path, "cannot write", errno: errno) }
  }

  /// For a take that failed: removes the file if it holds no picture, and says whether it did.
  func removeUnlessPlayable() -> Bool {
    var own = stat()
    var named = stat()
    // A larger file is kept whatever it seems to hold, as it may only be unreadable for the moment.
    guard fstat(descriptor, &own) == 0, own.st_size < 64 << 10, path.withCString({ lstat($0, &named) }) == 0,
      (own.st_dev, own.st_ino) == (named.st_dev, named.st_ino), (try? MediaFile(path)) == nil
    else { return false }
    return path.withCString(unlink) == 0
  }

  private static func name(at moment: time_t) -> String {
    var moment = moment
    var local = tm()
    localtime_r(&moment, &local)
    var text = [CChar](repeating: 0, count: 64)
    strftime(&text, text.count, "take-%Y-%m-%d-%H%M%S.mkv", &local)
    return FilePath(cString: text).text
  }
}
