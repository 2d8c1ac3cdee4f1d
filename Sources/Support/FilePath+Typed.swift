/// Paths as people type them, and as other programs hand them over.
extension FilePath {
  private static let tilde: UInt8 = UInt8(ascii: "~")

  /// With `home` in place of a leading `~`.
  package func expandingTilde(to home: FilePath?) -> FilePath {
    guard let home, bytes == [Self.tilde] || bytes.starts(with: "~/".utf8) else { return self }
    return FilePath(bytes: home.bytes + bytes.dropFirst())
  }

  package func abbreviating(home: FilePath?) -> FilePath {
    guard let home, home.bytes.count > 1, self == home || bytes.starts(with: home.appending("").bytes) else {
      return self
    }
    return FilePath(bytes: [Self.tilde] + bytes.dropFirst(home.bytes.count))
  }

  /// The `file:` URI of an absolute path.
  package var uri: String {
    let plain = Set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/".utf8)
    let parts = bytes.map { byte in
      plain.contains(byte)
        ? String(Unicode.Scalar(byte)) : (byte < 16 ? "%0" : "%") + String(byte, radix: 16, uppercase: true)
    }
    return "file://" + parts.joined()
  }

  /// With each `%XX` turned into its byte.
  package init(percentEncoded text: some Collection<UInt8>) {
    var rest = ArraySlice(text)
    var bytes: [UInt8] = []
    while let byte = rest.popFirst() {
      let escaped =
        byte == UInt8(ascii: "%") && rest.count >= 2
        ? UInt8(String(decoding: rest.prefix(2), as: UTF8.self), radix: 16) : nil
      bytes.append(escaped ?? byte)
      if escaped != nil { rest = rest.dropFirst(2) }
    }
    self.init(bytes: bytes)
  }
}
