import Glibc
import Support

/// These wait for the disk and the network.
extension FilePath {
  /// Fetches `address` into this file, going on after whatever an earlier try has left there. `progress` gets the bytes.
  ///
  /// Unless the result has this hash, it is removed.
  package func download(
    from address: FilePath, sha256 expected: String, cancellation: Cancellation, progress: (Int) -> Void
  ) throws(Failure) {
    guard (try? sha256(cancellation: cancellation)) != expected else { return }
    let remote = try RemoteFile(address, cancellation: cancellation)
    let descriptor = withCString { open($0, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0o644) }
    guard descriptor >= 0 else { throw Failure(self, "cannot write", errno: errno) }
    defer { close(descriptor) }
    let buffer = UnsafeMutableRawBufferPointer.allocate(byteCount: 64 << 10, alignment: 1)
    defer { buffer.deallocate() }
    var offset = Int64(stat(of: descriptor).st_size)
    while offset < remote.size {
      try cancellation.check()
      let count = try remote.read(into: buffer, at: offset, cancellation: cancellation)
      let written = write(descriptor, buffer.baseAddress, count)
      guard written > 0 else { throw Failure(self, "cannot write", errno: errno) }
      offset += Int64(written)
      progress(Int(offset))
    }
    guard try sha256(cancellation: cancellation) != expected else { return }
    _ = withCString(unlink)
    throw Failure(address, "the download is damaged, or is not the expected file; it has been thrown away")
  }

  /// In hexadecimal digits.
  package func sha256(cancellation: Cancellation) throws(Failure) -> String {
    let descriptor = withCString { open($0, O_RDONLY | O_CLOEXEC) }
    guard descriptor >= 0 else { throw Failure(self, "cannot read", errno: errno) }
    defer { close(descriptor) }
    guard let hash = SHA256() else { throw Failure(self, "cannot read", errno: ENOMEM) }
    var bytes = [UInt8](repeating: 0, count: 1 << 20)
    while case let count = read(descriptor, &bytes, bytes.count), count != 0 {
      guard count > 0 else { throw Failure(self, "cannot read", errno: errno) }
      try cancellation.check()
      hash.add(bytes[..<count])
    }
    return hash.finish().hexadecimal
  }
}
