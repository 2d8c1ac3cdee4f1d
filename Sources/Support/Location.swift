/// Where a dropped, pasted or typed line says that a file is.
package enum Location: Equatable, Sendable {
  /// A path or a web address.
  case direct(FilePath)
  /// An address such as `smb://nas/films/a.mp4`, which only a mount can reach.
  case mounted(scheme: String, authority: String, path: FilePath)

  /// Nil for a line that is neither an address nor a path from the root or from `~`.
  package init?(line: some Collection<UInt8>, home: FilePath?) {
    var text = ArraySlice(line).drop { $0 <= 32 }
    while let last = text.last, last <= 32 { text.removeLast() }
    // "Copy as path" and terminals put quotes around a name.
    if text.count > 2, let quote = text.first, "'\"".utf8.contains(quote), text.last == quote {
      text = text.dropFirst().dropLast()
    }
    let plain = FilePath(bytes: text).expandingTilde(to: home)
    if plain.isAbsolute || plain.isURL {
      self = .direct(plain)
      return
    }
    let slash = UInt8(ascii: "/")
    let scheme = String(decoding: text.prefix { $0 != UInt8(ascii: ":") }, as: UTF8.self).lowercased()
    var rest = text.drop { $0 != UInt8(ascii: ":") }.dropFirst()
    guard !scheme.isEmpty, rest.first == slash,
      scheme.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || "+-.".contains($0)) })
    else { return nil }
    let hasAuthority = rest.starts(with: [slash, slash])
    let authority = hasAuthority ? rest.dropFirst(2).prefix { $0 != slash } : []
    if hasAuthority { rest = rest.dropFirst(2 + authority.count) }
    let path = FilePath(percentEncoded: rest)
    if scheme == "file" {
      guard path.isAbsolute else { return nil }
      self = .direct(path)
    } else {
      self = .mounted(scheme: scheme, authority: String(decoding: authority, as: UTF8.self), path: path)
    }
  }

  /// Those of the lines of `text` that name a file.
  package static func all(in text: [UInt8], home: FilePath?) -> [Location] {
    text.split { $0 == 10 || $0 == 13 || $0 == 0 }.compactMap { Location(line: $0, home: home) }
  }

  package var directPath: FilePath? {
    if case .direct(let path) = self { path } else { nil }
  }
}
