internal import CFFmpeg

/// A SHA-256 of bytes that come in pieces. Owned by one thread.
final class SHA256 {
  private let state: OpaquePointer

  /// Nil if memory has run out.
  init?() {
    guard let state = av_sha_alloc() else { return nil }
    self.state = state
    av_sha_init(state, 256)
  }

  deinit { av_free(UnsafeMutableRawPointer(state)) }

  func add(_ bytes: ArraySlice<UInt8>) {
    bytes.withUnsafeBufferPointer { av_sha_update(state, $0.baseAddress, $0.count) }
  }

  /// Nothing can be added afterwards.
  func finish() -> [UInt8] {
    var digest = [UInt8](repeating: 0, count: 32)
    av_sha_final(state, &digest)
    return digest
  }
}

extension Sequence<UInt8> {
  var hexadecimal: String { map { String($0 >> 4, radix: 16) + String($0 & 15, radix: 16) }.joined() }
}
