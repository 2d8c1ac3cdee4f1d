import Glibc

/// Something in a folder that can be opened.
package struct FolderEntry: Equatable, Sendable {
  package let path: FilePath
  package let isFolder: Bool
  /// The day on which it was last changed, for the user. Empty unless someone has looked it up.
  package var date: String = ""

  package init(path: FilePath, isFolder: Bool) {
    self.path = path
    self.isFolder = isFolder
  }
}

/// What a folder holds, in the order in which people expect it: folders first, and `take2` before `take10`.
package struct FolderListing: Equatable, Sendable {
  package static let capacity: Int = 10_000

  /// The first `capacity` of them.
  package let entries: [FolderEntry]
  /// Says how many entries were left out, if any were. It is for the user.
  package let notice: String?

  /// Hidden entries are left out. It reads the disk, so it is not for the UI thread.
  package init(of folder: FilePath, withFolders: Bool, files isWanted: (FilePath) -> Bool) throws(Failure) {
    var found: [(key: [UInt8], entry: FolderEntry)] = []
    var count = 0
    func keepFirst() {
      found.sort { $0.key.lexicographicallyPrecedes($1.key) }
      found.removeLast(max(0, found.count - Self.capacity))
    }
    try folder.forEachName { name in
      guard name.bytes.first != UInt8(ascii: "."), withFolders || isWanted(name) else { return }
      let entry = FolderEntry(path: folder.appending(name), isFolder: folder.appending(name).isFolder)
      guard entry.isFolder ? withFolders : isWanted(name) else { return }
      count += 1
      found.append(([entry.isFolder ? 0 : 1] + Self.sortKey(of: name) + name.bytes, entry))
      if found.count > 2 * Self.capacity { keepFirst() }
    }
    keepFirst()
    entries = found.map(\.entry)
    notice =
      count > Self.capacity
      ? "\(folder): the last \(count - Self.capacity) of \(count) entries are left out; the limit is \(Self.capacity)"
      : nil
  }

  /// Lower case, with each number padded to one width.
  private static func sortKey(of name: FilePath) -> [UInt8] {
    let zero = UInt8(ascii: "0")
    var key: [UInt8] = []
    var digits: [UInt8] = []
    for byte in Array(name.text.lowercased().utf8) + [0] {
      if (zero...zero + 9).contains(byte) {
        digits.append(byte)
        continue
      }
      if !digits.isEmpty { key += repeatElement(zero, count: max(0, 20 - digits.count)) + digits }
      key.append(byte)
      digits = []
    }
    return key
  }
}

extension stat {
  /// All zeros, and so of no kind, if the file cannot be asked.
  package init(of descriptor: Int32) {
    self.init()
    fstat(descriptor, &self)
  }

  /// One of the `S_IF` values.
  package var kind: mode_t { st_mode & S_IFMT }
  /// Since 1970.
  package var changedAt: Duration { .seconds(st_mtim.tv_sec) + .nanoseconds(st_mtim.tv_nsec) }
}

/// These touch the disk, so they are not for the UI thread.
extension FilePath {
  /// The XDG base folder that `variable` names, or else `fallback` in the home folder. Nil when there is neither.
  package static func baseFolder(_ variable: String, fallback: String) -> FilePath? {
    environmentFolder(variable) ?? environmentFolder("HOME")?.appending(fallback)
  }

  /// Nil unless the variable holds an absolute path.
  package static func environmentFolder(_ variable: String) -> FilePath? {
    getenv(variable).map { FilePath(cString: $0) }.flatMap { $0.isAbsolute ? $0 : nil }
  }

  package var exists: Bool { withCString { access($0, F_OK) } == 0 }

  /// Of what the name leads to. If that is nil, `errno` says why.
  package var status: stat? {
    var status = stat()
    return withCString { stat($0, &status) } == 0 ? status : nil
  }

  /// Of the name itself, even if it is a link.
  package var linkStatus: stat? {
    var status = stat()
    return withCString { lstat($0, &status) } == 0 ? status : nil
  }

  package var isFolder: Bool { status?.kind == S_IFDIR }

  /// Neither a folder, a pipe nor a device, nor a link to one.
  package var isRegularFile: Bool { status?.kind == S_IFREG }

  /// Since 1970. Nil if there is no such file.
  package var changedAt: Duration? { status?.changedAt }

  /// Names in this folder, by the time of their last change.
  package func newestFirst(_ names: [FilePath]) -> [FilePath] {
    names.map { (name: $0, time: appending($0).changedAt ?? .zero) }.sorted { $0.time > $1.time }.map(\.name)
  }

  /// In bytes.
  package var fileSize: Int? { status?.st_size }

  /// The local day of its last change, such as "2025-03-09".
  package var dateText: String? {
    var day = tm()
    guard var time = status?.st_mtim.tv_sec, localtime_r(&time, &day) != nil else { return nil }
    var text = [CChar](repeating: 0, count: 32)
    let length = strftime(&text, text.count, "%Y-%m-%d", &day)
    return String(decoding: text.prefix(length).map(UInt8.init(bitPattern:)), as: UTF8.self)
  }

  /// With links and dots resolved, if it exists.
  package var resolved: FilePath? {
    guard let text = withCString({ realpath($0, nil) }) else { return nil }
    defer { free(text) }
    return FilePath(cString: text)
  }

  /// Makes this folder and those above it, where they are missing.
  package func makeFolders(mode: mode_t) throws(Failure) {
    guard !isFolder else { return }
    if folder.bytes.count < bytes.count { try? folder.makeFolders(mode: mode) }
    guard withCString({ mkdir($0, mode) }) == 0 || errno == EEXIST else {
      throw Failure(self, "cannot make the folder", errno: errno)
    }
  }

  /// Visits every name in this folder, `.` and `..` too, in no particular order.
  package func forEachName(_ visit: (FilePath) -> Void) throws(Failure) {
    guard let stream = withCString({ opendir($0) }) else { throw Failure(self, Failure.text(ofErrno: errno)) }
    defer { closedir(stream) }
    while let item = readdir(stream) {
      let name = UnsafeRawPointer(item) + (MemoryLayout<dirent>.offset(of: \.d_name) ?? 0)
      visit(FilePath(cString: name.assumingMemoryBound(to: CChar.self)))
    }
  }
}
