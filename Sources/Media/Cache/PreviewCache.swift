import Glibc
import Support

/// The folder in which what was worked out about sources outlasts the program: a `PreviewFolder` for each.
///
/// Nothing in it is needed. Any process may add to it or remove from it at any time, and none waits for another.
/// All of it touches the disk, so it is not for the UI thread.
package struct PreviewCache: Sendable {
  /// Part of every folder's name. Raise it when stored bytes change their meaning, or frames their numbers.
  private static let formatVersion: Int = 3
  /// Of a source, beside its samples, which could all fall on padding that anybody can guess.
  private static let headerBytes: Int = 64 << 10
  /// Keeps it quick to add up what is stored.
  private static let mostFolders: Int = 1000
  /// The cache does not take the last of a disk, which an export may need: this much, or a twentieth of a small one.
  private static let spareDiskBytes: Int = 1_000_000_000

  private struct Stored {
    let path: FilePath
    let usedAt: Duration
    let byteCount: Int
  }

  package let path: FilePath
  /// For all sources together, in bytes.
  package let budget: Int

  /// `base` is the user's cache folder. Nothing is made until something is stored.
  package init(under base: FilePath, budget: Int) {
    path = base.appending("trimline/previews")
    self.budget = budget
  }

  /// Nil for a file on a server, where a change cannot be told.
  package func folder(for source: SourceFile) -> PreviewFolder? {
    guard budget > 0, let local = source.local, let header = try? source.bytes(at: 0, count: Self.headerBytes),
      let samples = try? source.samples(ofFirst: source.size)
    else { return nil }
    let changed = local.changedAt.components
    let facts =
      "\(Self.formatVersion) \(ffmpegVersion) \(local.size) \(local.inode) \(changed.seconds) \(changed.attoseconds) "
    return CacheKey(secret: Array(facts.utf8) + header + samples).map { PreviewFolder($0, in: self) }
  }

  /// Removes the folders of the first format, which held their pictures in the clear. Their names are shorter.
  package func removeUnencrypted() {
    for folder in (try? list { $0 < CacheKey.nameLength }) ?? [] { try? remove(folder.path) }
  }

  /// Removes everything, and returns how many bytes that was. Open windows go on with what they have.
  package func clear() throws(Failure) -> Int {
    guard path.exists else { return 0 }
    var freed = 0
    for folder in try list() {
      try remove(folder.path)
      freed += folder.byteCount
    }
    return freed
  }

  /// Removes the folders that were used longest ago, until `bytes` more fit. False if that is not enough.
  package func makeRoom(for bytes: Int) -> Bool {
    guard let folders = try? list().sorted(by: { $0.usedAt < $1.usedAt }) else { return false }
    var total = folders.map(\.byteCount).reduce(bytes, +)
    var count = folders.count
    for folder in folders where total > budget || count > Self.mostFolders {
      guard bytes <= budget, removeIfUnused(folder.path) else { continue }
      total -= folder.byteCount
      count -= 1
    }
    return total <= budget && diskHasRoom(for: bytes)
  }

  private func diskHasRoom(for bytes: Int) -> Bool {
    var disk = statvfs()
    guard path.withCString({ statvfs($0, &disk) }) == 0, disk.f_blocks > 0 else { return true }
    let block = Double(disk.f_frsize)
    let spare = min(Double(Self.spareDiskBytes), Double(disk.f_blocks) * block / 20)
    return Double(disk.f_bavail) * block >= spare + Double(bytes)
  }

  /// Only real folders with names of the cache's own making, so that nothing else is ever removed.
  private func list(nameLength isWanted: (Int) -> Bool = { _ in true }) throws(Failure) -> [Stored] {
    var found: [Stored] = []
    try path.forEachName { name in
      let folder = path.appending(name)
      let length = name.bytes.count
      guard length <= 16 || length == CacheKey.nameLength, isWanted(length), name.text.allSatisfy(\.isHexDigit),
        let status = folder.linkStatus, status.kind == S_IFDIR
      else { return }
      var byteCount = 0
      try? folder.forEachName { file in
        if let status = folder.appending(file).linkStatus, status.kind == S_IFREG { byteCount += status.st_size }
      }
      found.append(Stored(path: folder, usedAt: status.changedAt, byteCount: byteCount))
    }
    return found
  }

  /// Whoever has a folder open holds a shared lock on it.
  private func removeIfUnused(_ folder: FilePath) -> Bool {
    let descriptor = folder.withCString { open($0, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) }
    guard descriptor >= 0 else { return errno == ENOENT }
    defer { close(descriptor) }
    guard flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK else { return false }
    return (try? remove(folder)) != nil
  }

  private func remove(_ folder: FilePath) throws(Failure) {
    try? folder.forEachName { name in _ = folder.appending(name).withCString(unlink) }
    guard folder.withCString(rmdir) == 0 || errno == ENOENT else {
      throw Failure(folder, "cannot remove", errno: errno)
    }
  }
}
