internal import CFFmpeg
import Support

/// What one source's part of the cache is called and encrypted with. Only the source itself gives the key, so the cache
/// tells nothing of a video that has been deleted, or whose drive is gone.
package struct CacheKey: Sendable {
  /// What `seal` adds: a nonce and a checksum.
  package static let overhead: Int = nonceLength + 4
  /// In hexadecimal digits.
  static let nameLength: Int = 32
  private static let nonceLength: Int = 16

  let name: String
  private let key: [UInt8]

  /// The name and the key are the two halves of a SHA-256, so neither gives the other. The `secret` must be bytes of
  /// the source, not a `Fingerprint` of them: those are short, and are stored in the clear.
  init?(secret: [UInt8]) {
    guard let hash = SHA256() else { return nil }
    hash.add(secret[...])
    let digest = hash.finish()
    name = digest[..<16].hexadecimal
    key = Array(digest[16...])
  }

  /// Encrypts the contents and their checksum with AES in counter mode. Each call starts at a new random counter, so no
  /// two share a key stream, whichever windows make them.
  package func seal(_ contents: [UInt8]) -> [UInt8]? {
    var nonce: [UInt8] = []
    while nonce.count < Self.nonceLength { nonce.pack(UInt64.random(in: .min ... .max)) }
    var plain = contents
    plain.pack(checksum(of: contents[...]))
    return crypt(plain[...], nonce: nonce).map { nonce + $0 }
  }

  /// Nil if the bytes are damaged, or were sealed for another source.
  package func open(_ sealed: ArraySlice<UInt8>) -> [UInt8]? {
    guard sealed.count >= Self.overhead,
      var plain = crypt(sealed.dropFirst(Self.nonceLength), nonce: Array(sealed.prefix(Self.nonceLength)))
    else { return nil }
    var stated = Unpacker(Array(plain.suffix(4)))
    plain.removeLast(4)
    return (try? stated.next(UInt32.self)) == checksum(of: plain[...]) ? plain : nil
  }

  private func crypt(_ input: ArraySlice<UInt8>, nonce: [UInt8]) -> [UInt8]? {
    guard let count = Int32(exactly: input.count), let cipher = av_aes_ctr_alloc() else { return nil }
    defer { av_aes_ctr_free(cipher) }
    guard av_aes_ctr_init(cipher, key) == 0 else { return nil }
    av_aes_ctr_set_full_iv(cipher, nonce)
    var output = [UInt8](repeating: 0, count: input.count)
    input.withUnsafeBufferPointer { av_aes_ctr_crypt(cipher, &output, $0.baseAddress, count) }
    return output
  }
}
