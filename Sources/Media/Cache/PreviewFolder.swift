import Glibc
import Support

/// What the cache holds for one source. From its first use until it is released, the budget spares it.
///
/// Any thread but the UI's may use it. Whatever goes wrong, a read gives nil and a write does nothing.
package final class PreviewFolder: Sendable {
  private static let indexName: String = "index"

  package let cache: PreviewCache
  /// All that goes into the folder is sealed with it.
  package let key: CacheKey
  private let path: FilePath
  /// Holds the shared lock. Negative until the folder has been opened.
  private let descriptor: Monitor<Int32> = Monitor(-1)

  init(_ key: CacheKey, in cache: PreviewCache) {
    self.key = key
    self.cache = cache
    path = cache.path.appending(key.name)
  }

  deinit {
    let held = descriptor.withLock { $0 }
    if held >= 0 { close(held) }
  }

  /// What `write` stored under this name.
  package func read(_ name: String) -> [UInt8]? {
    guard let file = open(name, flags: O_RDONLY), case let size = file.size, size <= cache.budget else { return nil }
    return file.read(at: 0, count: size).flatMap { key.open($0[...]) }
  }

  /// A write that is cut short, or that meets another window's, at worst fails the checksum.
  package func write(_ contents: [UInt8], to name: String) {
    guard let bytes = key.seal(contents), openFolder(creating: true) != nil, cache.makeRoom(for: bytes.count) else {
      return
    }
    _ = open(name, flags: O_WRONLY | O_CREAT | O_TRUNC)?.append(bytes)
  }

  func storedIndex() -> VideoIndex? { read(Self.indexName).flatMap { try? VideoIndex(unpacking: $0) } }

  func store(_ index: VideoIndex) {
    if let bytes = try? index.packed() { write(bytes, to: Self.indexName) }
  }

  package func open(_ name: String, flags: Int32) -> CacheFile? {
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
      guard stat(of: opened).st_uid == geteuid(), fchmod(opened, 0o700) == 0 else {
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
package final class CacheFile: Sendable {
  private let descriptor: Int32

  /// Nil unless `descriptor` is that of an ordinary file.
  init?(owning descriptor: Int32) {
    guard descriptor >= 0 else { return nil }
    self.descriptor = descriptor
    guard stat(of: descriptor).kind == S_IFREG else { return nil }
  }

  deinit { close(descriptor) }

  package var size: Int { stat(of: descriptor).st_size }

  /// All `count` bytes, or nil.
  package func read(at offset: Int, count: Int) -> [UInt8]? {
    var bytes = [UInt8](repeating: 0, count: count)
    return pread(descriptor, &bytes, count, offset) == count ? bytes : nil
  }

  /// Returns the offset at which the bytes went, or nil if not all of them did. Only one thread may append.
  package func append(_ bytes: [UInt8]) -> Int? {
    Glibc.write(descriptor, bytes, bytes.count) == bytes.count ? lseek(descriptor, 0, SEEK_CUR) - bytes.count : nil
  }
}
