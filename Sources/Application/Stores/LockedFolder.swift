import Glibc
import Support

/// A folder of the program's own files, while no other trimline may change them. It waits for the disk.
struct LockedFolder {
  /// Only the holder of the lock writes, so one name serves, and a file of this name was left by a killed run.
  private static let temporaryName: String = ".trimline-partial"
  private static let patience: Duration = .seconds(3)

  let path: FilePath

  /// Runs `work` under the lock of the folder at `path`, which must exist.
  static func with<Result>(_ path: FilePath, _ work: (LockedFolder) throws -> Result) throws -> Result {
    let descriptor = path.withCString { open($0, O_RDONLY | O_DIRECTORY | O_CLOEXEC) }
    guard descriptor >= 0 else { throw Failure(path, "cannot open the folder", errno: errno) }
    defer { close(descriptor) }
    let deadline = Duration.now + patience
    // Any other error means a file system without locks, where working unlocked is the best there is.
    while flock(descriptor, LOCK_EX | LOCK_NB) != 0, errno == EWOULDBLOCK {
      guard .now < deadline else { throw Failure(path, "is locked by another program") }
      usleep(2000)
    }
    let folder = LockedFolder(path: path)
    folder.remove(FilePath(temporaryName))
    return try work(folder)
  }

  /// Whatever happens meanwhile, the file holds either its old or its new contents.
  func write(_ contents: [UInt8], to name: FilePath, mode: mode_t) throws(Failure) {
    let temporary = FilePath(Self.temporaryName)
    let descriptor = path.appending(temporary).withCString { open($0, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode) }
    guard descriptor >= 0 else { throw Failure(path.appending(name), "cannot write", errno: errno) }
    defer {
      close(descriptor)
      remove(temporary)
    }
    // A short write sets no error of its own.
    errno = ENOSPC
    guard Glibc.write(descriptor, contents, contents.count) == contents.count, fsync(descriptor) == 0 else {
      throw Failure(path.appending(name), "cannot write", errno: errno)
    }
    // Records are compared by age, and the file system's own clock is too coarse to tell two quick saves apart.
    var now = timespec()
    clock_gettime(CLOCK_REALTIME, &now)
    futimens(descriptor, [now, now])
    try rename(temporary, to: name)
  }

  func rename(_ name: FilePath, to newName: FilePath) throws(Failure) {
    let target = path.appending(newName)
    guard path.appending(name).withCString({ old in target.withCString { Glibc.rename(old, $0) } }) == 0 else {
      throw Failure(target, "cannot write", errno: errno)
    }
  }

  func remove(_ name: FilePath) { _ = path.appending(name).withCString(unlink) }

  /// `name`, numbered if it is taken.
  func unusedName(like name: FilePath) -> FilePath {
    var candidate = name
    var number = 1
    while path.appending(candidate).exists {
      number += 1
      candidate = name.addingToStem("-\(number)")
    }
    return candidate
  }
}
