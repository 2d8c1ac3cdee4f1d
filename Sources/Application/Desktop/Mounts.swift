import Support

/// Finds a file on a share, a server or a phone through the folder in which GVfs has mounted it.
///
/// GVfs names each mount after what it reaches, as in `smb-share:server=nas,share=films`.
struct Mounts: Sendable {
  /// Nil where there is no runtime folder.
  let folder: FilePath?

  /// It reads the disk and perhaps the network, so it is not for the UI thread.
  func path(of location: Location) throws(Failure) -> FilePath {
    guard case .mounted(let scheme, let authority, let path) = location else {
      return location.directPath ?? FilePath("")
    }
    let server = Server(authority)
    var names: [FilePath] = []
    try? folder?.forEachName { names.append($0) }
    let candidates = names.sorted { $0.text < $1.text }.compactMap { name in
      Mount(name).rest(of: path, scheme: scheme, on: server).flatMap { folder?.appending(name).appending($0) }
    }
    if let found = candidates.first(where: \.exists) ?? candidates.first { return found }
    // Without the user's name and password.
    let address = FilePath(bytes: "\(scheme)://\(server.host)".utf8 + path.bytes)
    throw Failure(address, "is not mounted; open its folder in the file manager first, or copy it to this computer")
  }
}

/// The parts of `user:password@host:port`.
private struct Server {
  let user: String?
  let host: String
  let port: String?

  init(_ authority: String) {
    func decoded(_ text: Substring) -> String { FilePath(percentEncoded: text.utf8).text }
    let parts = authority.split(separator: "@", omittingEmptySubsequences: false)
    var rest = parts.last ?? ""
    // A Windows domain comes before a semicolon.
    user = parts.count > 1 ? parts[0].prefix { $0 != ":" }.split(separator: ";").last.map(decoded) : nil
    let colon = rest.lastIndex(of: ":").flatMap { rest[$0...].dropFirst().allSatisfy(\.isNumber) ? $0 : nil }
    port = colon.map { String(rest[$0...].dropFirst()) }
    if let colon { rest = rest[..<colon] }
    host = decoded(rest)
  }
}

private struct Mount {
  private static let kinds: [String: String] = [
    "smb": "smb-share", "afp": "afp-volume", "ssh": "sftp", "davs": "dav",
  ]
  /// GVfs leaves these out of a mount's name.
  private static let usualPorts: [String: String] = ["smb-share": "445", "sftp": "22", "ftp": "21"]

  private let kind: String
  private var values: [String: String] = [:]

  init(_ name: FilePath) {
    let halves = name.text.split(separator: ":", maxSplits: 1)
    kind = String(halves.first ?? "")
    for pair in (halves.last ?? "").split(separator: ",").map({ $0.split(separator: "=", maxSplits: 1) })
    where pair.count == 2 {
      values[String(pair[0])] = FilePath(percentEncoded: pair[1].utf8).text
    }
  }

  /// The part of `path` that lies inside this mount. Nil if it is not the one.
  func rest(of path: FilePath, scheme: String, on server: Server) -> FilePath? {
    func plain(_ host: String?) -> String? { host?.lowercased().filter { $0 != "[" && $0 != "]" } }
    guard kind == Self.kinds[scheme] ?? scheme, plain(values["server"] ?? values["host"]) == plain(server.host),
      values["port"] ?? Self.usualPorts[kind] == server.port ?? Self.usualPorts[kind],
      server.user == nil || values["user"] ?? server.user == server.user
    else { return nil }
    // A share is the first part of the path.
    let root = (values["share"] ?? values["volume"] ?? values["prefix"] ?? "").lowercased().split(separator: "/")
    let parts = path.bytes.split(separator: UInt8(ascii: "/"))
    guard parts.prefix(root.count).map({ FilePath(bytes: $0).text.lowercased()[...] }) == root else { return nil }
    return FilePath(bytes: parts.dropFirst(root.count).joined(separator: [UInt8(ascii: "/")]))
  }
}
