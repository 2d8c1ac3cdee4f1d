import Support

extension FilePath {
  private static let subtitleExtensions: Set<String> = [
    "srt", "vtt", "ass", "ssa", "sub", "idx", "sup", "smi", "sami", "sbv", "scc", "ttml", "dfxp", "usf", "lrc", "mks",
  ]

  /// The files that players would load with an export of this name, such as `NAME.srt` and `NAME.en.vtt`. It waits
  /// for the disk.
  package var subtitlesBeside: [FilePath] {
    guard let container = try? Container.named(by: self), container.content != .animation else { return [] }
    let prefix = (name.stem.text + ".").lowercased()
    var found: [FilePath] = []
    try? folder.forEachName { other in
      guard Self.subtitleExtensions.contains(other.fileExtension), other.text.lowercased().hasPrefix(prefix) else {
        return
      }
      found.append(FilePath(bytes: bytes.dropLast(name.bytes.count) + other.bytes))
    }
    return found.sorted { $0.bytes.lexicographicallyPrecedes($1.bytes) }
  }
}
