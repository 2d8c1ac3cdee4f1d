import Glibc
import Media
import Support

/// An output that gets its name only when it is complete; dropped before that, it leaves nothing. Owned by one thread.
final class PendingFile {
  /// `O_TMPFILE`, which Swift does not import. Such a file has no name, so not even a kill leaves it behind.
  private static let unnamed: Int32 = 0o20_000_000 | O_DIRECTORY

  let descriptor: Int32
  private let destination: Destination
  private let sources: [SourceFile]
  /// Its hidden name, on file systems that have no unnamed files.
  private var temporary: FilePath?

  init(_ destination: Destination, sources: [SourceFile], prefersUnnamed: Bool = true) throws {
    self.destination = destination
    self.sources = sources
    let mode = Self.mode(in: destination.path.folder, madeFrom: sources)
    var opened: Int32 = -1
    if prefersUnnamed, access("/proc/self/fd", X_OK) == 0 {
      opened = destination.path.folder.withCString { open($0, Self.unnamed | O_RDWR | O_CLOEXEC, mode) }
    }
    if opened < 0 {
      let name = Self.hiddenName(beside: destination.path)
      opened = name.withCString { open($0, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode) }
      guard opened >= 0 else { throw Failure(destination.path, "cannot write", errno: errno) }
      temporary = name
    }
    descriptor = opened
  }

  deinit {
    close(descriptor)
    _ = temporary?.withCString(unlink)
  }

  func write(_ bytes: [UInt8]) throws {
    if let code = bytes.withUnsafeBytes({ writeFully($0, to: descriptor, at: 0) }) { throw failure(code) }
  }

  /// In bytes.
  var size: Int { stat(of: descriptor).st_size }

  /// What has been written so far.
  func reopen() throws -> SourceFile { try SourceFile(duplicating: descriptor, named: destination.path) }

  /// Throws now what `publish` would throw.
  func checkReady() throws {
    // Network file systems report a full disk only when a descriptor is closed.
    guard close(dup(descriptor)) == 0 else { throw failure(errno) }
    try destination.checkPlace(sources: sources)
  }

  /// Gives the file its name, and returns that.
  func publish() throws -> FilePath {
    try checkReady()
    for number in 1...100_000 {
      let path = number == 1 ? destination.path : destination.path.addingToStem("-\(number)")
      if destination.collision == .number, !path.subtitlesBeside.isEmpty { continue }
      guard let code = claim(path) else { return path }
      guard code == EEXIST else { throw failure(code) }
      if destination.collision == .refuse { break }
      if destination.collision == .replace { return try replace() }
    }
    throw destination.takenFailure
  }

  /// Takes `path` if it is free. Returns the `errno` of a failure.
  private func claim(_ path: FilePath) -> Int32? {
    let own = temporary ?? FilePath("/proc/self/fd/\(descriptor)")
    if own.withCString({ from in path.withCString { linkat(AT_FDCWD, from, AT_FDCWD, $0, AT_SYMLINK_FOLLOW) } }) == 0 {
      return nil
    }
    guard errno != EEXIST, temporary != nil else { return errno }
    // FAT has no links, so the name is reserved by an empty file instead.
    let placeholder = path.withCString { open($0, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0o666) }
    guard placeholder >= 0 else { return errno }
    close(placeholder)
    let code = move(to: path)
    if code != nil { _ = path.withCString(unlink) }
    return code
  }

  private func replace() throws -> FilePath {
    // The old file must not go before the new one would survive a power cut.
    guard fdatasync(descriptor) == 0 || errno == EINVAL else { throw failure(errno) }
    // The name may have come to mean something else while the export ran.
    try destination.checkPlace(sources: sources)
    if temporary == nil {
      let name = Self.hiddenName(beside: destination.path)
      if let code = claim(name) { throw failure(code) }
      temporary = name
    }
    if let code = move(to: destination.path) { throw failure(code) }
    return destination.path
  }

  private func move(to path: FilePath) -> Int32? {
    guard temporary?.withCString({ from in path.withCString { rename(from, $0) } }) == 0 else { return errno }
    temporary = nil
    return nil
  }

  private func failure(_ code: Int32) -> Failure { Failure(destination.path, "cannot write", errno: code) }

  /// Lets nobody else in who cannot read all of the sources. The umask applies on top.
  private static func mode(in folder: FilePath, madeFrom sources: [SourceFile]) -> mode_t {
    let inherited = folder.status.flatMap { $0.st_mode & S_ISGID != 0 ? $0.st_gid : nil }
    let group = inherited ?? getegid()
    return sources.compactMap(\.permissions).reduce(0o666) { mode, source in
      let othersRead = source.mode & S_IROTH != 0
      // To the source, the members of another group are just others.
      let groupReads = source.mode & S_IRGRP != 0 && (source.group == group || othersRead)
      return mode & (!groupReads ? 0o600 : othersRead ? 0o666 : 0o660)
    }
  }

  private static func hiddenName(beside path: FilePath) -> FilePath {
    path.folder.appending(".trimline-\(String(UInt64.random(in: 0 ... .max), radix: 36)).part")
  }
}
