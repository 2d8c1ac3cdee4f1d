import Glibc

/// Something in a folder that can be opened.
package struct FolderEntry: Equatable, Sendable {
  package let path: FilePath
  package let isFolder: Bool

  package init(path: FilePath, isFolder: Bool) { (self.path, self.isFolder) = (path, isFolder) }
}

/// What a file is for, going by its extension.
package enum FileKind: Sendable {
  case video
  case picture
  case rangeList

  private static let extensions: [FileKind: Set<String>] = [
    .video: [
      "3g2", "3gp", "asf", "avi", "dv", "flv", "gif", "lrv", "m2ts", "m4v", "mkv", "mov", "mp4", "mpeg", "mpg", "mts",
      "mxf", "ogv", "ts", "vob", "webm", "wmv", "y4m",
    ],
    .picture: ["jpeg", "jpg", "png"], .rangeList: ["csv", "tsv", "txt"],
  ]

  package var plural: String { self == .video ? "videos" : self == .picture ? "pictures" : "lists" }

  package func includes(_ path: FilePath) -> Bool { Self.extensions[self]?.contains(path.fileExtension) == true }
}

/// These touch the disk, so they are not for the UI thread.
extension FilePath {
  package var isFolder: Bool {
    var status = stat()
    return withCString { stat($0, &status) } == 0 && status.st_mode & S_IFMT == S_IFDIR
  }

  /// With links and dots resolved, if it exists.
  package var resolved: FilePath? {
    guard let text = withCString({ realpath($0, nil) }) else { return nil }
    defer { free(text) }
    return FilePath(cString: text)
  }

  package init(cString: UnsafePointer<CChar>) {
    self.init(bytes: UnsafeRawBufferPointer(start: cString, count: strlen(cString)))
  }

  /// The folders and then the files of one kind in this folder, hidden ones left out. `take2` comes before `take10`.
  package func list(_ kind: FileKind, limit: Int = 10_000) throws -> [FolderEntry] {
    guard let stream = withCString({ opendir($0) }) else { throw Failure(self, Failure.text(ofErrno: errno)) }
    defer { closedir(stream) }
    var found: [(key: [UInt8], entry: FolderEntry)] = []
    while found.count < limit, let item = readdir(stream) {
      let start = UnsafeRawPointer(item) + (MemoryLayout<dirent>.offset(of: \.d_name) ?? 0)
      let name = FilePath(cString: start.assumingMemoryBound(to: CChar.self))
      guard name.bytes.first != UInt8(ascii: ".") else { continue }
      let entry = FolderEntry(path: appending(name), isFolder: appending(name).isFolder)
      if entry.isFolder || kind.includes(name) {
        found.append(([entry.isFolder ? 0 : 1] + name.sortKey + name.bytes, entry))
      }
    }
    return found.sorted { $0.key.lexicographicallyPrecedes($1.key) }.map(\.entry)
  }

  /// Lower case, with each number padded to one width.
  private var sortKey: [UInt8] {
    var (key, digits): ([UInt8], [UInt8]) = ([], [])
    for byte in Array(text.lowercased().utf8) + [0] {
      guard !(48...57).contains(byte) else {
        digits.append(byte)
        continue
      }
      if !digits.isEmpty { key += repeatElement(48, count: max(0, 20 - digits.count)) + digits }
      (key, digits) = (key + [byte], [])
    }
    return key
  }
}
