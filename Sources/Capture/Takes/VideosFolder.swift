import Glibc
import Support

/// The user's Videos folder by the XDG user directories, or else `~/Videos`. It need not exist. Reads a file.
func videosFolder(variable: (String) -> FilePath? = { getenv($0).map { FilePath(cString: $0) } }) throws -> FilePath {
  func folder(_ name: String) -> FilePath? { variable(name).flatMap { $0.isAbsolute ? $0 : nil } }
  guard let home = folder("HOME") else { throw Failure("HOME is not set; --record-to names a folder for takes") }
  let list = (folder("XDG_CONFIG_HOME") ?? home.appending(".config")).appending("user-dirs.dirs")
  let bytes = (try? list.readSmallFile("a list of folders", limit: 64 << 10)) ?? []
  return videosFolder(listedIn: bytes, home: home) ?? home.appending("Videos")
}

/// Reads `XDG_VIDEOS_DIR="$HOME/name"` or `XDG_VIDEOS_DIR="/path"`, the only two forms. The last such line counts.
func videosFolder(listedIn bytes: [UInt8], home: FilePath) -> FilePath? {
  let lines = bytes.trimmingPrefix("\u{FEFF}".utf8).split { $0 == 10 || $0 == 13 }
  return lines.reversed().lazy.compactMap { line -> FilePath? in
    var rest = line
    func skip(_ word: String) -> Bool {
      rest = rest.drop { $0 == UInt8(ascii: " ") || $0 == UInt8(ascii: "\t") }
      guard rest.starts(with: word.utf8) else { return false }
      rest = rest.dropFirst(word.utf8.count)
      return true
    }
    guard skip("XDG_VIDEOS_DIR"), skip("="), skip("\"") else { return nil }
    var path = skip("$HOME") ? home.bytes : []
    guard rest.starts(with: "/".utf8) || (!path.isEmpty && rest.starts(with: "\"".utf8)) else { return nil }
    while let byte = rest.popFirst() {
      if byte == UInt8(ascii: "\"") { return FilePath(bytes: path) }
      path.append(byte == UInt8(ascii: "\\") ? rest.popFirst() ?? byte : byte)
    }
    return nil
  }.first
}
