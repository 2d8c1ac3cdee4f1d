import Glibc

/// A file's name as the system has it: bytes, which need not be UTF-8.
package struct FilePath: Hashable, Sendable, CustomStringConvertible {
  static let slash: UInt8 = UInt8(ascii: "/")

  package let bytes: [UInt8]

  package init(bytes: some Sequence<UInt8>) { self.bytes = Array(bytes) }
  package init(_ text: String) { self.init(bytes: text.utf8) }

  package init(cString: UnsafePointer<CChar>) {
    self.init(bytes: UnsafeRawBufferPointer(start: cString, count: strlen(cString)))
  }

  /// The name for programs; bytes that are not UTF-8 are replaced.
  package var text: String { String(decoding: bytes, as: UTF8.self) }

  /// The name for people; control characters are replaced too, so that it cannot steer a terminal.
  package var description: String { text.printable }

  /// Whether it is an http or https address. A local file of such a name is reached as `./http://…`.
  package var isURL: Bool {
    ["http://", "https://"].contains(where: FilePath(bytes: bytes.prefix(8)).text.lowercased().hasPrefix)
  }

  /// The path itself or, for a web address, the name of its file without the query.
  package var local: FilePath {
    guard isURL else { return self }
    let name = FilePath(bytes: bytes.prefix { $0 != UInt8(ascii: "?") && $0 != UInt8(ascii: "#") }).name
    return name.bytes.isEmpty ? FilePath("video") : name
  }

  /// The last component.
  package var name: FilePath { FilePath(bytes: bytes[nameStart...]) }

  /// The name without its extension.
  package var stem: FilePath { FilePath(bytes: bytes[nameStart..<stemEnd]) }

  package var folder: FilePath { nameStart == 0 ? FilePath(".") : FilePath(bytes: bytes[..<max(1, nameStart - 1)]) }

  /// The extension in lower case, without its dot; empty when there is none.
  package var fileExtension: String { String(decoding: bytes[stemEnd...].dropFirst(), as: UTF8.self).lowercased() }

  package func appending(_ component: FilePath) -> FilePath {
    FilePath(bytes: bytes + (bytes.last == Self.slash ? [] : [Self.slash]) + component.bytes)
  }

  package func appending(_ component: String) -> FilePath { appending(FilePath(component)) }

  package var isAbsolute: Bool { bytes.first == Self.slash }

  /// `other` as seen from this folder.
  package func resolving(_ other: FilePath) -> FilePath { other.isAbsolute ? other : appending(other) }

  /// `clip.mp4` with `-trim` gives `clip-trim.mp4`. The stem is shortened if the name would pass 255 bytes.
  package func addingToStem(_ suffix: String, extension newExtension: String? = nil) -> FilePath {
    let tail = Array(suffix.utf8) + (newExtension.map { Array(".\($0)".utf8) } ?? Array(bytes[stemEnd...]))
    var end = min(stemEnd, nameStart + max(1, 255 - tail.count))
    while end > nameStart + 1, end < stemEnd, UTF8.isContinuation(bytes[end]) { end -= 1 }
    return FilePath(bytes: bytes[..<end] + tail)
  }

  package func withCString<Result>(_ body: (UnsafePointer<CChar>) -> Result) -> Result {
    // A name with a NUL in it must name no file, rather than a shorter one.
    body(bytes.contains(0) ? [0] : bytes.map { CChar(truncatingIfNeeded: $0) } + [0])
  }

  private var nameStart: Int { bytes.lastIndex(of: Self.slash).map { $0 + 1 } ?? 0 }

  private var stemEnd: Int { bytes[nameStart...].dropFirst().lastIndex(of: UInt8(ascii: ".")) ?? bytes.count }
}
