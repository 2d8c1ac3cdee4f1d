/// Paths as they are seen from a folder. That folder must be absolute and free of links, so that `..` is its parent.
extension FilePath {
  private static let parent: ArraySlice<UInt8> = ArraySlice("..".utf8)

  /// Whether it begins like an address, such as `rtsp://`.
  package var hasScheme: Bool {
    let scheme = bytes.prefix { $0 != Self.slash }
    return scheme.last == UInt8(ascii: ":") && bytes.dropFirst(scheme.count).starts(with: "//".utf8)
  }

  /// The way from `folder` to this absolute path.
  package func relative(to folder: FilePath) -> FilePath {
    let own = components
    let other = folder.components
    let shared = zip(own.dropLast(), other).prefix { $0 == $1 }.count
    let steps = repeatElement(Self.parent, count: other.count - shared) + own[shared...]
    return FilePath(bytes: steps.joined(separator: [Self.slash]))
  }

  /// Where `path` leads from this folder. Only its leading `..` are resolved, as a later one may follow a link.
  package func following(_ path: FilePath) -> FilePath {
    guard !path.isAbsolute else { return path }
    let steps = path.components
    let climbs = steps.prefix { $0 == Self.parent }.count
    let all = components.dropLast(climbs) + steps.dropFirst(climbs)
    return FilePath(bytes: [Self.slash] + all.joined(separator: [Self.slash]))
  }

  /// From the root, with the links among its folders resolved. The name stays, even if it is a link or is not there.
  ///
  /// It touches the disk, so it is not for the UI thread.
  package var located: FilePath {
    guard !isURL else { return self }
    return folder.resolved?.appending(name) ?? (FilePath(".").resolved ?? FilePath("/")).following(self)
  }

  private var components: [ArraySlice<UInt8>] {
    bytes.split(separator: Self.slash).filter { !$0.elementsEqual(".".utf8) }
  }
}
