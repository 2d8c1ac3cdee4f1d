import Glibc
import Media
import Support

/// What the cache holds for one source. From its first use until it is released, the budget spares it.
///
/// Any thread but the UI's may use it. Whatever goes wrong, a read gives nil and a write does nothing.
package final class PreviewFolder: Sendable {
  private static let indexName: String = "index"

  let cache: PreviewCache
  private let path: FilePath
  /// Begins every checksum, so that a file which has strayed in from another source's folder counts as damaged.
  private let seed: UInt32
  /// Holds the shared lock. Negative until the folder has been opened.
  private let descriptor: Monitor<Int32> = Monitor(-1)

  init(named name: String, in cache: PreviewCache) {
    self.cache = cache
    path = cache.path.appending(name)
    seed = Media.checksum(of: Array(name.utf8)[...])
  }

  deinit {
    let held = descriptor.withLock { $0 }
    if held >= 0 { close(held) }
  }

  func checksum(of bytes: ArraySlice<UInt8>) -> UInt32 { Media.checksum(of: bytes, after: seed) }

  /// What `write` stored under this name.
  func read(_ name: String) -> [UInt8]? {
    guard let file = open(name, flags: O_RDONLY), (4...max(4, cache.budget)).contains(file.size),
      var bytes = file.read(at: 0, count: file.size)
    else { return nil }
    var stated = Unpacker(Array(bytes.suffix(4)))
    bytes.removeLast(4)
    return (try? stated.next(UInt32.self)) == checksum(of: bytes[...]) ? bytes : nil
  }

  /// A write that is cut short, or that meets another window's, at worst fails the checksum.
  func write(_ contents: [UInt8], to name: String) {
    var bytes = contents
    bytes.pack(checksum(of: contents[...]))
    guard openFolder(creating: true) != nil, cache.makeRoom(for: bytes.count) else { return }
    _ = open(name, flags: O_WRONLY | O_CREAT | O_TRUNC)?.append(bytes)
  }

  func storedIndex() -> VideoIndex? { read(Self.indexName).flatMap { try? VideoIndex(unpacking: $0) } }

  func store(_ index: VideoIndex) {
    if let bytes = try? index.packed() { write(bytes, to: Self.indexName) }
  }

  func open(_ name: String, flags: Int32) -> CacheFile? {
    guard let folder = openFolder(creating: flags & O_CREAT != 0) else { return nil }
    return CacheFile(owning: openat(folder, name, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0o600))
  }

  private func openFolder(creating: Bool) -> Int32? {
    descriptor.withLock { descriptor in
      if descriptor >= 0 { return descriptor }
      if creating { try? path.makeFolders(mode: 0o700) }
      let opened = path.withCString { Glibc.open($0, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) }
      guard opened >= 0 else { return nil }
      // The pictures are as private as their source, so they go only where nobody else can look.
      var status = stat()
      guard fstat(opened, &status) == 0, status.st_uid == geteuid(), fchmod(opened, 0o700) == 0 else {
        close(opened)
        return nil
      }
      flock(opened, LOCK_SH | LOCK_NB)
      // The folder's time of change says when it was last used.
      futimens(opened, nil)
      descriptor = opened
      return opened
    }
  }
}

/// An open file of the cache.
final class CacheFile: Sendable {
  private let descriptor: Int32

  /// Nil unless `descriptor` is that of an ordinary file.
  init?(owning descriptor: Int32) {
    guard descriptor >= 0 else { return nil }
    self.descriptor = descriptor
    var status = stat()
    guard fstat(descriptor, &status) == 0, status.st_mode & S_IFMT == S_IFREG else { return nil }
  }

  deinit { close(descriptor) }

  var size: Int {
    var status = stat()
    return fstat(descriptor, &status) == 0 ? status.st_size : 0
  }

  /// All `count` bytes, or nil.
  func read(at offset: Int, count: Int) -> [UInt8]? {
    var bytes = [UInt8](repeating: 0, count: count)
    return pread(descriptor, &bytes, count, offset) == count ? bytes : nil
  }

  /// Returns the offset at which the bytes went, or nil if not all of them did. Only one thread may append.
  func append(_ bytes: [UInt8]) -> Int? {
    Glibc.write(descriptor, bytes, bytes.count) == bytes.count ? lseek(descriptor, 0, SEEK_CUR) - bytes.count : nil
  }
}
